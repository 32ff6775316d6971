package report

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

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
func NewExcerpt(trial *record.Trial, tag record.Tag) Excerpt { return cut(trial, tag, usualContext) }

const usualContext = 240 // bytes

func cut(trial *record.Trial, tag record.Tag, context int) Excerpt {
	excerpt := Excerpt{Tag: tag, Model: trial.Model, Condition: trial.Condition, Item: trial.Item}
	if tag.Span.Quote(trial.Steps) == "" {
		return excerpt
	}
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

// loadExcerpts gives each tag so many bytes of context. It passes over those with no label.
func loadExcerpts(db *query.DB, tags []record.Tag, context int) ([]Excerpt, error) {
	if slices.ContainsFunc(tags, record.Tag.OnlyRead) {
		tags = slices.DeleteFunc(slices.Clone(tags), record.Tag.OnlyRead)
	}
	excerpts, share := make([]Excerpt, len(tags)), max(1000, 1+len(tags)/runtime.GOMAXPROCS(0))
	var loading errgroup.Group
	for from := 0; from < len(tags); from += share {
		loading.Go(func() error {
			return eachTrial(db.Untagged, tags[from:min(len(tags), from+share)], func(i int, t *record.Trial) bool {
				excerpts[from+i] = cut(t, tags[from+i], context)
				return true
			})
		})
	}
	return excerpts, loading.Wait()
}

type loader func(run string, seqs []uint64) ([]*record.Trial, error)

// eachTrial visits the trial of each tag, until visit returns false.
func eachTrial(load loader, tags []record.Tag, visit func(tag int, trial *record.Trial) bool) error {
	for at := 0; at < len(tags); {
		var seqs []uint64
		end := at
		for ; end < len(tags) && len(seqs) < trialsPerLoad && tags[end].Run == tags[at].Run; end++ {
			if !slices.Contains(seqs, tags[end].Seq) {
				seqs = append(seqs, tags[end].Seq)
			}
		}
		slices.Sort(seqs) // so that neighbours' readings are decoded once
		trials, err := load(tags[at].Run, seqs)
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

func byLabel(excerpts []Excerpt) []block {
	labelled := map[string][]*Excerpt{}
	for i := range excerpts {
		labelled[excerpts[i].Label] = append(labelled[excerpts[i].Label], &excerpts[i])
	}
	blocks := make([]block, 0, len(labelled)+len(excerpts))
	for _, label := range slices.Sorted(maps.Keys(labelled)) {
		blocks = append(blocks, block{Heading: label})
		for _, e := range labelled[label] {
			blocks = append(blocks, block{Excerpt: e})
		}
	}
	return blocks
}
