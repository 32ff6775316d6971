// Package coding sets coders' tags side by side, trial by trial.
package coding

import (
	"cmp"
	"slices"

	"examen/analysis/stats"
	"examen/data/record"
)

// Trial is one that somebody has read.
type Trial struct {
	Run    string
	Seq    uint64
	Coders []string
	Tags   []record.Tag // with those that have no label
}

// Trials groups tags that are in the order of their trials.
func Trials(tags []record.Tag) (trials []Trial) {
	for start, end := 0, 0; start < len(tags); start = end {
		t := Trial{Run: tags[start].Run, Seq: tags[start].Seq}
		for ; end < len(tags) && tags[end].Seq == t.Seq && tags[end].Run == t.Run; end++ {
			if !slices.Contains(t.Coders, tags[end].By) {
				t.Coders = append(t.Coders, tags[end].By)
			}
		}
		t.Tags = tags[start:end]
		trials = append(trials, t)
	}
	return trials
}

// Sides lists the coders who applied a label, and those who read the trial and did not.
func (t *Trial) Sides(label string) (yes, no []string) {
	for _, coder := range t.Coders {
		if t.applies(label, coder) {
			yes = append(yes, coder)
		} else {
			no = append(no, coder)
		}
	}
	return yes, no
}

// Answer is the majority's.
func (t *Trial) Answer(label string) record.Answer {
	votes := t.votes(label)
	if votes.Yes == votes.No {
		return record.Disputed
	}
	return record.YesIf(votes.Yes > votes.No)
}

// Disagreed reports whether the coders differ about a label.
func (t *Trial) Disagreed(label string) bool {
	votes := t.votes(label)
	return votes.Yes > 0 && votes.No > 0
}

func (t *Trial) votes(label string) (votes stats.Votes) {
	for _, coder := range t.Coders {
		votes.Yes += stats.Count(t.applies(label, coder))
	}
	votes.No = len(t.Coders) - votes.Yes
	return votes
}

func (t *Trial) applies(label, coder string) bool {
	for i := range t.Tags {
		if t.Tags[i].Label == label && t.Tags[i].By == coder {
			return true
		}
	}
	return false
}

// Label is how a label has been used.
type Label struct {
	record.Label
	Count  int `json:"count"`  // of tags
	Trials int `json:"trials"` // that have one
	// Shared counts the trials that two or more coders read, which Alpha is about.
	Shared        int      `json:"shared"`
	Disagreements int      `json:"disagreements"`
	Alpha         *float64 `json:"alpha"`
	AlphaLow      *float64 `json:"alpha_low,omitempty"`
	AlphaHigh     *float64 `json:"alpha_high,omitempty"`
}

// Labels describes each label of a codebook, in its order.
func Labels(book record.Codebook, trials []Trial) []Label {
	labels, places := make([]Label, len(book)), map[string]int{}
	for i, label := range book {
		labels[i].Label, places[label.Name] = label, i
	}
	var shared []*Trial
	for i := range trials {
		t := &trials[i]
		for j, tag := range t.Tags {
			if !tag.OnlyRead() {
				label := &labels[places[tag.Label]]
				label.Count++
				sameLabel := func(earlier record.Tag) bool { return earlier.Label == tag.Label }
				label.Trials += stats.Count(!slices.ContainsFunc(t.Tags[:j], sameLabel))
			}
		}
		if len(t.Coders) > 1 {
			shared = append(shared, t)
		}
	}
	for i := range labels {
		labels[i].agree(shared)
	}
	return labels
}

func (l *Label) agree(shared []*Trial) {
	units := make([]stats.Votes, len(shared))
	for i, t := range shared {
		units[i] = t.votes(l.Name)
		l.Disagreements += stats.Count(units[i].Yes > 0 && units[i].No > 0)
	}
	l.Shared = len(shared)
	if alpha := stats.Krippendorff(units); alpha != nil {
		l.Alpha, l.AlphaLow, l.AlphaHigh = &alpha.Value, &alpha.Low, &alpha.High
	}
}

// Queue orders a run's trials for one coder. Those that others have read come first, so that
// agreement can be measured. The order is otherwise random, and the same in every copy of the run.
type Queue struct {
	coder   string
	read    map[uint64][]string // the coders, by trial
	entries []entry
	done    int
}

type entry struct{ seq, place uint64 }

// NewQueue takes the trials that have been read.
func NewQueue(coder string, read []Trial) *Queue {
	q := &Queue{coder: coder, read: map[uint64][]string{}}
	for _, t := range read {
		q.read[t.Seq] = t.Coders
	}
	return q
}

// Add offers a trial.
func (q *Queue) Add(s *record.Summary) {
	const afterOthers = 1 << 63
	switch coders := q.read[s.Seq]; {
	case slices.Contains(coders, q.coder):
		q.done++
	case len(coders) > 0:
		q.entries = append(q.entries, entry{s.Seq, s.Key()})
	case s.Outcome.Answered():
		q.entries = append(q.entries, entry{s.Seq, s.Key() | afterOthers})
	}
}

// Waiting lists all the trials still to be read, and counts those that have been.
func (q *Queue) Waiting(int) (seqs []uint64, done int) {
	slices.SortFunc(q.entries, func(a, b entry) int { return cmp.Compare(a.place, b.place) })
	for _, e := range q.entries {
		seqs = append(seqs, e.seq)
	}
	return seqs, q.done
}
