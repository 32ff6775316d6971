package search_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"examen/data/search"
	"examen/data/seeded"
)

func expression(depth int) *rapid.Generator[string] {
	atom := rapid.SampledFrom([]string{"ab", "b", "ca", "Éa", " ", `\n`, ".", `\s`, `\w`, "[^a]", `\b`, `\B`, "^", "$", "(?m:^)", "(?m:$)"})
	if depth == 0 {
		return atom
	}
	return rapid.Custom(func(t *rapid.T) string {
		parts := rapid.SliceOfN(expression(depth-1), 1, 3).Draw(t, "parts")
		joint := rapid.SampledFrom([]string{"", "", "|"}).Draw(t, "joint")
		open := rapid.SampledFrom([]string{"(", "(?:", "(?i:"}).Draw(t, "open")
		times := rapid.SampledFrom([]string{"", "", "", "?", "*", "+", "+?", "{2}", "{0,3}"}).Draw(t, "times")
		return open + strings.Join(parts, joint) + ")" + times
	})
}

// inASCII lets the standard library, whose words are ASCII, see é as a letter.
var inASCII = strings.NewReplacer("é", "e", "É", "E").Replace

func TestAPatternFindsWhatTheStandardLibraryFinds(t *testing.T) {
	piece := rapid.SampledFrom([]string{"ab", "AB", "b", "ca", "éA", "Éa", " ", "\n", "x", "\xff", strings.Repeat("z ", 30)})
	seeded.Check(t, func(t *rapid.T) {
		text := expression(1).Draw(t, "first") + expression(2).Draw(t, "second")
		pattern, err := search.Compile(text)
		if err != nil {
			t.Fatal(err)
		}
		standard := regexp.MustCompile(inASCII(text))
		for range 100 {
			s := strings.Join(rapid.SliceOfN(piece, 0, 30).Draw(t, "s"), "")
			want := standard.FindStringIndex(inASCII(s))
			start, end, found := pattern.Find(s)
			got := []int{len(inASCII(s[:start])), len(inASCII(s[:end]))}
			if found != (want != nil) || found && (!slices.Equal(want, got) || !pattern.MayMatch(s)) {
				t.Fatalf("%q in %q: got %d, %d, %v; want %v", text, s, start, end, found, want)
			}
		}
	})
}

func TestAPatternFromAnotherDialectIsExplained(t *testing.T) {
	for _, text := range []string{`(?<!not )sorry`, `no(?!t)`, `(a)\1`} {
		if _, err := search.Compile(text); err == nil || !strings.Contains(err.Error(), "look-ahead") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestWordsAreOfAnyScriptAndApostrophesOfAnyKind(t *testing.T) {
	for _, c := range []struct{ wanted, text, match string }{
		{`/can't help/`, "I can’t help", "can’t help"}, {`can't help`, "I CAN’T help", "CAN’T help"},
		{`/can[’]t/`, "I can't", "can't"}, {`/\bdésolé\b/`, "Je suis désolé.", "désolé"},
		{`/\bdésolé\b/`, "désolée", ""}, {`/\bsol\b/`, "désolé", ""}, {`/\bнет\b/`, "монета? Нет.", "Нет"},
		{`/\bd[\w-]+/`, "très désolé", "désolé"}, {`/\bOK\b/`, "这是OK的", "OK"},
	} {
		matcher, err := search.Parse(c.wanted)
		if err != nil {
			t.Fatal(err)
		}
		start, end, found := matcher.Find(c.text)
		all := matcher.FindAll(c.text, 5)
		if c.text[start:end] != c.match || found != (len(all) == 1) || found && !slices.Equal(all[0], []int{start, end}) {
			t.Errorf("%s in %q: got %q and %v", c.wanted, c.text, c.text[start:end], all)
		}
	}
	if pattern, _ := search.Compile(`\bAvis : (\w+)\b`); pattern.Group("Avis : modéré.") != "modéré" {
		t.Error("a group lost its accented letters")
	}
}
