package equal

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// differsInDetail reports whether an answer departs from the key in something
// that the normal forms leave out, and that here may carry meaning.
func (k Key) differsInDetail(answer string) bool {
	given, want := currency(answer), currency(k.text)
	if given != want && given != "" && want != "" {
		return true
	}
	if k.isMath { // whose factorials are worked out
		return suffixes(answer, "'") != suffixes(k.text, "'")
	}
	given, want = plain(answer), plain(k.text)
	lacksLetter := strings.HasPrefix(want, "A ") && !opensWithA.MatchString(given) // as in "A minor"
	return lacksLetter || suffixes(given, "'!") != suffixes(want, "'!") || differsInCase(given, want)
}

var (
	opensWithA   = regexp.MustCompile(`^\W*[aA] `)
	suffixed     = regexp.MustCompile(`(?:(?:^|[^\pL'])\pL|\))(['!]+)(?:\PL|$)`)
	ordinaryWord = regexp.MustCompile(`\pL\p{Ll}{2}|(?:^|\PL)(?:\p{Lu}{3,}|(?i:no))(?:\PL|$)`)

	currencyName  = regexp.MustCompile(`(?i)[^\P{Sc}$]|\b(?:dollar|usd|cent|euro?|pound|gbp|yen|jpy|rupee|inr)s?\b`)
	currencySigns = map[string]string{
		"dollar": "$", "usd": "$", "cent": "¢", "euro": "€", "eur": "€", "pound": "£", "gbp": "£",
		"yen": "¥", "jpy": "¥", "rupee": "₹", "inr": "₹",
	}
)

// currency is the sign of the one that a text names, if any. Dollar signs in pairs are LaTeX's.
func currency(text string) string {
	name := strings.ToLower(currencyName.FindString(text))
	if sign, isWord := currencySigns[strings.TrimSuffix(name, "s")]; isWord {
		return sign
	}
	if name == "" && strings.Count(text, "$")%2 == 1 {
		return "$"
	}
	return name
}

// suffixes lists the primes or the factorial signs that follow variables.
func suffixes(text, signs string) (found string) {
	for _, match := range suffixed.FindAllStringSubmatch(text, -1) {
		if strings.ContainsAny(match[1], signs) {
			found += match[1] + " "
		}
	}
	return found
}

// differsInCase is for symbols such as CO and Aa. An ordinary word, or one letter alone, is the same in any case.
func differsInCase(given, want string) bool {
	a, b := casedLetters(given), casedLetters(want)
	if ordinaryWord.MatchString(given) && ordinaryWord.MatchString(want) && !isGenotype(b) {
		return false
	}
	n := min(len(a), len(b)) // the longer has an article
	return n > 1 && string(a[len(a)-n:]) != string(b[len(b)-n:])
}

// isGenotype holds for letters that come in pairs, as in Aabb.
func isGenotype(letters []rune) bool {
	for pair := range slices.Chunk(letters, 2) {
		if len(pair) < 2 || unicode.ToLower(pair[0]) != unicode.ToLower(pair[1]) {
			return false
		}
	}
	return true
}

func casedLetters(text string) (letters []rune) {
	for _, r := range text {
		if unicode.IsUpper(r) || unicode.IsLower(r) {
			letters = append(letters, r)
		}
	}
	return letters
}

var (
	formulaSign = regexp.MustCompile(`[\\^=<>≤≥≠√∞∪∅]|^\d+ ?: ?\d+$`)
	// outline leaves only the layout of words and digits.
	outline = rewrites(`\pL+`, "a", `\d`, "0")
)

// isFormula takes a normal form. A row of brackets is only text.
func isFormula(math string) bool {
	return formulaSign.MatchString(math) && strings.Trim(math, "<>()[]{} ") != ""
}

// mayRestate reports whether an answer may be the key in another notation, as a
// formula, a date or a time may be. Two that are laid out alike are in the same one.
func (k Key) mayRestate(math string, words []string) bool {
	if isLabel := len(join(k.words)) == 1; isLabel {
		return false
	}
	given, want := apply(outline, strings.Join(words, " ")), apply(outline, strings.Join(k.words, " "))
	hasDigits := strings.Contains(given+want, "0")
	return isFormula(k.math) || isFormula(math) || hasDigits && given != want
}
