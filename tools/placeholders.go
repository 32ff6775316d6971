package tools

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"examen/data/yamlfile"
)

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{ *[\w-]+ *\}\}`) })

// Placeholders maps each name that may stand in {{ }} to its text.
type Placeholders map[string]string

// Fill never fills what a value brings in.
func (p Placeholders) Fill(text string) string {
	return placeholder().ReplaceAllStringFunc(text, func(match string) string { return p[strings.Trim(match, "{ }")] })
}

// Check notes each placeholder in the text at a path that p lacks.
func (p Placeholders) Check(doc *yamlfile.Document, path, text string) {
	for _, match := range placeholder().FindAllString(text, -1) {
		name := strings.Trim(match, "{ }")
		if _, known := p[name]; known {
			continue
		}
		names := slices.Sorted(maps.Keys(p))
		switch meant := yamlfile.Nearest(name, names); {
		case len(p) == 0:
			doc.Faultf(path, "%s cannot hold a placeholder such as %s", path, match)
		case meant != "":
			doc.Faultf(path, "unknown placeholder %s; did you mean {{%s}}?", match, meant)
		default:
			doc.Faultf(path, "unknown placeholder %s%s", match, yamlfile.Suggest(name, names))
		}
	}
}
