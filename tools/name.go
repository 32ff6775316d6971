package tools

import (
	"regexp"
	"slices"
	"strings"

	"examen/data/record"
)

var (
	// betweenWords is a chat template's special token, or anything else that no tool's name holds.
	betweenWords = regexp.MustCompile(`<\|\w*\|>|[^\w-]`)
	// gluedOn is what follows a name in the header of a gpt-oss call.
	gluedOn = regexp.MustCompile(`(?:[_-]?(?:channel|commentary|analysis|json))+$`)
)

// Meant is the tool that a call names, where a server has left a part of the model's
// template around the name, as in "bash<|channel|>commentary" or "functions.bash:0".
// A name that holds no tool, or several, comes back as it is.
func Meant(name string, offered []record.ToolSpec) string {
	if slices.ContainsFunc(offered, func(tool record.ToolSpec) bool { return tool.Name == name }) {
		return name
	}
	// The name proper comes before the first special token, unless that is only a role.
	head, _, _ := strings.Cut(name, "<|")
	for _, text := range []string{head, name} {
		if named := namedIn(text, offered); len(named) == 1 {
			return named[0]
		}
	}
	return name
}

func namedIn(text string, offered []record.ToolSpec) (named []string) {
	words := betweenWords.Split(text, -1)
	for _, tool := range offered {
		isTool := func(word string) bool {
			return strings.EqualFold(word, tool.Name) || gluedOn.ReplaceAllString(word, "") == tool.Name
		}
		if slices.ContainsFunc(words, isTool) {
			named = append(named, tool.Name)
		}
	}
	return named
}
