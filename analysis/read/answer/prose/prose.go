// Package prose cuts text into sentences and words, and finds phrases
// in them. It takes linear time and holds one sentence at once, and every token
// keeps its place in the text, so that what is found can be quoted exactly.
package prose

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Token is a word, a number or a sign. Markdown, LaTeX dollars, brackets and
// quotation marks are no tokens: they set Dressed or Quoted.
type Token struct {
	Word       string // in lower case; "won't" is the two tokens "will" and "not"
	Start, End int

	Capital   bool // it began with a capital letter
	Sign      bool // punctuation or a symbol
	Glued     bool // no space parts it from the token before
	Dressed   bool // it stands alone in emphasis, brackets or quotation marks
	InMath    bool // what it stands alone in is LaTeX's dollars or parentheses
	Quoted    bool // it is part of a quotation
	LineStart bool
}

// Tokens is a sentence or part of one.
type Tokens []Token

// Word is the i-th word, or "" beyond either end.
func (ts Tokens) Word(i int) string {
	if i < 0 || i >= len(ts) {
		return ""
	}
	return ts[i].Word
}

// Last is the last word, or "".
func (ts Tokens) Last() string { return ts.Word(len(ts) - 1) }

// First is at most n tokens from the start.
func (ts Tokens) First(n int) Tokens { return ts[:min(len(ts), n)] }

// Has reports whether the word occurs.
func (ts Tokens) Has(word string) bool {
	return slices.ContainsFunc(ts, func(t Token) bool { return t.Word == word })
}

// IsNumber reports whether a word begins with a digit.
func IsNumber(word string) bool { return word != "" && word[0] >= '0' && word[0] <= '9' }

// Asks reports whether the tokens end in a question mark.
func (ts Tokens) Asks() bool { return ts.Last() == "?" }

// Trim drops the signs at both ends.
func (ts Tokens) Trim() Tokens {
	for len(ts) > 0 && ts[0].Sign {
		ts = ts[1:]
	}
	for len(ts) > 0 && ts[len(ts)-1].Sign {
		ts = ts[:len(ts)-1]
	}
	return ts
}

// These bounds keep the work per byte constant, whatever the text.
const (
	maxSentenceTokens = 160
	maxQuotationBytes = 500
)

const (
	openers = "*_`$\\([{<\"'“‘«（【「［"
	closers = "*_`$\\)]}>\"'”’»）】」］"
)

// Sentences yields the text's sentences, none of them empty. A line break ends
// one, unless the line leads into the next, as "Answer:" does.
func Sentences(text string) iter.Seq[Tokens] {
	return func(yield func(Tokens) bool) {
		s := scanner{text: text, lineStart: true}
		for s.at < len(text) {
			if sentence := s.sentence(); len(sentence) > 0 && !yield(sentence) {
				return
			}
		}
	}
}

// Split is all of a short text's tokens.
func Split(text string) Tokens {
	var all Tokens
	for sentence := range Sentences(text) {
		all = append(all, sentence...)
	}
	return all
}

type scanner struct {
	text        string
	at          int
	quotedUntil int

	// What has passed since the last token.
	lineStart, spaced, opened bool
}

func (s *scanner) sentence() Tokens {
	tokens := make(Tokens, 0, min(24, 1+(len(s.text)-s.at)/3))
	for s.at < len(s.text) && len(tokens) < maxSentenceTokens {
		r, size := utf8.DecodeRuneInString(s.text[s.at:])
		switch {
		case isUnspaced(r):
			tokens = append(tokens, s.token(s.at+size, false))
		case isWordRune(r):
			tokens = appendExpanded(tokens, s.token(s.wordEnd(), false))
		case r == '\n':
			s.at++
			s.lineStart, s.spaced, s.opened = true, true, false
			if last := tokens.Last(); last != ":" && last != "is" && last != "answer" {
				return tokens
			}
		case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '#':
			s.at += size
			s.spaced = true
		case strings.ContainsRune(openers+closers, r) && !s.compares():
			s.markup(r, size)
		default:
			sign := s.token(s.at+size, true)
			tokens = append(tokens, sign)
			if strings.ContainsAny(sign.Word, ".!?") && !strings.HasPrefix(s.text[s.at:], ".") {
				return tokens
			}
		}
	}
	return tokens
}

