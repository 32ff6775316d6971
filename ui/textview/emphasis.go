package textview

import (
	"regexp"
	"strings"
	"sync"
)

// emphasis matches code too, so that stars inside it are passed over.
var emphasis = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?s)```.*?(?:```|\\z)|`[^`\n]*`|" + `\B\*\*([^\s*](?:[^*\n]*[^\s*])?)\*\*\B`)
})

// emphasisIn hides the stars around what a model has put in bold. It is nil if there are none.
func emphasisIn(text string) (parts []part) {
	const longest = 32 << 10 // since a text with parts is laid out anew whenever it grows
	if len(text) > longest || !strings.Contains(text, "**") {
		return nil
	}
	covered := 0
	add := func(kind partKind, end int) {
		if end > covered {
			parts, covered = append(parts, part{start: covered, end: end, kind: kind}), end
		}
	}
	for _, found := range emphasis().FindAllStringSubmatchIndex(text, -1) {
		if found[2] >= 0 {
			add(verbatim, found[0])
			add(unseen, found[2])
			add(strong, found[3])
			add(unseen, found[1])
		}
	}
	if parts != nil {
		add(verbatim, len(text))
	}
	return parts
}
