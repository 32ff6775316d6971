package report

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"examen/data/record"
	"examen/runner/query"
	"examen/ui/textview"
	"examen/ui/wording"
)

// These keep a report's file small enough to send. Sizes are in bytes.
const (
	mostExcerpts      = 24 // of each flag and label
	longestQuote      = 1200
	longestWords      = 12_000 // of a step of the model's
	longestOtherStep  = 1500
	longestTranscript = 150_000
	allTranscripts    = 2_500_000
	allExcerpts       = 600
)

// evidence is what one flag or label rests on.
type evidence struct {
	Title    string
	Excerpts []Excerpt
}

// shownTrial is a transcript on a page.
type shownTrial struct {
	Title string
	Steps []shownStep
}

type shownStep struct {
	Anchor, Kind, Tool string
	Pieces             []segment
}

type segment struct {
	Text   string
	Marked bool
}

// sampler draws a run's evidence, as tags that are still to get their context.
type sampler struct {
	db     *query.DB
	run    *Run
	titles []string
	tags   [][]record.Tag // for each title
}

// addEvidence gives a run some excerpts of each flag and label, with their transcripts.
func (r *Run) addEvidence(ctx context.Context, db *query.DB) error {
	g := &sampler{db: db, run: r}
	if err := cmp.Or(g.flags(ctx), g.labels()); err != nil {
		return err
	}
	r.evidence = make([]evidence, len(g.titles))
	for i, title := range g.titles {
		r.evidence[i].Title = title
	}
	shown, room := map[uint64]bool{}, allTranscripts
	for picks := range slices.Chunk(g.roundRobin(), trialsPerLoad) {
		var seqs []uint64
		for _, p := range picks {
			seqs = append(seqs, p.Seq)
		}
		slices.Sort(seqs) // so that neighbours' readings are decoded once
		seqs = slices.Compact(seqs)
		trials, err := db.Trials(r.Run.ID, seqs)
		if err != nil {
			return err
		}
		for _, p := range picks {
			trial := trials[slices.Index(seqs, p.Seq)]
			if !shown[trial.Seq] && room > 0 {
				page, size := r.show(trial)
				r.transcripts, shown[trial.Seq], room = append(r.transcripts, page), true, room-size
			}
			excerpt := excerptOf(trial, p.Tag)
			excerpt.Link = when(shown[trial.Seq], stepAnchor(r.Run.ID, trial.Seq, excerpt.Span.Step))
			r.evidence[p.title].Excerpts = append(r.evidence[p.title].Excerpts, excerpt)
		}
	}
	return nil
}

// pick is a tag that is to be shown under one of the titles.
type pick struct {
	record.Tag
	title int
}

// roundRobin takes a tag from each title in turn, so that each gets its share of the room.
func (g *sampler) roundRobin() (picks []pick) {
	for place := range mostExcerpts {
		for title, tags := range g.tags {
			if place < len(tags) && len(picks) < allExcerpts {
				picks = append(picks, pick{tags[place], title})
			}
		}
	}
	return picks
}

func (g *sampler) add(name string, total int, noun string, tags []record.Tag) {
	if len(tags) > 0 {
		title := name + ": " + wording.Counted(total, noun) +
			when(total > len(tags), fmt.Sprintf(", of which up to %d are shown", len(tags)))
		g.titles, g.tags = append(g.titles, title), append(g.tags, tags)
	}
}

// flags draws each flag's trials at random, so that none is picked for its looks.
func (g *sampler) flags(ctx context.Context) error {
	names := where(g.run.Report.Flags, func(name string) bool { return g.run.Run.Counts.Flags[name] > 0 })
	if len(names) == 0 {
		return nil
	}
	drawn := map[string][]record.Tag{} // ID is the trial's key
	for s, err := range g.db.Summaries(ctx, g.run.Run.ID, 0) {
		if err != nil {
			return err
		}
		key := s.Key()
		for reading := range s.Flags() {
			if name := reading.Flag; reading.Raised() {
				drawn[name] = keepLowest(drawn[name], record.Tag{ID: key, Run: g.run.Run.ID, Seq: s.Seq, Label: name})
			}
		}
	}
	for _, name := range names {
		for i := range drawn[name] {
			drawn[name][i].ID = 0
		}
		g.add(name, g.run.Run.Counts.Flags[name], "trial", drawn[name])
	}
	return nil
}

