package search

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	apostrophes = "'’‘ʼ"
	wordClass   = `\pL\pM\pN_`
)

// element is what widen reads as one: quoted text, a class, an escape or an apostrophe.
var element = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\\.|[` + apostrophes + `]`)

// widen makes an apostrophe match every kind, and \w the letters of every script.
func widen(pattern string) string {
	const anyApostrophe = "[" + apostrophes + "]"
	return element.ReplaceAllStringFunc(pattern, func(e string) string {
		hasApostrophe := strings.ContainsAny(e, apostrophes)
		switch {
		case e == `\w`:
			return "[" + wordClass + "]"
		case e == `\W`:
			return "[^" + wordClass + "]"
		case e[0] == '[':
			e = strings.NewReplacer(`\\`, `\\`, `\w-`, wordClass+`\-`, `\w`, wordClass).Replace(e)
			if hasApostrophe && e[1] != '^' {
				return "(?:" + e + "|" + anyApostrophe + ")"
			}
		case hasApostrophe && !strings.HasPrefix(e, `\Q`):
			return anyApostrophe
		}
		return e
	})
}

func isWordRune(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.N) }

// hasWideLetter holds where Go's \b, which knows only ASCII, may be wrong.
func hasWideLetter(s string) bool {
	for _, r := range s {
		if r >= utf8.RuneSelf && isWordRune(r) {
			return true
		}
	}
	return false
}

// context is what holds between two characters. In scripts that join words without spaces, one may end anywhere.
func context(before, after rune) syntax.EmptyOp {
	unspaced := func(r rune) bool {
		return r >= 0xE00 &&
			unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	}
	lines := syntax.EmptyOpContext(before, after) &^ (syntax.EmptyWordBoundary | syntax.EmptyNoWordBoundary)
	if isWordRune(before) != isWordRune(after) || unspaced(before) || unspaced(after) {
		return lines | syntax.EmptyWordBoundary
	}
	return lines | syntax.EmptyNoWordBoundary
}

// thread is one way in which a match may go on.
type thread struct {
	at     uint32 // in the program
	groups []int
}

// machine runs a pattern as regexp does, in linear time, but with the word
// boundaries of every script, for which regexp has no option.
type machine struct {
	program *syntax.Prog
	ready   []thread // the preferred first
	reached []int    // for each instruction, one more than the last place at which it was
}

// follow takes a thread through the instructions that read no character.
func (m *machine) follow(t thread, place int, holds syntax.EmptyOp) {
	if m.reached[t.at] == place+1 {
		return
	}
	m.reached[t.at] = place + 1
	switch in := &m.program.Inst[t.at]; in.Op {
	case syntax.InstFail:
	case syntax.InstAlt, syntax.InstAltMatch:
		m.follow(thread{in.Out, t.groups}, place, holds)
		m.follow(thread{in.Arg, t.groups}, place, holds)
	case syntax.InstCapture:
		groups := slices.Clone(t.groups)
		groups[in.Arg] = place
		m.follow(thread{in.Out, groups}, place, holds)
	case syntax.InstEmptyWidth, syntax.InstNop:
		if syntax.EmptyOp(in.Arg)&^holds == 0 {
			m.follow(thread{in.Out, t.groups}, place, holds)
		}
	default:
		m.ready = append(m.ready, t)
	}
}

// findWide gives the first match at or after from, with its groups.
func findWide(program *syntax.Prog, s string, from int) (match []int) {
	m := machine{program: program, reached: make([]int, len(program.Inst))}
	start := thread{uint32(program.Start), slices.Repeat([]int{-1}, program.NumCap)}
	var waiting []thread
	before := rune(-1)
	if from > 0 {
		before, _ = utf8.DecodeLastRuneInString(s[:from])
	}
	for place := from; ; {
		r, size := utf8.DecodeRuneInString(s[place:])
		if size == 0 {
			r = -1
		}
		if match == nil {
			waiting = append(waiting, start)
		}
		m.ready = m.ready[:0]
		holds := context(before, r)
		for _, t := range waiting {
			m.follow(t, place, holds)
		}
		waiting = waiting[:0]
		for _, t := range m.ready {
			in := &program.Inst[t.at]
			if in.Op == syntax.InstMatch {
				match = t.groups
				break
			}
			if in.MatchRune(r) {
				waiting = append(waiting, thread{in.Out, t.groups})
			}
		}
		if size == 0 || match != nil && len(waiting) == 0 {
			return match
		}
		before, place = r, place+size
	}
}

// wideProgram is nil for a pattern that has no word boundary. Its group 0 is the whole match.
func wideProgram(tree *syntax.Regexp) *syntax.Prog {
	if !hasBoundary(tree) {
		return nil
	}
	program, _ := syntax.Compile(&syntax.Regexp{Op: syntax.OpCapture, Sub: []*syntax.Regexp{tree.Simplify()}})
	return program
}

func hasBoundary(tree *syntax.Regexp) bool {
	isBoundary := tree.Op == syntax.OpWordBoundary || tree.Op == syntax.OpNoWordBoundary
	return isBoundary || slices.ContainsFunc(tree.Sub, hasBoundary)
}
