package yamlfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest ends a sentence about an unknown word: with the name that was probably
// meant, or else with the names that there are, if they are few enough to read.
func Suggest(word string, names []string) string {
	const longestList = 400
	if meant := Nearest(word, names); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	list := strings.Join(names, ", ")
	if list == "" || len(list) > longestList {
		return "."
	}
	return "; the choices are " + list + "."
}

// Nearest is the name that a word is a typo for, or "" if none is close.
func Nearest(word string, names []string) (meant string) {
	word = strings.ToLower(word[:min(len(word), 100)])
	fewest := maxTypos + 1
	for _, name := range names {
		if count := typos(word, strings.ToLower(name)); count < fewest {
			meant, fewest = name, count
		}
	}
	return meant
}

const maxTypos = 3

// typos counts the mistakes that would make a word of a name. It is above maxTypos if they are unalike.
func typos(word, name string) int {
	typed, known := []rune(word), []rune(name)
	count := levenshtein.ComputeDistance(word, name)
	slices.Sort(typed)
	slices.Sort(known)
	swapped := count == 2 && slices.Equal(typed, known)
	shortened := len(typed) > 2 && strings.Contains(spaced(name), strings.TrimSuffix(spaced(word), " "))
	lengthened := len(known) > 3 && strings.HasPrefix(spaced(word), spaced(name))
	switch {
	case swapped, shortened && count > 0:
		return 1
	case 3*count <= max(len(typed), len(known)):
		return count
	case lengthened:
		return maxTypos
	}
	return maxTypos + 1
}

var separators = strings.NewReplacer("_", " ", "-", " ", "/", " ")

// spaced puts a space on each side of each of a name's words.
func spaced(name string) string { return " " + separators.Replace(name) + " " }
