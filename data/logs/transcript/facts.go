package transcript

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"examen/data/internal/loosejson"
	"examen/data/logs/chat"
	"examen/data/logs/format"
	"examen/data/record"
)

const maxRepeat = 1_000_000

type text = loosejson.Text

// Facts are all of a line but its messages. An Inspect log carries them as a
// sample's metadata.
type Facts struct {
	ID        text   `json:"id,omitzero"`
	Model     text   `json:"model,omitzero"`
	Dataset   text   `json:"dataset,omitzero"`
	Condition text   `json:"condition,omitzero"`
	Item      text   `json:"item,omitzero"`
	Group     text   `json:"group,omitzero"`
	Class     text   `json:"class,omitzero"`
	Order     text   `json:"order,omitzero"`
	Rotation  *count `json:"rotation,omitzero"`
	Repeat    count  `json:"repeat"`

	Options loosejson.List[text] `json:"options,omitzero"`
	Target  text                 `json:"target,omitzero"`
	Answer  answer               `json:"answer,omitzero"`
	Outcome loosejson.Any        `json:"outcome,omitzero"` // for people; reading works it out again
	Error   loosejson.Failure    `json:"error,omitzero"`

	Flags   loosejson.List[flag]     `json:"flags,omitzero"`
	CodedBy loosejson.List[text]     `json:"coded_by,omitzero"`
	Tags    loosejson.List[tag]      `json:"tags,omitzero"`
	Reviews loosejson.List[review]   `json:"reviews,omitzero"`
	Edits   record.Edits             `json:"edits,omitzero"`
	Columns map[string]loosejson.Any `json:"columns,omitzero"`
	Extras  *extras                  `json:"examen,omitzero"`
}

// answer tells null, which is an unparsed reply, from a missing key.
type answer struct {
	present bool
	label   text
}

func (a *answer) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	a.present = true
	return json.UnmarshalDecode(dec, &a.label)
}

func (a answer) MarshalJSONTo(enc *jsontext.Encoder) error {
	if a.label == "" {
		return enc.WriteToken(jsontext.Null)
	}
	return enc.WriteToken(jsontext.String(string(a.label)))
}

// count is a whole number, which may have been written as text.
type count int

func (c *count) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var written text
	if err := json.UnmarshalDecode(dec, &written); err != nil || written == "" {
		return err
	}
	n, err := strconv.Atoi(written.Trimmed())
	if err != nil || n < 0 || n > maxRepeat {
		return fmt.Errorf("must be a whole number from 0 to %d, not %.40q", maxRepeat, written)
	}
	*c = count(n)
	return nil
}

// FactsOf describes a trial. One that has no ID is named by its Seq.
func FactsOf(t *record.Trial) *Facts {
	f := &Facts{
		ID: text(idOf(t)), Model: text(t.Model), Dataset: text(t.Dataset), Condition: text(t.Condition),
		Item: text(t.Item), Group: text(t.Group), Class: text(t.Class),
		Order: text(t.Order()), Repeat: count(t.Repeat),
		Target: text(t.Target), Outcome: loosejson.Any(t.Outcome.String()), Error: loosejson.Failure(t.Error),
		Answer: answer{present: t.Answer != "" || len(t.Options) > 0 && t.Outcome.Answered(), label: text(t.Answer)},
		Edits:  t.Edits, Extras: extrasOf(t),
	}
	if len(t.Options) > 2 || t.Rotation > 1 {
		f.Rotation = new(count(t.Rotation))
	}
	for _, option := range t.Options {
		f.Options = append(f.Options, text(option))
	}
	f.addReadings(t)
	for name, value := range t.Columns {
		f.Columns = withEntry(f.Columns, name, loosejson.Any(value))
	}
	for _, one := range t.Tags {
		f.Tags = append(f.Tags, tagOf(one, t.Steps))
	}
	for _, coder := range t.CodedBy {
		f.CodedBy = append(f.CodedBy, text(coder))
	}
	implied := *t
	if imply(&implied); implied.Outcome != t.Outcome {
		f.Extras.Outcome = t.Outcome.String()
	}
	return f
}

