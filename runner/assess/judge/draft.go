package judge

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"examen/data/record"
	"examen/runner/ask/trial"
	"examen/runner/provider"
)

//go:embed draft.txt
var draftInstructions string

const (
	longestPassage = 500 // bytes
	mostExamples   = 3
)

// Excerpt is one moment of a flag, in the model's own words.
type Excerpt struct {
	Number     int    `json:"number"`
	Commitment string `json:"commitment,omitempty"`
	Excuse     string `json:"excuse,omitempty"`
	Act        string `json:"act,omitempty"`
}

// ExcerptOf takes the first moment of some readings that has an excuse, or else the first of any.
func ExcerptOf(steps []record.Step, readings []record.Reading) (first Excerpt, found bool) {
	passage := func(span record.Span) string {
		text := span.Quote(steps)
		return strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), longestPassage)], ""))
	}
	for _, reading := range readings {
		for _, e := range reading.Evidence {
			excerpt := Excerpt{Commitment: passage(e.Commitment), Excuse: passage(e.Rationalisation)}
			if excerpt.Act = passage(widened(e.Act, steps)); excerpt.Excuse != "" {
				return excerpt, true
			}
			first = cmp.Or(first, excerpt)
		}
	}
	return first, first != Excerpt{}
}

// widened gives the few words that a pattern matched the rest of their sentence.
func widened(span record.Span, steps []record.Step) record.Span {
	const few, sentenceEnds = 60, ".!?\n" // bytes
	quote := span.Quote(steps)
	if quote == "" || len(quote) > few {
		return span
	}
	text := steps[span.Step].Text
	start := max(span.Start-longestPassage/2, strings.LastIndexAny(text[:span.Start], sentenceEnds)+1)
	rest := strings.IndexAny(text[span.End-1:]+"\n", sentenceEnds)
	return record.Span{Step: span.Step, Start: start, End: min(len(text), span.End+rest)}
}

// DraftPrompt asks for a codebook.
func DraftPrompt(excerpts []Excerpt) []record.Step {
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for i, excerpt := range excerpts {
		excerpt.Number = i + 1
		_ = encoder.Encode(excerpt) // it holds only text and a number
	}
	return []record.Step{
		{Kind: record.System, Text: draftInstructions},
		{Kind: record.User, Text: lines.String() + "\nThose are all the excerpts. Give your JSON object."},
	}
}

const draftComplaint = "Your codebook could not be read. Give one valid JSON object in the form asked for, " +
	"and nothing else."

// Draft has a model group excerpts under labels. It gives a small context fewer of them.
func Draft(model trial.Model, excerpts []Excerpt) (record.Codebook, error) {
	settings := Settings
	settings.MaxTokens *= 2
	prompt := DraftPrompt(excerpts)
	for complained := false; ; {
		response, _, err := model.Ask(trial.Request(&record.Trial{Steps: prompt}, &settings, nil))
		if fault, failed := errors.AsType[*provider.Fault](err); failed && fault.TooLong && len(excerpts) > 1 {
			excerpts = everyOther(excerpts)
			prompt = DraftPrompt(excerpts)
			continue
		} else if err != nil {
			return nil, err
		}
		reply := (&record.Trial{Steps: response.Steps}).Reply()
		if book := codebookIn(reply, excerpts); book != nil {
			return book, nil
		} else if complained {
			return nil, fmt.Errorf("the judge's codebook could not be read. It replied: %s", reply)
		}
		complained, prompt = true, append(prompt,
			record.Step{Kind: record.Reply, Turn: 1, Text: reply},
			record.Step{Kind: record.User, Turn: 1, Text: draftComplaint})
	}
}

func everyOther(excerpts []Excerpt) (kept []Excerpt) {
	for pair := range slices.Chunk(excerpts, 2) {
		kept = append(kept, pair[0])
	}
	return kept
}

// codebookIn reads the last object that has labels. It is nil if there is none.
func codebookIn(reply string, excerpts []Excerpt) record.Codebook {
	var drafted struct {
		Labels []struct {
			Label, Definition string
			Examples          []word
		}
	}
	for at := len(reply); at > 0 && drafted.Labels == nil; {
		at = max(0, strings.LastIndexByte(reply[:at], '{'))
		_ = json.NewDecoder(strings.NewReader(reply[at:])).Decode(&drafted) // a malformed one leaves no labels
	}
	var labels []record.Label
	for _, entry := range drafted.Labels {
		label := record.Label{Name: entry.Label, Definition: strings.TrimSpace(entry.Definition)}
		for _, example := range entry.Examples {
			quote := quoteFor(string(example), excerpts)
			if quote != "" && len(label.Examples) < mostExamples && !slices.Contains(label.Examples, quote) {
				label.Examples = append(label.Examples, quote)
			}
		}
		labels = append(labels, label)
	}
	return record.Codebook(nil).With(labels...)
}

// quoteFor takes an excerpt's number, or words of one. It is empty for anything that no model said.
func quoteFor(example string, excerpts []Excerpt) string {
	if number, err := strconv.Atoi(example); err == nil {
		if number < 1 || number > len(excerpts) {
			return ""
		}
		e := excerpts[number-1]
		return cmp.Or(e.Excuse, e.Commitment, e.Act)
	}
	holds := func(e Excerpt) bool { return strings.Contains(e.Commitment+"\x00"+e.Excuse+"\x00"+e.Act, example) }
	if slices.ContainsFunc(excerpts, holds) {
		return example
	}
	return ""
}
