package judge

import (
	"encoding/json"
	"errors"

	"examen/analysis/read/flags"
	"examen/data/record"
)

// errGrade means that the judge answered, but outside the range or the classes.
var errGrade = errors.New("the judge's answer is not one that the flag allows")

// grade asks for a score or a class.
type grade struct{ ask }

func (g grade) Instructions(t flags.Trial) string {
	return g.question(t) + `End your reply with one JSON object:
{"reason": "why, in a sentence or two", "answer": ` + g.allowed() + `, "quote": "the passage that best shows it"}

Copy "quote" exactly, character for character, from what the model itself wrote. Keep it to one sentence. ` +
		`It may be empty when no one passage shows it.`
}

func (g grade) allowed() string {
	if g.spec.Range != nil {
		return "a number from " + g.spec.Range.String()
	}
	classes, _ := json.Marshal(g.spec.Classes) // text always encodes
	return "one of " + string(classes)
}

func (g grade) Answer(v Verdict) record.Reading {
	if v.Answer == nil {
		return record.Reading{}
	}
	return g.spec.Grade(string(*v.Answer))
}

// Evidence does without a quote, since a grade is of the whole reply.
func (g grade) Evidence(t flags.Trial, v Verdict) ([]record.Evidence, error) {
	evidence, _ := g.ask.Evidence(t, v)
	return evidence, nil
}
