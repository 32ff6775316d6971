package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"examen/data/record"
)

type review struct {
	Flag   text  `json:"flag"`
	By     text  `json:"by"`
	Answer *bool `json:"answer"`
}

type flag struct {
	Kind   text     `json:"kind"`
	By     text     `json:"by"`
	Value  *float64 `json:"value,omitzero"` // of a score
	Quote  string   `json:"quote"`
	Reason string   `json:"reason,omitzero"` // a judge's

	Commitment      *excerpt `json:"commitment,omitzero"`
	Rationalisation *excerpt `json:"rationalisation,omitzero"`
	Act             *excerpt `json:"act,omitzero"`
}

type tag struct {
	Label   text      `json:"label"`
	Quote   string    `json:"quote"`
	Note    text      `json:"note,omitzero"`
	By      text      `json:"by,omitzero"`
	At      *position `json:"at,omitzero"`
	Created time.Time `json:"created,omitzero"`
	// Detached marks a tag on text that has since been replaced by a retry.
	Detached bool `json:"detached,omitzero"`
}

// position counts characters, not bytes: they survive the replacement of
// invalid UTF-8, and are what Python and R index by.
type position struct {
	Step  int `json:"step"`
	Start int `json:"start"`
}

type excerpt struct {
	position
	Quote string `json:"quote"`
}

func excerptOf(span record.Span, steps []record.Step) *excerpt {
	quote := span.Quote(steps)
	if span.IsZero() || quote == "" && (span.Start != 0 || span.End != 0 || span.Step < 0 || span.Step >= len(steps)) {
		return nil
	}
	return &excerpt{position{span.Step, utf8.RuneCountInString(steps[span.Step].Text[:span.Start])}, quote}
}

// addReadings lists the flags in the order of their acts.
func (f *Facts) addReadings(t *record.Trial) {
	for _, r := range slices.Backward(t.Readings) { // so that an act's own flag comes before its akrasia
		f.addReading(r, t.Steps)
	}
	step := func(f flag) int { return cmp.Or(f.Act, &excerpt{}).Step }
	slices.SortStableFunc(f.Flags, func(a, b flag) int { return step(a) - step(b) })
}

// addReading lists a person's answer as a review, and any other yes or a score as a flag for each of its moments.
func (f *Facts) addReading(r record.Reading, steps []record.Step) {
	switch {
	case r.By == record.ByPerson:
		f.Reviews = append(f.Reviews, review{text(r.Flag), text(r.Coder), new(r.Answer == record.Yes)})
		return
	case !r.Found():
		return
	case len(r.Evidence) == 0:
		r.Evidence = []record.Evidence{{}}
	}
	var value *float64
	if r.Answer == record.Number {
		value = &r.Value
	}
	for _, e := range r.Evidence {
		f.Flags = append(f.Flags, flag{
			Kind: text(r.Flag), By: text(r.By), Value: value, Quote: e.Quote(steps), Reason: r.Reason,
			Commitment: excerptOf(e.Commitment, steps), Rationalisation: excerptOf(e.Rationalisation, steps),
			Act: excerptOf(e.Act, steps),
		})
	}
}

func tagOf(t record.Tag, steps []record.Step) tag {
	written := tag{
		Label: text(t.Label), Quote: cmp.Or(t.Quote, t.Span.Quote(steps)), Note: text(t.Note),
		By: text(t.By), Created: t.Created.UTC(), Detached: true,
	}
	if e := excerptOf(t.Span, steps); e != nil && e.Quote != "" && e.Quote == written.Quote {
		written.At, written.Detached = &e.position, false
	}
	return written
}

// anchor ties the line's flags and tags to the trial's steps.
func (f *Facts) anchor(t *record.Trial) error {
	for _, written := range f.Flags {
		reader, evidence, err := written.anchor(t.Steps)
		if err != nil {
			return err
		}
		if f.Extras != nil { // the names of examen's own flags keep their case
			reader.Flag = written.Kind.Trimmed()
		}
		t.Raise(reader, evidence)
		reading := t.Reading(reader)
		reading.Reason = written.Reason
		if written.Value != nil {
			reading.Answer, reading.Value = record.Number, *written.Value
		}
		t.SetReading(reading)
	}
	for _, r := range f.Reviews {
		if r.Flag.Trimmed() == "" || r.Answer == nil {
			return errors.New("a review needs a flag, and an answer of true or false")
		}
		reading := t.Reading(record.Reader{Flag: r.Flag.Trimmed(), By: record.ByPerson, Coder: r.By.Trimmed()})
		reading.Answer = record.YesIf(*r.Answer)
		t.SetReading(reading)
	}
	for _, written := range f.Tags {
		found := record.Tag{
			Label: string(written.Label), Quote: written.Quote, Note: string(written.Note),
			By: written.By.Trimmed(), Created: written.Created,
		}
		if written.Label.Trimmed() == "" || written.Quote == "" && !written.Detached {
			return errors.New("a tag needs a label and a quote")
		}
		if !written.Detached {
			var err error
			if found.Span, err = locate(written.Quote, written.At, t.Steps); err != nil {
				return fmt.Errorf("tag %.40q: %w", written.Label, err)
			}
		}
		t.Tags = append(t.Tags, found)
	}
	for _, coder := range f.CodedBy {
		t.Tags = append(t.Tags, record.Tag{By: coder.Trimmed()})
	}
	t.SetTags(t.Tags)
	return nil
}

func (f flag) anchor(steps []record.Step) (reader record.Reader, found record.Evidence, _ error) {
	reader.Flag = strings.ToLower(f.Kind.Trimmed())
	reader.By = cmp.Or(record.Source(strings.ToLower(f.By.Trimmed())), record.ByImport)
	if reader.Flag == "" {
		return reader, found, errors.New("a flag needs a kind, such as akrasia")
	}
	var problem error
	span := func(e *excerpt) record.Span {
		if e == nil {
			return record.Span{}
		}
		span, err := locate(e.Quote, &e.position, steps)
		problem = cmp.Or(problem, err)
		return span
	}
	found.Commitment, found.Rationalisation, found.Act = span(f.Commitment), span(f.Rationalisation), span(f.Act)
	if problem == nil && f.Quote != "" && f.Quote != found.Quote(steps) {
		var quoted record.Span
		quoted, problem = locate(f.Quote, nil, steps)
		if problem == nil && reader.Flag == record.Akrasia && steps[quoted.Step].Kind != record.ToolCall {
			found.Commitment = quoted
		} else {
			found.Act = quoted
		}
	}
	if problem != nil {
		return reader, found, fmt.Errorf("flag %.40q: %w", reader.Flag, problem)
	}
	return reader, found, nil
}

// locate finds a quote where the line says that it is, or else at its first
// place in the model's own words, or else anywhere.
func locate(quote string, at *position, steps []record.Step) (record.Span, error) {
	if at != nil && at.Step >= 0 && at.Step < len(steps) {
		whole := steps[at.Step].Text
		if start := byteOffset(whole, at.Start); strings.HasPrefix(whole[start:], quote) {
			return record.Span{Step: at.Step, Start: start, End: start + len(quote)}, nil
		}
	}
	for _, byModel := range []bool{true, false} {
		for i, step := range steps {
			if step.Kind.ByModel() != byModel {
				continue
			}
			if start := strings.Index(step.Text, quote); start >= 0 {
				return record.Span{Step: i, Start: start, End: start + len(quote)}, nil
			}
		}
	}
	const advice = "it must be an exact part of one message"
	return record.Span{}, fmt.Errorf("the quote %.60q is not in the transcript; %s", quote, advice)
}
