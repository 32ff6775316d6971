package search

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxPattern is the longest regular expression, in bytes.
const MaxPattern = 10_000

// Pattern is a regular expression that is tried only near the words that any match
// must hold, which is many times as quick. It is safe for concurrent use.
type Pattern struct {
	expression *regexp.Regexp
	wide       *syntax.Prog // for text in which the expression would miss a word boundary
	words      []Needle     // every match holds one; nil when there are no such words
	longest    int          // the most bytes in a match, or unbounded
	oneLine    bool
}

const unbounded = 1 << 20

// Compile reads Go's syntax, which is RE2's. Words are of any script, and apostrophes of any kind.
func Compile(text string) (*Pattern, error) {
	if len(text) > MaxPattern {
		return nil, fmt.Errorf("the pattern is longer than the limit of %d bytes", MaxPattern)
	}
	if _, err := syntax.Parse(text, syntax.Perl); err != nil { // so that it quotes what was written
		return nil, explain(err)
	}
	text = widen(text)
	expression, err := regexp.Compile(text)
	if err != nil {
		return nil, explain(err)
	}
	tree, _ := syntax.Parse(text, syntax.Perl) // it has just compiled
	p := &Pattern{expression: expression, wide: wideProgram(tree), longest: longest(tree), oneLine: !spansLines(tree)}
	for _, word := range required(tree) {
		p.words = append(p.words, New(word))
	}
	return p, nil
}

func explain(err error) error {
	fault, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		return err
	}
	advice := ""
	if regexp.MustCompile(`^(\(\?[=!<]|\\[1-9])`).MatchString(fault.Expr) {
		advice = "; patterns are RE2's, with no look-ahead, look-behind or back-reference"
	}
	return fmt.Errorf("not a regular expression: %s in `%.60s`%s", fault.Code, fault.Expr, advice)
}

// MayMatch is a quick test, which holds for any text that contains a matching one.
func (p *Pattern) MayMatch(s string) bool {
	return p.words == nil || slices.ContainsFunc(p.words, func(word Needle) bool { return word.Index(s) >= 0 })
}

// Find gives the first match.
func (p *Pattern) Find(s string) (start, end int, found bool) {
	if p.words == nil {
		return p.within(s, 0, len(s))
	}
	var few [mostWords]int
	next := few[:len(p.words)] // where each word next stands
	for from := 0; from < len(s); {
		for i, word := range p.words {
			if from == 0 || next[i] < from {
				next[i] = indexFrom(word, s, from)
			}
		}
		hit := slices.Min(next)
		if hit == len(s) {
			break
		}
		left, sure, right := p.around(s, hit)
		start, end, found = p.within(s, left, right)
		if found && left > 0 && start < left+utf8.UTFMax { // the cut may have made it, as with ^
			return p.within(s, 0, len(s))
		}
		if found && start <= sure {
			return start, end, true
		}
		from = sure + 1
	}
	return 0, 0, false
}

func indexFrom(word Needle, s string, from int) int {
	if at := word.Index(s[from:]); at >= 0 {
		return from + at
	}
	return len(s)
}

// around is a part of s that holds, with its surroundings, any match that has the
// word at hit or a later one, and that starts no later than sure.
func (p *Pattern) around(s string, hit int) (left, sure, right int) {
	const margin = 2 * utf8.UTFMax
	switch {
	case p.longest < unbounded:
		return max(0, hit-p.longest-margin), hit, min(len(s), hit+p.longest+margin)
	case !p.oneLine:
		return 0, len(s), len(s)
	}
	left = max(0, strings.LastIndexByte(s[:hit], '\n'))
	if length := strings.IndexByte(s[hit:], '\n'); length >= 0 {
		return left, hit + length, hit + length + 1
	}
	return left, len(s), len(s)
}

func (p *Pattern) within(s string, left, right int) (start, end int, found bool) {
	var at []int
	if p.needsWide(s[left:right]) {
		at = findWide(p.wide, s[left:right], 0)
	} else {
		at = p.expression.FindStringIndex(s[left:right])
	}
	if at == nil {
		return 0, 0, false
	}
	return left + at[0], left + at[1], true
}

func (p *Pattern) needsWide(s string) bool { return p.wide != nil && hasWideLetter(s) }

// HasGroup reports whether the pattern captures anything.
func (p *Pattern) HasGroup() bool { return p.expression.NumSubexp() > 0 }

// Group is what the first match captures: its first group, of those that took part.
func (p *Pattern) Group(s string) string {
	var at []int
	if p.needsWide(s) {
		at = findWide(p.wide, s, 0)
	} else {
		at = p.expression.FindStringSubmatchIndex(s)
	}
	for i := 2; i < len(at); i += 2 {
		if at[i] < at[i+1] {
			return s[at[i]:at[i+1]]
		}
	}
	return ""
}

// mostWords are as many as are quicker to look for than the expression itself.
const mostWords = 32

// required gives words of which every match holds one, or nil.
func required(tree *syntax.Regexp) (words []string) {
	switch tree.Op {
	case syntax.OpLiteral:
		if !slices.Contains(tree.Rune, utf8.RuneError) { // which any broken byte matches
			return []string{string(tree.Rune)}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return required(tree.Sub[0])
	case syntax.OpRepeat:
		if tree.Min > 0 {
			return required(tree.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if other := required(part); shortest(other) > shortest(words) {
				words = other
			}
		}
	case syntax.OpAlternate:
		for _, part := range tree.Sub {
			other := required(part)
			words = append(words, other...)
			if other == nil || len(words) > mostWords {
				return nil
			}
		}
	}
	return words
}

func shortest(words []string) int {
	if words == nil {
		return 0
	}
	return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
}

// longest is the most bytes that a match can have, or unbounded.
func longest(tree *syntax.Regexp) (bytes int) {
	for _, part := range tree.Sub {
		if tree.Op == syntax.OpAlternate {
			bytes = max(bytes, longest(part))
		} else {
			bytes += longest(part)
		}
	}
	switch tree.Op {
	case syntax.OpLiteral:
		bytes = 3 * len(string(tree.Rune)) // the Kelvin sign is a case of k
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		bytes = utf8.UTFMax
	case syntax.OpStar, syntax.OpPlus:
		bytes = unbounded
	case syntax.OpRepeat:
		bytes *= tree.Max
		if tree.Max < 0 {
			bytes = unbounded
		}
	}
	return min(bytes, unbounded)
}

func spansLines(tree *syntax.Regexp) bool {
	switch tree.Op {
	case syntax.OpAnyChar:
		return true
	case syntax.OpLiteral:
		return slices.Contains(tree.Rune, '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(tree.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return true
			}
		}
	}
	return slices.ContainsFunc(tree.Sub, spansLines)
}