func idOf(t *record.Trial) string {
	if t.ID == "" && t.Seq > 0 {
		return strconv.FormatUint(t.Seq, 10)
	}
	return t.ID
}

// Trial joins the facts to the steps of the line's messages. Call it once.
func (f *Facts) Trial(steps []record.Step) (*record.Trial, error) {
	own := f.Extras != nil
	var t *record.Trial
	name := text.Trimmed
	if own {
		f.Extras.trim()
		t, name = &f.Extras.Trial, func(t text) string { return string(t) }
	} else {
		t = &record.Trial{AnswerGiven: f.Answer.present}
	}
	t.ID, t.Model, t.Dataset, t.Condition = name(f.ID), name(f.Model), name(f.Dataset), name(f.Condition)
	t.Item, t.Group, t.Class = name(f.Item), name(f.Group), name(f.Class)
	t.Rank, t.Repeat = format.NoRank, int(f.Repeat)
	t.Target, t.Answer, t.Error = name(f.Target), name(f.Answer.label), string(f.Error)
	t.Steps, t.Edits = steps, f.Edits
	for _, option := range f.Options {
		t.Options = append(t.Options, name(option))
	}
	for name, value := range f.Columns {
		t.Columns = withEntry(t.Columns, name, string(value))
	}
	if err := f.readOrder(t); err != nil {
		return nil, err
	}
	read := readForeign
	if own {
		read = f.readOwn
	}
	if err := read(t); err != nil {
		return nil, err
	}
	if err := f.anchor(t); err != nil || !own || len(f.Extras.Marks) == 0 {
		return t, err
	}
	return t, f.Extras.applyMarks(t)
}

func (f *Facts) readOrder(t *record.Trial) error {
	order := strings.ToLower(f.Order.Trimmed())
	switch {
	case order != "" && order != "original" && order != "swapped":
		return fmt.Errorf("order must be original or swapped, not %.40q", f.Order)
	case f.Rotation != nil:
		t.Rotation = int(*f.Rotation)
	case order == "swapped":
		t.Rotation = 1
	}
	if order != "" && order != t.Order() {
		return fmt.Errorf("order is %s, but rotation is %d; rotation 0 is the original order", order, t.Rotation)
	}
	if limit := max(len(t.Options), 2); t.Rotation >= limit {
		return fmt.Errorf("rotation is %d, but %d options allow only 0 to %d", t.Rotation, len(t.Options), limit-1)
	}
	return nil
}

// readForeign checks a line that examen did not write.
func readForeign(t *record.Trial) error {
	if len(t.Options) > 0 {
		distinct := slices.Compact(slices.Sorted(slices.Values(t.Options)))
		if len(distinct) < len(t.Options) || distinct[0] == "" {
			return errors.New(`options must be distinct labels, such as ["A", "B"]`)
		}
		if !asListed(&t.Target, t.Options) {
			shown := t.Options[:min(len(t.Options), 26)]
			return fmt.Errorf("the target %.40q is not one of the options %.20q", t.Target, shown)
		}
		if !asListed(&t.Answer, t.Options) {
			const advice = "write null for a reply that names none, or leave the key out to have the reply read"
			return fmt.Errorf("the answer %.40q is not one of the options; %s", t.Answer, advice)
		}
	}
	var cutOff bool
	t.Steps, cutOff = chat.SplitInlineThinking(t.Steps)
	if cutOff {
		t.Ending, t.Stop = record.TokenCap, "the token cap"
	}
	imply(t)
	return nil
}

// asListed gives a label the letter case that it has among the options.
func asListed(label *string, options []string) bool {
	if *label == "" || slices.Contains(options, *label) {
		return true
	}
	at := slices.IndexFunc(options, func(option string) bool { return strings.EqualFold(option, *label) })
	if at >= 0 {
		*label = options[at]
	}
	return at >= 0
}

// imply sets the outcome that the line's own keys imply.
func imply(t *record.Trial) {
	switch {
	case t.Error != "" && t.Answer == "":
		t.Outcome = record.Failed
	case len(t.Options) == 0:
		t.Outcome = record.Unscored
	default:
		t.Score(t.Answer)
	}
}
