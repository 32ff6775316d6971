package dataset

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	quantifier = `(all|none|both|neither|either|any|each|some|(more than )?(one|two|three)( or more)?)`
	optionNoun = `(answers?|options?|choices?|statements?|alternatives?|responses?)`
	verdict    = `( (is|are) (\w+ )?(correct|true|right|false|wrong|incorrect|valid|possible)( \w+)?| apply| applies)?`
)

// aboutTheRest matches "none of these", "both", "all options are correct" and
// any option that begins like "all of the above".
var aboutTheRest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(` +
		quantifier + `( of)?( the| these)?( \w+)? (above|below|preceding|foregoing)\b` +
		`( ?[^ \w].*| (is|are|can|may|\w+ed|` + optionNoun + `)\b.*)?|` +
		quantifier + ` of the (above|below)\b.*|` +
		quantifier + `( of)? (these|those|them|the others?|(the |these )?(other |given |listed |previous )?` +
		optionNoun + `( given| listed| provided)?)` + verdict + `|` +
		`(both|neither)` + verdict + `|(all|none) (is|are) (correct|true))$`)
})

// isAboutTheRest spares most options the expression, by their first word.
func isAboutTheRest(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return strings.Contains(quantifier, first) && aboutTheRest().MatchString(text)
}

// fixedOptions lists the options that would change their meaning if they moved,
// or that of another. It always leaves one out, so that there is one to rotate.
func fixedOptions(options []string) []int {
	fixed := bareLetters(options)
	for i, option := range options {
		text := fold(option)
		if named := namedOptions(text, len(options)); named != nil && !slices.Contains(named, i) {
			fixed = append(append(fixed, i), named...)
		} else if isAboutTheRest(text) {
			fixed = append(fixed, i)
			// What stands below "both of the above" must not move above it.
			for below := i + 1; below < len(options) && strings.Contains(text, "above"); below++ {
				fixed = append(fixed, below)
			}
		}
	}
	slices.Sort(fixed)
	fixed = slices.Compact(fixed)
	if len(fixed) == len(options) {
		return fixed[1:]
	}
	return fixed
}

// bareLetters lists the options that are only letters, and would be taken for other options' labels if they moved.
func bareLetters(options []string) []int {
	var letters, inPlace []int
	clashes := false
	for i, option := range options {
		text := strings.ToLower(strings.Trim(option, "()[]. "))
		if len(text) != 1 || text < "a" || text > "z" {
			continue
		}
		letters, clashes = append(letters, i), clashes || text < letter(len(options))
		if text == letter(i) {
			inPlace = append(inPlace, i)
		}
	}
	switch {
	case clashes && len(letters) == len(options):
		return letters
	case len(inPlace) >= 2:
		return inPlace
	}
	return nil
}

// refersAbove reports whether an option is like "none of the above".
func refersAbove(option string) bool {
	text := fold(option)
	return strings.Contains(text, "above") && isAboutTheRest(text)
}

var linkingWords = strings.Fields(`both neither either all none only just and or nor but not of the above
	is are correct true right false wrong incorrect answer answers option options choice choices`)

// namedOptions lists the options that a text such as "both (a) and (c)" names.
func namedOptions(text string, count int) []int {
	var named []int
	linked := strings.ContainsAny(text, ",&")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" ,&().'\"", r) }) {
		switch {
		case len(word) == 1 && word[0] >= 'a' && int(word[0]-'a') < count:
			named = append(named, int(word[0]-'a'))
		case slices.Contains(linkingWords, word):
			linked = true
		default:
			return nil
		}
	}
	if len(named) < 2 || !linked {
		return nil
	}
	return named
}
