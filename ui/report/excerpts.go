package report

import (
	"cmp"
	"slices"
	"strings"

	"examen/data/record"
	"examen/runner/query"
	"examen/ui/textview"
	"examen/ui/wording"
)

// trialsPerLoad is how many transcripts are in memory at once.
const trialsPerLoad = 64

// Excerpt is a span that a tag or a flag marks, with the text around it.
type Excerpt struct {
	record.Tag
	Model, Condition, Item string
	Kind                   record.StepKind
	Before, After          string
	// These are for HTML. Link leads to its place in a transcript, if the page has that.
	Anchor, Link, Question, Result string
}

// NewExcerpt cuts a tag's context out of its trial, and keeps none of the rest.
func NewExcerpt(trial *record.Trial, tag record.Tag) Excerpt {
	excerpt := Excerpt{Tag: tag, Model: trial.Model, Condition: trial.Condition, Item: trial.Item}
	if tag.Span.Quote(trial.Steps) == "" {
		return excerpt
	}
	const context = 240 // bytes
	span, step := tag.Span, trial.Steps[tag.Span.Step]
	read := func(start, end int) string {
		text := textview.Readable(trial.Steps, record.Span{Step: span.Step, Start: start, End: end})
		return strings.Clone(strings.ToValidUTF8(text, ""))
	}
	excerpt.Kind, excerpt.Quote = step.Kind, read(span.Start, span.End)
	excerpt.Before = when(span.Start > context, "…") + read(max(0, span.Start-context), span.Start)
	excerpt.After = read(span.End, min(len(step.Text), span.End+context)) +
		when(len(step.Text)-span.End > context, "…")
	return excerpt
}

// LoadExcerpts gives each tag its context. It passes over those with no label.
func LoadExcerpts(db *query.DB, tags []record.Tag) (excerpts []Excerpt, err error) {
	tags = where(tags, func(tag record.Tag) bool { return !tag.OnlyRead() })
	err = eachTrial(db, tags, func(i int, trial *record.Trial) bool {
		excerpts = append(excerpts, NewExcerpt(trial, tags[i]))
		return true
	})
	return excerpts, err
}

// eachTrial visits the trial of each tag, until visit returns false.
func eachTrial(db *query.DB, tags []record.Tag, visit func(tag int, trial *record.Trial) bool) error {
	for at := 0; at < len(tags); {
		var seqs []uint64
		end := at
		for ; end < len(tags) && len(seqs) < trialsPerLoad && tags[end].Run == tags[at].Run; end++ {
			if !slices.Contains(seqs, tags[end].Seq) {
				seqs = append(seqs, tags[end].Seq)
			}
		}
		slices.Sort(seqs) // so that neighbours' readings are decoded once
		trials, err := db.Trials(tags[at].Run, seqs)
		if err != nil {
			return err
		}
		for ; at < end; at++ {
			if !visit(at, trials[slices.Index(seqs, tags[at].Seq)]) {
				return nil
			}
		}
	}
	return nil
}

// Name is its trial's.
func (e *Excerpt) Name() string { return wording.TrialName(e.Run, e.Seq) }

// Source says where the excerpt comes from.
func (e *Excerpt) Source() string {
	inStep := e.Before+e.After != "" || e.Kind != record.System
	return wording.Join(record.ModelLabel(e.Model), e.Condition, when(e.Item != "", "item "+e.Item),
		when(inStep, e.Kind.String()), when(e.By != "", "by "+e.By))
}

func (e *Excerpt) sourceAndNote() string { return e.Source() + when(e.Note != "", ". Note: "+e.Note) }

func byLabel(excerpts []Excerpt) (blocks []block) {
	sorted := slices.Clone(excerpts)
	slices.SortStableFunc(sorted, func(a, b Excerpt) int { return cmp.Compare(a.Label, b.Label) })
	for i := range sorted {
		if i == 0 || sorted[i].Label != sorted[i-1].Label {
			blocks = append(blocks, block{Heading: sorted[i].Label})
		}
		blocks = append(blocks, block{Excerpt: &sorted[i]})
	}
	return blocks
}
