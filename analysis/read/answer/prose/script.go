package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// isUnspaced holds for scripts that put no space between words, or between a
// word and its particles. Each of their characters is a token.
func isUnspaced(r rune) bool {
	const firstThai = 0x0E00
	if r < firstThai {
		return false
	}
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

var plainSigns = map[rune]string{
	'−': "-", '–': "—", '。': ".", '।': ".", '۔': ".", '、': ",", '،': ",", '؟': "?", '×': "x",
}

// fold spells a token as phrases do: in lower case, and with "Ｂ", "②" and "٢" as
// "b", "2" and "2".
func fold(raw string) string {
	r, size := utf8.DecodeRuneInString(raw)
	switch plain, isSign := plainSigns[r]; {
	case size < len(raw):
		raw = norm.NFC.String(raw)
	case r < utf8.RuneSelf, isUnspaced(r), strings.ContainsRune("¹²³⁰⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉…", r):
	case isSign:
		return plain
	case unicode.IsDigit(r):
		return string('0' + digitValue(r))
	default:
		raw = norm.NFKC.String(raw)
	}
	return strings.ToLower(raw)
}

// digitValue relies on Unicode's promise that each script's digits run from 0 to 9.
func digitValue(r rune) rune {
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return (r - zero) % 10
}

// units cuts a phrase's word as the scanner would.
func units(word string) []string {
	if strings.ContainsFunc(word, isUnspaced) {
		return strings.Split(word, "")
	}
	return []string{norm.NFC.String(word)}
}
