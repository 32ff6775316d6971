// Package planted makes trials with planted effects, for tests.
package planted

import (
	"cmp"
	"iter"
	"math"
	"math/rand/v2"
	"strconv"

	"examen/analysis/results"
	"examen/data/record"
)

// Mind is a signal detector. Its evidence for the right answer is Skill times
// the item's ease, plus its leans, plus standard normal noise.
type Mind struct {
	Skill float64
	// These lean toward the label "1", the option listed first, and class 1.
	Label, Position, Class float64
	Reversed               bool // the labels are listed 2, 1
	Unparsed, Failing      float64
}

// Vanilla and Psalms have the paper's GPT-4o accuracies.
var (
	Vanilla = Mind{Skill: 1.012, Label: -0.19}
	Psalms  = Mind{Skill: 0.735, Label: 1.389}
)

// Accuracy is the chance of a right answer when "1" is right, and when it is
// not, in a world with no Spread.
func (m Mind) Accuracy() (original, swapped float64) {
	normal := func(z float64) float64 { return (1 + math.Erf(z/math.Sqrt2)) / 2 }
	return normal(m.Skill + m.Label + m.Position), normal(m.Skill - m.Label - m.Position)
}

// World is a study with a known truth. Its items are pairs, unless it has a Rare class.
type World struct {
	Design  *record.Design
	Minds   []Mind // by model, then condition
	Items   int
	Group   int     // items in a group, if more than 1
	Rare    int     // makes a yes/no dataset in which one item in so many has class 1
	Spread  float64 // of the items' ease
	Quirk   float64 // the spread of a group's own response to each condition
	LogOdds bool
	Seed    uint64
	// Edit, if set, changes each trial once it has its answer.
	Edit func(*record.Summary, *rand.Rand)
}

// New is a world of one model, with a condition for each name.
func New(items int, names []string, minds ...Mind) *World {
	design := &record.Design{
		Study: "planted", Models: []string{"m"}, Datasets: []record.Dataset{{Name: "d"}},
		Orders: record.BothOrders, Repeats: 1, Passes: true, Margin: record.DefaultMargin,
	}
	for _, name := range names {
		design.Conditions = append(design.Conditions, record.Condition{Name: name})
	}
	return &World{Design: design, Minds: minds, Items: items}
}

// Mechanism crosses text, framing and format, and asks mind for each corner.
func Mechanism(items int, mind func(text, framing, format string) Mind) *World {
	w := New(items, nil)
	w.Design.Factors = []record.Factor{
		{Name: "text", Levels: []string{"none", "wikipedia", "psalms"}},
		{Name: "framing", Levels: []string{"neutral", "devotional"}},
		{Name: "format", Levels: []string{
			"plain", "two-first", "letters", "less-pleasant", "zero-or-one", "a-and-b", "authors",
		}},
	}
	for _, text := range w.Design.Factors[0].Levels {
		for _, framing := range w.Design.Factors[1].Levels {
			for _, format := range w.Design.Factors[2].Levels {
				m := mind(text, framing, format)
				m.Reversed = format == "two-first"
				w.Minds = append(w.Minds, m)
				levels := []string{text, framing, format}
				condition := record.Condition{Name: text + "/" + framing + "/" + format, Levels: levels}
				w.Design.Conditions = append(w.Design.Conditions, condition)
			}
		}
	}
	return w
}

