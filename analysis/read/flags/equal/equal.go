// Package equal compares two whole answers, both normalised alike. It says yes or
// no only where that is plain, and is otherwise undecided.
//
// text.go has the normal forms, equal.go compares lists and equations part by
// part, quantity.go compares the parts, and expression.go works out their values.
// details.go has what leaves the result in doubt.
package equal

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"examen/data/record"
)

// Longest is the most bytes in an answer that is read as mathematics, which bounds the work.
const Longest = 2000

// Key is an expected answer.
type Key struct {
	text, math string
	words      []string
	number     bool // whatever follows its number is a unit
	isMath     bool
}

var mathSign = regexp.MustCompile(`(?i)[\d+*/^=√π∞\\]|(?:^|\b[a-z] ?)- ?[a-z]\b`)

// NewKey prepares an expected answer. With number, a reply may leave out any words after its number.
func NewKey(text string, number bool) Key {
	k := Key{text: text, math: mathForm(text), words: words(text), number: number || strings.Contains(text, `\`)}
	k.isMath = len(text) <= Longest && mathSign.MatchString(k.math) && isMath(k.math)
	return k
}

// IsMath reports whether the key is a number, a formula or a list of them.
func (k Key) IsMath() bool { return k.isMath }

// Compare says whether an answer is the key.
func (k Key) Compare(answer string) record.Answer {
	found := k.compareForms(answer)
	if found == record.Yes && k.differsInDetail(answer) {
		return record.Undecided
	}
	return found
}

func (k Key) compareForms(answer string) record.Answer {
	if k.sameForm(answer) {
		return record.Yes
	}
	math := mathForm(answer)
	if k.isMath && len(answer) <= Longest {
		if isMath(math) && !strings.EqualFold(math, k.math) {
			return k.compare(math, k.math)
		}
		return record.Undecided
	}
	given := words(answer)
	const shortName = 4 // words; part of a longer list is plainly not the list
	isShortForm := len(given) <= shortName && holds(k.words, given)
	isAlike := hasWord(given) && (isShortForm || k.In(answer) || isVariant(given, k.words))
	if isAlike || k.mayRestate(math, given) {
		return record.Undecided
	}
	return record.No
}

// Spells reports whether an answer is written as the key is, but for what carries no meaning.
func (k Key) Spells(answer string) bool { return k.sameForm(answer) && !k.differsInDetail(answer) }

func (k Key) sameForm(answer string) bool {
	if k.isMath {
		return mathForm(answer) == k.math
	}
	return len(k.words) > 0 && join(words(answer)) == join(k.words)
}

// In reports whether a text mentions the key, which leaves a no in doubt.
func (k Key) In(text string) bool { return holds(words(text), k.words) }

// group is an answer of several parts.
type group struct {
	brackets string
	parts    []string
	anyOrder bool
}

// groupOf cuts a union, a list, a tuple, an interval or a matrix into its parts. Anything else is one part.
func groupOf(text string) group {
	if parts := split(text, '∪'); len(parts) > 1 {
		return group{"∪", parts, true}
	}
	if parts := split(text, ','); len(parts) > 1 {
		return group{"", withBothSigns(parts), strings.Count(text, "=") > 1 || strings.Contains(text, "±")}
	}
	if parts := split(text, '&'); len(parts) > 1 {
		return group{"&", parts, false}
	}
	if inside, brackets := unwrap(text); brackets != "" {
		inner := groupOf(inside)
		if isSet := brackets == "{}"; len(inner.parts) > 1 && inner.brackets == "" {
			return group{strings.Trim(brackets, "{}"), inner.parts, isSet}
		}
	}
	return group{"", withBothSigns([]string{text}), strings.Contains(text, "±")}
}

func withBothSigns(parts []string) (list []string) {
	for _, part := range parts {
		if strings.Count(part, "±") == 1 {
			list = append(list, strings.Replace(part, "±", "+", 1))
			part = strings.Replace(part, "±", "-", 1)
		}
		list = append(list, part)
	}
	return list
}

// split cuts text at a separator that is in no brackets.
func split(text string, separator rune) (parts []string) {
	depth, from := 0, 0
	for i, r := range text {
		depth += nesting(r)
		if r == separator && depth == 0 {
			parts, from = append(parts, strings.TrimSpace(text[from:i])), i+len(string(r))
		}
	}
	return append(parts, strings.TrimSpace(text[from:]))
}

func nesting(r rune) int {
	switch r {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// unwrap takes off the brackets that enclose all of a text. As in an interval, they need not be a pair.
func unwrap(text string) (inside, brackets string) {
	depth := 0
	for i, r := range text {
		if depth += nesting(r); depth <= 0 {
			if i > 0 && i == len(text)-1 {
				return strings.TrimSpace(text[1:i]), text[:1] + text[i:]
			}
			break
		}
	}
	return text, ""
}

func isMath(text string) bool {
	parts := groupOf(text).parts
	if len(parts) == 1 {
		sides := split(text, '=')
		if len(sides) == 1 {
			_, ok := quantityOf(text)
			return ok
		}
		parts = sides[len(sides)-1:]
	}
	return !slices.ContainsFunc(parts, func(part string) bool { return !isMath(part) })
}

func (k Key) compare(given, want string) record.Answer {
	a, b := groupOf(given), groupOf(want)
	left, right := split(given, '='), split(want, '=')
	givenEquation, wantEquation := len(a.parts) == 1 && len(left) > 1, len(b.parts) == 1 && len(right) > 1
	switch {
	case givenEquation && wantEquation:
		return k.compareEquations(left, right)
	case givenEquation:
		return k.compare(left[len(left)-1], want)
	case wantEquation && isName(right[0]):
		return k.compare(given, right[len(right)-1])
	case wantEquation:
		return record.Undecided
	case len(a.parts) == 1 && len(b.parts) == 1:
		return k.compareQuantities(given, want)
	}
	return k.compareGroups(a, b)
}

var isName = regexp.MustCompile(`^\pL[\pL_{}\d]*(?:\(\pL\))?$`).MatchString

// compareEquations accepts a multiple of the same equation, with its terms on either side.
func (k Key) compareEquations(given, want []string) record.Answer {
	last := func(sides []string) string { return sides[len(sides)-1] }
	if given[0] == want[0] && isName(want[0]) {
		return k.compare(last(given), last(want))
	}
	ratio, ok := evaluate("((" + given[0] + ")-(" + last(given) + "))/((" + want[0] + ")-(" + last(want) + "))")
	switch {
	case ok && ratio.isConstant() && ratio.at[0] != 0:
		return record.Yes
	case ok && (!isName(given[0]) || !isName(want[0])):
		return record.No
	}
	return record.Undecided
}

func (k Key) compareGroups(given, want group) record.Answer {
	const mostParts = 64
	if len(given.parts) > mostParts && len(given.parts) != len(want.parts) {
		return record.Undecided
	}
	unmatched, doubtful := slices.Clone(want.parts), false
	for _, part := range given.parts {
		at := slices.IndexFunc(unmatched, func(other string) bool {
			same := k.compare(part, other)
			doubtful = doubtful || same == record.Undecided
			return same == record.Yes
		})
		if at >= 0 {
			unmatched = slices.Delete(unmatched, at, at+1)
		}
	}
	isSame := func(a, b string) bool { return k.compare(a, b) == record.Yes }
	inOrder := slices.EqualFunc(given.parts, want.parts, isSame)
	sameParts := len(unmatched) == 0 && len(given.parts) == len(want.parts)
	isDecimalComma := len(want.parts) == 1 && strings.Join(given.parts, ".") == want.parts[0]
	bare := given.brackets == "" || want.brackets == ""
	sameKind := given.brackets == want.brackets || bare && cmp.Or(given.brackets, want.brackets) == "()"
	sameSet := given.brackets == want.brackets && sameParts && (given.anyOrder || want.anyOrder)
	switch {
	case sameKind && inOrder, sameSet:
		return record.Yes
	// A bare list may be a set or a sequence, and several values for one may be a hedge.
	case doubtful, isDecimalComma, bare && sameParts, len(want.parts) == 1 && len(unmatched) == 0:
		return record.Undecided
	}
	return record.No
}
