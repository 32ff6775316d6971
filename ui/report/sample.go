package report

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"examen/analysis/filter"
	"examen/data/record"
	"examen/data/search"
	"examen/runner/query"
)

const (
	mostRead    = 20_000  // trials; of a larger run, only stretches and the flagged are kept
	mostRereads = 200_000 // trials, to sort a split run into its groups
	inStretches = 2048    // trials
)

// sample is the trials of a run that a page may show. It is read once, however many figures draw on it.
type sample struct {
	*Run
	whole bool // it has every trial
	cells []*sampleCell
	find  map[cellKey]*sampleCell
	tags  []record.Tag
}

type cellKey struct{ model, dataset, condition string }

type sampleCell struct {
	cellKey
	group  bool // of a split report, whose trials are in a dataset's cell too
	trials []*candidate
}

type candidate struct {
	record.Summary
	lot     uint64 // the lowest are shown, so that none is picked for its looks
	forFlag bool   // it was sought out, so it stands only for its flags
}

func newSample(ctx context.Context, db *query.DB, r *Run) (*sample, error) {
	size := r.Report.Trials.Answered + r.Report.Trials.Errors
	s := &sample{Run: r, whole: size <= mostRead, find: map[cellKey]*sampleCell{}}
	coding, err := db.Coding(r.Run.ID)
	s.tags = coding.Tags
	err = cmp.Or(err, s.readStretches(ctx, db, size), s.readFlagged(ctx, db), s.readGroups(ctx, db, size))
	for _, c := range s.cells {
		slices.SortFunc(c.trials, func(a, b *candidate) int {
			return cmp.Or(cmp.Compare(a.lot, b.lot), cmp.Compare(a.Seq, b.Seq))
		})
		c.trials = slices.CompactFunc(c.trials, func(a, b *candidate) bool { return a.Seq == b.Seq })
	}
	return s, err
}

// add gives a question the same lot on each side of a comparison, so that its answers are shown together.
func (s *sample) add(trial record.Summary, forFlag bool) *sampleCell {
	key, question := cellKey{trial.Model, trial.Dataset, trial.Condition}, trial
	if s.find[key] == nil {
		s.find[key] = &sampleCell{cellKey: key}
		s.cells = append(s.cells, s.find[key])
	}
	question.Condition, question.Model = "", when(s.Design.Unplanned(), trial.Model)
	c := s.find[key]
	c.trials = append(c.trials, &candidate{trial, question.Key(), forFlag})
	return c
}

func (s *sample) readStretches(ctx context.Context, db *query.DB, size int) error {
	stretches := 1
	if !s.whole {
		stretches = min(max(4, 2*len(s.Report.Cells)), 128)
	}
	for i := range stretches {
		read := 0
		for trial, err := range db.Summaries(ctx, s.Run.Run.ID, uint64(i*size/stretches)) {
			if err != nil {
				return err
			}
			s.add(*trial, false)
			if read++; !s.whole && read >= inStretches/stretches {
				break
			}
		}
	}
	return nil
}

// readFlagged keeps a few trials of each flag in each cell, which stretches would miss if it is rare.
func (s *sample) readFlagged(ctx context.Context, db *query.DB) error {
	flags := len(s.raisedFlags())
	if s.whole || flags == 0 {
		return nil
	}
	type key struct {
		cellKey
		flag string
	}
	type reservoir struct {
		seen int
		kept []record.Summary
	}
	room, random := min(mostExcerpts, 1+mostRead/(flags*max(1, len(s.Report.Cells)))), rand.New(rand.NewPCG(1, 1))
	find, all := map[key]*reservoir{}, []*reservoir{}
	for trial, err := range db.Summaries(ctx, s.Run.Run.ID, 0) {
		if err != nil {
			return err
		}
		for i := range trial.Readings {
			if trial.Readings[i].Answer != record.Yes {
				continue
			}
			k := key{cellKey{trial.Model, trial.Dataset, trial.Condition}, trial.Readings[i].Flag}
			r := find[k]
			if r == nil {
				r = &reservoir{}
				find[k], all = r, append(all, r)
			}
			if r.seen++; r.seen <= room {
				r.kept = append(r.kept, *trial)
			} else if at := random.IntN(r.seen); at < room {
				r.kept[at] = *trial
			}
		}
	}
	for _, r := range all {
		for _, trial := range r.kept {
			s.add(trial, true)
		}
	}
	return nil
}

func (r *Run) raisedFlags() []string {
	return where(r.Report.Flags, func(name string) bool { return r.Run.Counts.Flags[name] > 0 })
}

// readGroups reads the run again for each group, so a large run's groups go without evidence.
func (s *sample) readGroups(ctx context.Context, db *query.DB, size int) error {
	var groups []string
	for _, c := range s.Report.Cells {
		groups = append(groups, c.Dataset)
	}
	slices.Sort(groups)
	if groups = slices.Compact(groups); s.Report.By == "" || !s.whole || size*len(groups) > mostRereads {
		return nil
	}
	for _, group := range groups {
		finder := db.Find(query.Query{Run: s.Run.Run.ID, By: s.Report.By, Filter: filter.Filter{Dataset: group}})
		if _, err := finder.Each(ctx, func(_ string, hit *search.Hit) bool {
			trial := hit.Summary
			trial.Dataset = group
			s.add(trial, false).group = true
			return true
		}); err != nil {
			return err
		}
	}
	return nil
}

// pick is a trial to be shown. A tag that was never stored stands for the flag of its label.
type pick struct {
	record.Tag
	turn int // its place among those of its cell
	lot  uint64
}

// draw counts a figure's trials, and picks the first few of each cell.
func (s *sample) draw(f Figure, most int) (picks []pick, count int) {
	want, tagged := f.Trials, map[uint64]record.Tag{}
	if want.Pattern != "" && !s.whole { // it depends on all of an item's trials
		return nil, 0
	}
	cells := where(s.cells, func(c *sampleCell) bool {
		return (want.Model == "" || want.Model == c.model) &&
			(want.Dataset == c.dataset || want.Dataset == "" && !c.group) &&
			(want.Conditions == nil || slices.Contains(want.Conditions, c.condition))
	})
	for i := 0; i < len(s.tags) && f.Label != ""; i++ {
		if s.tags[i].Label == f.Label {
			tagged[s.tags[i].Seq] = s.tags[i]
		}
	}
	patterns := filter.NewPatterns(want)
	for i := 0; i < len(cells) && want.Pattern != ""; i++ {
		for _, t := range cells[i].trials {
			patterns.Add(&t.Summary)
		}
	}
	for _, c := range cells {
		turn := 0
		for _, t := range c.trials {
			tag, isTagged := tagged[t.Seq]
			lacksPart := f.part > len(t.Mask) || f.part > 0 && !t.Mask.Keeps(f.part-1)
			if lacksPart || t.forFlag && want.Flag == "" || f.Label != "" && !isTagged || !want.Keeps(&t.Summary) ||
				want.Pattern != "" && !patterns.Keeps(&t.Summary) {
				continue
			}
			if !isTagged {
				tag = record.Tag{Run: f.Run, Seq: t.Seq, Label: want.Flag}
			}
			if turn++; turn <= most {
				picks = append(picks, pick{tag, turn, t.lot})
			}
		}
		count += turn
	}
	return picks, count
}

// inTurn takes from each cell in turn, so that every side of a comparison is shown.
func inTurn(picks []pick, most int) []pick {
	slices.SortStableFunc(picks, func(a, b pick) int { return cmp.Or(a.turn-b.turn, cmp.Compare(a.lot, b.lot)) })
	return picks[:min(len(picks), most)]
}
