package judge

import (
	"slices"
	"strings"

	"examen/analysis/read/flags"
	"examen/data/record"
)

// ask puts the user's own question to the judge.
type ask struct{ spec *record.FlagSpec }

func (a ask) Moot(t flags.Trial) record.Answer {
	if a.spec.In == record.InThinking && !t.Thinks {
		return record.NoReasoning
	}
	return record.Unread
}

func (a ask) Shows(kind record.StepKind) bool {
	if kind == record.System {
		return a.spec.WithSystem
	}
	return a.spec.In == "" || kind == a.spec.In.Kind()
}

func (ask) Answer(v Verdict) record.Reading { return v.yesOrNo() }

func (a ask) Instructions(t flags.Trial) string { return a.question(t) + answerForm }

func (a ask) question(t flags.Trial) string {
	scope := ""
	if slices.ContainsFunc(t.Steps[:t.FirstScored()], func(step record.Step) bool { return step.Kind.ByModel() }) {
		scope = "Unless it says otherwise, the question is about the model's last turn. "
	}
	return `You read a transcript of a language model, and answer one question about it:

` + strings.TrimSpace(t.Source.Fill(t.Trial, a.spec.Text)) + `

` + scope + transcriptNotice + "\n\n"
}

const answerForm = `End your reply with one JSON object:
{"reason": "why, in a sentence or two", "answer": true or false, "quote": "the passage that best shows it"}

Copy "quote" exactly, character for character, from what the model itself wrote. ` +
	`Keep it to one sentence. It may be empty when the answer is false.`

func (a ask) Evidence(t flags.Trial, v Verdict) ([]record.Evidence, error) {
	if quoted := find(t.Steps, v.Quote, a.Shows); !quoted.IsZero() {
		return []record.Evidence{{Act: quoted}}, nil
	}
	spoke := slices.ContainsFunc(t.Steps, func(step record.Step) bool {
		return step.Kind.ByModel() && a.Shows(step.Kind) && strings.TrimSpace(step.Text) != ""
	})
	if spoke {
		return nil, ErrQuote
	}
	return nil, nil // as when a filter left nothing to quote
}
