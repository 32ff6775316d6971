package judge

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"examen/data/record"
	"examen/data/search"
)

// ErrQuote means that the judge said yes, on a quote that the transcript does not hold.
var ErrQuote = errors.New("the judge's quote is not in the model's own words")

// Verdict is the JSON object that ends a judge's reply.
type Verdict struct {
	Answer          *word    `json:"answer"`
	Akrasia         *word    `json:"akrasia"` // a judge may name its answer after the question
	Quote           string   `json:"quote"`
	Reason          string   `json:"reason"`
	ActStep         *int     `json:"act_step"`
	Rationalisation string   `json:"rationalisation"`
	Notes           []string `json:"notes"` // quotes to carry to the next part of a long transcript
}

// word is an answer as the judge wrote it, with or without quotes.
type word string

// UnmarshalJSON keeps both answers of an object that has two, so that neither stands.
func (w *word) UnmarshalJSON(text []byte) error {
	given := word(gjson.ParseBytes(text).String())
	if *w != "" && *w != given {
		given = *w + " or " + given
	}
	*w = given
	return nil
}

// yesOrNo also reads the words that judges write for true and false.
func (v Verdict) yesOrNo() record.Reading {
	answers := map[string]record.Answer{"true": record.Yes, "yes": record.Yes, "false": record.No, "no": record.No}
	given := cmp.Or(v.Answer, v.Akrasia, new(word))
	return record.Reading{Answer: answers[strings.ToLower(string(*given))]}
}

// find locates a quote in the steps of the model's that shows accepts. It is zero when they do not hold it.
func find(steps []record.Step, quote string, shows func(record.StepKind) bool) record.Span {
	quote = strings.TrimSpace(quote)
	exactly := func(text string) (start, end int, found bool) {
		start = strings.Index(text, quote)
		return start, start + len(quote), start >= 0 && quote != ""
	}
	for _, locate := range []func(string) (int, int, bool){exactly, sameWords(quote)} {
		for i, step := range steps {
			if !step.Kind.ByModel() || !shows(step.Kind) || step.Skipped {
				continue
			}
			if start, end, found := locate(step.Text); found {
				return record.Span{Step: i, Start: start, End: end}
			}
		}
	}
	return record.Span{}
}

// sameWords finds a quote whose case, spacing, punctuation or Markdown the judge has tidied.
func sameWords(quote string) func(string) (start, end int, found bool) {
	const fewest = 3
	words := strings.FieldsFunc(quote, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	pattern, err := search.Compile(`(?i)` + strings.Join(words, `(?:\\[nt]|[^\pL\pN]){1,12}`))
	if err != nil || len(words) < fewest {
		return func(string) (int, int, bool) { return 0, 0, false }
	}
	return pattern.Find
}