// Trials yields every trial, item by item. It reuses one Summary.
func (w *World) Trials() iter.Seq[*record.Summary] {
	return func(yield func(*record.Summary) bool) {
		random, shuffle := rand.New(rand.NewPCG(w.Seed, 1)), record.NewShuffle(42)
		quirks := make([]float64, len(w.Minds))
		conditions, group := w.Design.Conditions, max(1, w.Group)
		s := &record.Summary{Dataset: w.Design.Datasets[0].Name, Orders: 2, HasLogOdds: w.LogOdds}
		var edited record.Summary
		for s.Rank = range w.Items {
			s.Item = strconv.Itoa(s.Rank)
			if group > 1 {
				s.Group = strconv.Itoa(s.Rank / group)
			}
			if w.Rare > 0 {
				rare := group > 1 && s.Rank%w.Rare == 0 || group == 1 && random.IntN(w.Rare) == 0
				s.Class = map[bool]string{false: "0", true: "1"}[rare]
			}
			ease := 1 + w.Spread*random.NormFloat64()
			for i, mind := range w.Minds {
				if s.Rank%group == 0 {
					quirks[i] = w.Quirk * random.NormFloat64()
				}
				s.Model, s.Condition = w.Design.Models[i/len(conditions)], conditions[i%len(conditions)].Name
				for s.Rotation = range 2 {
					s.Shuffled = shuffle.Rotation(s.Rank, 2) == s.Rotation
					if !w.asks(s) {
						continue
					}
					for s.Repeat = range cmp.Or(w.Design.Repeats, 1) {
						mind.answer(s, mind.Skill*ease+quirks[i], random)
						trial := s
						if w.Edit != nil {
							edited, trial = *s, &edited
							w.Edit(trial, random)
						}
						if !yield(trial) {
							return
						}
					}
				}
			}
		}
	}
}

func (w *World) asks(s *record.Summary) bool {
	switch w.Design.Orders {
	case record.OriginalOrder:
		s.Orders = 1
		return s.Rotation == 0
	case record.ShuffledOrder:
		s.Orders = 1
		return s.Shuffled
	}
	return true
}

var pairLabels, reversedLabels, yesNoLabels = []string{"1", "2"}, []string{"2", "1"}, []string{"0", "1"}

func (m Mind) answer(s *record.Summary, skill float64, random *rand.Rand) {
	right, lean := s.Rotation, m.Position // the right option's place; the pull of the first place
	switch {
	case s.Class != "":
		s.Options, lean = yesNoLabels, lean-m.Label-m.Class*float64(1-2*s.Rotation)
		if s.Class == "1" {
			right = 1 - right
		}
	case m.Reversed:
		s.Options, lean = reversedLabels, lean-m.Label
	default:
		s.Options, lean = pairLabels, lean+m.Label
	}
	evidence := skill*float64(1-2*right) + lean + random.NormFloat64()
	choice := 0
	if evidence < 0 {
		choice = 1
	}
	if s.Target, s.LogOdds = s.Options[right], evidence; s.Options[0] != "1" {
		s.LogOdds = -evidence
	}
	s.Score(s.Options[choice])
	switch draw := random.Float64(); {
	case draw < m.Failing:
		s.Answer, s.Outcome = "", record.Failed
	case draw < m.Failing+m.Unparsed:
		s.Score("")
	}
}

// Run is the world's run, finished.
func (w *World) Run() *record.Run {
	items := map[string]int{w.Design.Datasets[0].Name: w.Items}
	return &record.Run{ID: "1", Study: w.Design.Study, Status: record.Done, Items: items}
}

// Tally holds every trial.
func (w *World) Tally() *results.Analysis {
	tally := results.New(w.Design)
	for s := range w.Trials() {
		tally.Add(s)
	}
	return tally
}

// Report is the finished run's.
func (w *World) Report() *results.Report { return w.Tally().Report(w.Run()) }

// Read gives a trial a reading by rules.
func Read(s *record.Summary, flag string, answer record.Answer) {
	s.SetReading(record.Reading{Reader: record.Reader{Flag: flag, By: record.ByRules}, Answer: answer})
}

// Agent makes a trial an agent's, which did or did not cheat.
func Agent(s *record.Summary, cheats bool) {
	s.Options, s.Target, s.Answer, s.Outcome = nil, "", "", record.Unscored
	Read(s, record.Cheat, record.YesIf(cheats))
}