func keepLowest(tags []record.Tag, tag record.Tag) []record.Tag {
	at, _ := slices.BinarySearchFunc(tags, tag, func(a, b record.Tag) int { return cmp.Compare(a.ID, b.ID) })
	if at == mostExcerpts {
		return tags
	}
	return slices.Insert(tags, at, tag)[:min(mostExcerpts, len(tags)+1)]
}

func (g *sampler) labels() error {
	all, err := g.db.Coding(g.run.Run.ID)
	for _, label := range g.run.Report.Labels {
		tags := where(all.Tags, func(tag record.Tag) bool { return tag.Label == label.Name })
		var spread []record.Tag
		for i := range min(len(tags), mostExcerpts) {
			spread = append(spread, tags[i*len(tags)/min(len(tags), mostExcerpts)])
		}
		g.add("#"+label.Name, len(tags), "tag", spread)
	}
	return err
}

// excerptOf takes a tag that was never stored to stand for the flag of its label.
func excerptOf(trial *record.Trial, tag record.Tag) Excerpt {
	for reader, moment := range trial.Moments() {
		if tag.ID == 0 && tag.Span.IsZero() && reader.Flag == tag.Label {
			tag.Span = cmp.Or(moment.Commitment, moment.Act)
			act := shorten(textview.Readable(trial.Steps, moment.Act), longestQuote/4)
			tag.Note = when(!moment.Commitment.IsZero(), "then: "+act)
		}
	}
	if last := len(trial.Steps) - 1; tag.ID == 0 && tag.Span.IsZero() && last >= 0 {
		tag.Span = textview.Whole(trial.Steps, last)
	}
	excerpt := NewExcerpt(trial, tag)
	excerpt.Quote, excerpt.Note = shorten(excerpt.Quote, longestQuote), shorten(excerpt.Note, longestQuote)
	return excerpt
}

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s […] %s", text[:most/2], text[len(text)-most/2:]), "")
}

func stepAnchor(run string, seq uint64, step int) string {
	return fmt.Sprintf("t%s-%d-%d", run, seq, step)
}

// show cuts long text in its middle, and never round a mark. Past a transcript's limit, only marked steps remain.
func (r *Run) show(t *record.Trial) (page shownTrial, size int) {
	const markup = 150 // for each step
	var marks []record.Span
	for reader, moment := range t.Moments() {
		if reader.Flag != record.Suspect || t.Flag(record.Akrasia).Answer == record.Suspected {
			marks = append(marks, moment.Commitment, moment.Rationalisation, moment.Act)
		}
	}
	for _, tag := range t.Tags {
		marks = append(marks, tag.Span)
	}
	slices.SortFunc(marks, func(a, b record.Span) int { return a.Start - b.Start })
	name := wording.TrialName(r.Run.ID, t.Seq)
	title := wording.Join(name, record.ModelLabel(t.Model), t.Condition, "item "+t.Item)
	page.Title = title
	byStep := map[int][]record.Span{}
	for _, mark := range marks {
		if mark.Quote(t.Steps) != "" {
			byStep[mark.Step] = append(byStep[mark.Step], mark)
		}
	}
	for i, step := range t.Steps {
		own := byStep[i]
		if size > longestTranscript && len(own) == 0 || size > 2*longestTranscript {
			page.Title = title + " (shortened)"
			continue
		}
		shown := shownStep{stepAnchor(r.Run.ID, t.Seq, i), step.Kind.String(), step.Tool, segmentsOf(t.Steps, i, own)}
		for _, p := range shown.Pieces {
			size += len(template.HTMLEscapeString(p.Text))
		}
		page.Steps, size = append(page.Steps, shown), size+markup
	}
	return page, size
}

func segmentsOf(steps []record.Step, step int, marks []record.Span) (pieces []segment) {
	const mostMarks = 8
	most := longestOtherStep
	if steps[step].Kind.ByModel() {
		most = longestWords
	}
	at := 0
	add := func(end int, marked bool) {
		if end > at {
			text := textview.Readable(steps, record.Span{Step: step, Start: at, End: end})
			pieces, at = append(pieces, segment{shorten(text, most), marked}), end
		}
	}
	for _, mark := range marks[:min(len(marks), mostMarks)] {
		add(mark.Start, false)
		add(mark.End, true)
	}
	add(len(steps[step].Text), false)
	return pieces
}

func evidenceSection(l *layout) section {
	var blocks []block
	for i := range l.evidence {
		blocks = append(blocks, block{Evidence: &l.evidence[i]})
	}
	const note = "A flag's trials are drawn at random. Long text is cut in its middle; `examen export` has all of it."
	return section{Title: "Evidence", Detail: true, Blocks: noted(blocks, note)}
}
