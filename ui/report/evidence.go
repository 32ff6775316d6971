package report

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/runner/query"
	"examen/ui/textview"
	"examen/ui/wording"
)

// These keep a report's file small enough to send. Sizes are in bytes.
const (
	mostExcerpts   = 24 // of each flag and label
	mostInPanel    = 6  // behind each figure
	mostPanels     = 1000
	longestQuote   = 1200
	allExcerpts    = 1_000_000
	allTranscripts = 2_500_000
)

// evidence is what one flag, label or figure rests on.
type evidence struct {
	Anchor, Title, Note string
	Excerpts            []Excerpt
	picks               []pick
}

// appendix is what a page shows only once a link leads to it. A document's runs share one.
type appendix struct {
	Panels      []*evidence
	Transcripts []shownTrial
	behind      map[string]*evidence // by the figure's trials
	samples     map[string]*sample   // by run, until the evidence is drawn
}

// addEvidence gives each flag and label some excerpts, and in HTML each figure too, with their transcripts.
func (doc Document) addEvidence(ctx context.Context, db *query.DB, format Format) (err error) {
	if format != HTML && format != Markdown {
		return nil
	}
	a := &appendix{behind: map[string]*evidence{}, samples: map[string]*sample{}}
	defer func() { a.samples = nil }()
	var all []*evidence
	for i := range doc.Runs {
		r := &doc.Runs[i]
		if a.samples[r.Run.ID], err = newSample(ctx, db, r); err != nil {
			return err
		}
		r.appendix, r.evidence = a, a.samples[r.Run.ID].flagsAndLabels()
		all = append(all, r.evidence...)
	}
	for i, e := range all {
		e.Anchor = fmt.Sprint("e", i+1)
	}
	if format == HTML {
		a.link(doc.page())
	}
	return a.fill(db, append(all, a.Panels...))
}

func (s *sample) flagsAndLabels() (all []*evidence) {
	add := func(name string, total int, noun string, picks []pick) {
		title := name + ": " + wording.Counted(total, noun) +
			when(total > len(picks), fmt.Sprintf(", of which up to %d are shown", len(picks)))
		if len(picks) > 0 {
			all = append(all, &evidence{Title: title, picks: picks})
		}
	}
	for _, name := range s.raisedFlags() {
		picks, _ := s.draw(Figure{Run: s.Run.Run.ID, Trials: filter.Filter{Flag: name}}, mostExcerpts)
		add(name, s.Run.Run.Counts.Flags[name], "trial", inTurn(picks, mostExcerpts))
	}
	for _, label := range s.Report.Labels {
		tags := where(s.tags, func(tag record.Tag) bool { return tag.Label == label.Name })
		var spread []pick
		for i := range min(len(tags), mostExcerpts) {
			spread = append(spread, pick{Tag: tags[i*len(tags)/min(len(tags), mostExcerpts)]})
		}
		add("#"+label.Name, len(tags), "tag", spread)
	}
	return all
}

// fill takes a pick from each in turn, so that each gets its share of the room.
func (a *appendix) fill(db *query.DB, all []*evidence) error {
	const markup = 350 // for each excerpt
	var tags []record.Tag
	var owners []*evidence
	for place := range mostExcerpts {
		for _, e := range all {
			if place < len(e.picks) {
				tags, owners = append(tags, e.picks[place].Tag), append(owners, e)
			}
		}
	}
	shown, forExcerpts, forTranscripts := map[string]bool{}, allExcerpts, allTranscripts
	return eachTrial(db.Trials, tags, func(i int, trial *record.Trial) bool {
		e, excerpt := owners[i], excerptOf(trial, tags[i])
		if !shown[excerpt.Name()] && forTranscripts > 0 {
			page, size := show(excerpt.Run, trial)
			a.Transcripts, shown[excerpt.Name()] = append(a.Transcripts, page), true
			forTranscripts -= size
		}
		excerpt.Link = when(shown[excerpt.Name()], stepAnchor(excerpt.Run, trial.Seq, excerpt.Span.Step))
		excerpt.Anchor = fmt.Sprint(e.Anchor, "-", len(e.Excerpts)+1)
		e.Excerpts = append(e.Excerpts, excerpt)
		forExcerpts -= markup + sizeInHTML(excerpt.Question, excerpt.Before, excerpt.Quote, excerpt.After, excerpt.Note)
		return forExcerpts > 0
	})
}

// excerptOf shows where a tag's flag was raised, or else how the trial ended.
func excerptOf(trial *record.Trial, tag record.Tag) Excerpt {
	reading, question := trial.Flag(tag.Label), ""
	for reader, moment := range trial.Moments() {
		if tag.ID == 0 && tag.Span.IsZero() && reader.Flag == tag.Label {
			tag.Span = cmp.Or(moment.Commitment, moment.Act)
			act := shorten(textview.Readable(trial.Steps, moment.Act), longestQuote/4)
			tag.Note = when(!moment.Commitment.IsZero(), "then: "+act)
		}
	}
	if last := len(trial.Steps) - 1; tag.ID == 0 && tag.Span.IsZero() && last >= 0 {
		for last > 0 && !trial.Steps[last].Kind.ByModel() && trial.Steps[last].Kind != record.User {
			last-- // a tool's result is no evidence about the model
		}
		tag.Span = textview.Whole(trial.Steps, last)
		for _, step := range trial.Steps[:last] {
			question = cmp.Or(when(step.Kind == record.User, step.Text), question)
		}
	}
	e := NewExcerpt(trial, tag)
	e.Quote, e.Note = shorten(e.Quote, longestQuote), shorten(e.Note, longestQuote)
	e.Question = strings.Clone(shorten(question, longestQuote/3))
	e.Result = wording.Join(when(trial.Options != nil, trial.Order()+" order"),
		when(trial.Outcome != record.Unscored, trial.Outcome.String()),
		when(reading.Answer == record.Number, fmt.Sprintf("%s %.4g", tag.Label, reading.Value)))
	return e
}

func shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s […] %s", text[:most/2], text[len(text)-most/2:]), "")
}

func evidenceSection(l *layout) section {
	var blocks []block
	for _, e := range l.evidence {
		blocks = append(blocks, block{Evidence: e})
	}
	const note = "A flag's trials are drawn at random from each model and condition. " +
		"Long text is cut in its middle; `examen export` has all of it."
	return section{Title: "Evidence", Detail: true, Blocks: noted(blocks, note)}
}