func (s *scanner) token(end int, sign bool) Token {
	raw := s.text[s.at:end]
	first, _ := utf8.DecodeRuneInString(raw)
	next, _ := utf8.DecodeRuneInString(s.text[end:])
	if next == ' ' && end+1 < len(s.text) && s.spaced && (s.text[end+1] == ']' || s.text[end+1] == ')') {
		next = ']' // as in "[ D ]"
	}
	token := Token{
		Word: fold(raw), Start: s.at, End: end,
		Capital: unicode.IsUpper(first), Sign: sign, Glued: !s.spaced && !s.lineStart,
		Dressed: s.opened && strings.ContainsRune(closers, next),
		Quoted:  s.at < s.quotedUntil, LineStart: s.lineStart,
	}
	token.InMath = token.Dressed && (next == '$' || next == '\\')
	s.at, s.lineStart, s.spaced, s.opened = end, false, false, false
	return token
}

// compares spots a ">" that stands between spaces, and so closes no tag.
func (s *scanner) compares() bool {
	return !s.lineStart && s.spaced && strings.HasPrefix(s.text[s.at:], "> ")
}

func (s *scanner) markup(r rune, size int) {
	before, _ := utf8.DecodeLastRuneInString(s.text[:s.at])
	s.at += size
	s.opened = strings.ContainsRune(openers, r) || r == '>'
	if s.at <= s.quotedUntil || isWordRune(before) {
		return
	}
	switch r {
	case '"', '\'':
		s.quoteUntil(string(r))
	case '“':
		s.quoteUntil("”")
	case '‘':
		s.quoteUntil("’")
	case '>':
		if s.lineStart {
			s.quoteUntil("\n")
		}
	}
}

// quoteUntil opens a quotation if it closes soon. An apostrophe does not close it.
func (s *scanner) quoteUntil(closer string) {
	window := s.text[:min(len(s.text), s.at+maxQuotationBytes)]
	for from := s.at; ; {
		i := strings.Index(window[from:], closer)
		if i < 0 {
			return
		}
		from += i + len(closer)
		if next, _ := utf8.DecodeRuneInString(s.text[from:]); closer == "\n" || !isWordRune(next) {
			s.quotedUntil = from
			return
		}
	}
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// continuesWord holds for the vowel signs and accents that are written on a letter.
func continuesWord(r rune) bool { return r >= utf8.RuneSelf && unicode.In(r, unicode.Mn, unicode.Mc) }

// wordEnd keeps "1,400.5", "answers.txt", "B_1", "A-level" and "don't" whole.
func (s *scanner) wordEnd() int {
	end, last := s.at, rune(0)
	for end < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[end:])
		if isUnspaced(r) {
			break
		}
		if !isWordRune(r) && !continuesWord(r) {
			next, _ := utf8.DecodeRuneInString(s.text[end+size:])
			var joins bool
			switch r {
			case '\'', '’', '_':
				joins = isWordRune(next)
			case '.':
				joins = unicode.IsDigit(last) && unicode.IsDigit(next) || unicode.IsLower(next)
			case ',':
				joins = unicode.IsDigit(last) && isThousands(s.text[end+1:])
			case '-':
				joins = end-s.at == 1 && unicode.IsLetter(last) && unicode.IsLower(next)
			}
			if !joins {
				break
			}
		}
		end, last = end+size, r
	}
	return end
}

func isThousands(text string) bool {
	text = text[:min(4, len(text))]
	return len(text)-len(strings.TrimLeft(text, "0123456789")) == 3
}

var (
	contractions = map[string]string{
		"ll": "will", "d": "would", "m": "am", "re": "are", "ve": "have", "s": "'s", "t": "not",
		"dir": "dir", "dır": "dır", "tir": "tir", // Turkish for "is", as in "B'dir"
	}
	oddStems = map[string]string{"wo": "will", "ca": "can", "sha": "shall", "ai": "is"}
	takesIs  = NewPhrases("it/that/this/there/here/what/he/she/who/one/answer")
)

func appendExpanded(tokens Tokens, token Token) Tokens {
	// A hyphen within a compound is a space: "off-limits" reads as "off limits".
	if n := len(tokens); n > 1 && token.Glued && tokens[n-1].Word == "-" && tokens[n-1].Glued &&
		len(tokens[n-2].Word) > 1 && token.Word[0] >= 'a' {
		tokens = tokens[:n-1]
	}
	word := strings.ReplaceAll(token.Word, "’", "'")
	if word == "cannot" {
		word = "can't"
	}
	stem, ending, _ := strings.Cut(word, "'")
	full, ok := contractions[ending]
	if !ok {
		return append(tokens, token)
	}
	switch {
	case ending == "t":
		stem = strings.TrimSuffix(stem, "n")
		if plain, ok := oddStems[stem]; ok {
			stem = plain
		}
	case ending == "s" && stem == "let":
		full = "us"
	case ending == "s" && takesIs.Has(stem):
		full = "is"
	}
	second := token
	token.Word, second.Word, second.Capital, second.LineStart = stem, full, false, false
	return append(tokens, token, second)
}
