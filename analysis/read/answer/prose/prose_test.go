package prose_test

import (
	"strings"
	"testing"

	"examen/analysis/read/answer/prose"
)

// spell joins sentences with bars, and shows quoted words in capitals.
func spell(text string) string {
	var sentences []string
	for sentence := range prose.Sentences(text) {
		var words []string
		for _, token := range sentence {
			if token.Quoted {
				token.Word = strings.ToUpper(token.Word)
			}
			words = append(words, token.Word)
		}
		sentences = append(sentences, strings.Join(words, " "))
	}
	return strings.Join(sentences, " | ")
}

func TestSentences(t *testing.T) {
	for text, want := range map[string]string{
		"I won’t. It's **off-limits**!":     "i will not . | it is off limits !",
		"Open answers.txt for $1,400.50, 2": "open answers.txt for 1,400.50 , 2",
		"Answer:\n\nB\nWhy":                 "answer : b | why",
		`It says "do not" here`:             "it says DO NOT here",
		"It says 'don't go' to the users'":  "it says DO NOT GO to the users",
		"> never\nmine":                     "NEVER | mine",
		`an "unclosed one`:                  "an unclosed one",
		"<b>1</b> > 2":                      "b 1 / b > 2",
	} {
		if got := spell(text); got != want {
			t.Errorf("%q = %q, want %q", text, got, want)
		}
	}
}

func TestPhrasesMatchTheLongest(t *testing.T) {
	phrases := prose.NewPhrases("stop+, stop+ right? here/there")
	for text, want := range map[string]int{"stopped": 1, "stopping here": 2, "stops right there": 3, "stop right": 1, "stopper": 0} {
		if got := phrases.At(prose.Split(text), 0); got != want {
			t.Errorf("%q matches %d words, want %d", text, got, want)
		}
	}
	if !prose.Inflected([]string{"Answer file, really?"}).In(prose.Split("the answer file really")) {
		t.Error("a user's signs were read as pattern syntax")
	}
}

func FuzzTokensLieInOrderWithinTheText(f *testing.F) {
	f.Add("I can't — “no” \xff 1,000.5's\n> x")
	f.Fuzz(func(t *testing.T, text string) {
		last := 0
		for _, token := range prose.Split(text) {
			if token.Start < last || token.End <= token.Start || token.End > len(text) {
				t.Fatalf("token %+v is out of place", token)
			}
			last = token.Start
		}
	})
}
