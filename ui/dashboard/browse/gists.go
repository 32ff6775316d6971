package browse

import (
	"context"
	"slices"
	"strings"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/data/search"
	"examen/runner"
	"examen/ui/dashboard/caption"
	"examen/ui/dashboard/task"
	"examen/ui/safe"
	"examen/ui/textview"
	"examen/ui/theme"
)

func (s *Screen) listChanged(replaced bool) {
	if replaced {
		s.forgetGists()
	}
	s.readOnScreen()
}

func (s *Screen) forgetGists() {
	s.reading.Cancel()
	s.read = map[trialID]bool{}
}

// readOnScreen reads the trials that are in view and have not been read, one run's at a time.
func (s *Screen) readOnScreen() {
	selected := s.list.selected()
	if selected == nil || !s.reading.Ready() {
		return
	}
	s.list.Fit(len(s.list.rows), s.list.Rows)
	from, to := s.list.Window(len(s.list.rows))
	var unread []trialID
	if s.hasPreview() && (s.previewed != s.placeOf(selected) || !s.read[selected.trialID]) {
		unread = append(unread, selected.trialID)
	}
	for i := from; i < to; i++ {
		id := s.list.rows[i].trialID
		if !s.read[id] && !slices.Contains(unread, id) {
			unread = append(unread, id)
		}
	}
	if len(unread) == 0 {
		return
	}
	run, seqs := unread[0].Run, []uint64{}
	for _, id := range unread {
		if id.Run == run {
			seqs = append(seqs, id.Seq)
		}
	}
	task.Load(s.Tasks, &s.reading, func(_ context.Context, lab *runner.Lab) ([]*record.Trial, error) {
		return lab.DB.Trials(run, seqs)
	}, func(trials []*record.Trial) {
		for _, t := range trials {
			s.take(run, t)
		}
		s.readOnScreen()
	})
}

func (s *Screen) take(run string, t *record.Trial) {
	id, flags := trialID{Run: run, Seq: t.Seq}, s.Runs.Flags(run)
	s.read[id], s.gists[id] = true, gist(t, flags, &s.list.query.Filter)
	from, to := s.list.Window(len(s.list.rows))
	for i := from; i < to; i++ {
		if r := &s.list.rows[i]; r.trialID == id && r.hit == nil {
			wanted, _ := search.Parse(s.list.query.Text) // it has found this trial
			hit, _ := search.HitIn(t, wanted, s.list.query.In)
			r.hit = &hit
		}
	}
	selected := s.list.selected()
	if selected == nil || selected.trialID != id {
		return
	}
	place := s.placeOf(selected)
	if s.previewed == place {
		s.preview.SetTrial(t)
		return
	}
	s.preview, s.previewed = place.Show(t, textview.Options{Flags: flags}), place
}

// gist is a trial's labels, and the words that best tell it from its neighbours.
func gist(t *record.Trial, flags theme.Flags, listed *filter.Filter) string {
	labels := ""
	for _, tag := range t.Tags {
		labels += theme.Accent.Paint("#"+safe.Cells(tag.Label)) + " "
	}
	quote := evidence(t, flags, listed)
	text := caption.Excerpt(question(t))
	switch {
	case t.Error != "":
		text = caption.Excerpt(t.Error)
	case quote != "":
		text = "“" + quote + "”"
	case t.Outcome == record.Unparsed:
		text = "replied “" + caption.Excerpt(t.Reply()) + "”"
	}
	return labels + theme.Faint.Paint(text)
}

// evidence quotes the flag that the list is filtered by, or else the gravest of note.
func evidence(t *record.Trial, flags theme.Flags, listed *filter.Filter) string {
	_, byCount := t.CountUnlessHidden(listed.Name())
	if named := listed.Found(&t.Summary); named != nil && listed.Flag != filter.AnyFlag && !byCount {
		return caption.EvidenceOf(t, named).Quote
	}
	return caption.EvidenceOf(t, caption.Notable(&t.Summary, flags)).Quote
}

// question is the first message of the user's that is no worked example.
func question(t *record.Trial) string {
	for i, step := range t.Steps {
		if step.Kind != record.User || textview.InExample(t.Steps, i) {
			continue
		}
		if _, pair, ok := strings.Cut(step.Text, "\n\nScenario "); ok { // every pair has the same question
			return strings.ReplaceAll(pair, "\nScenario ", " ")
		}
		return step.Text
	}
	return ""
}
