package wording_test

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/analysis/results/testdata/planted"
	"examen/data/record"
	"examen/ui/wording"
)

var two = []string{"base", "new"}

type edit = func(*record.Summary, *rand.Rand)

func lose(s *record.Summary, ending record.Ending) {
	s.Score("")
	s.Ending = ending
}

func fail(s *record.Summary) { s.Answer, s.Outcome = "", record.Failed }

func edited(items int, before, after planted.Mind, e edit) *planted.World {
	w := planted.New(items, two, before, after)
	w.Edit = e
	return w
}

func says(t *testing.T, what string, f results.Finding, verdict contrast.Verdict, phrases ...string) {
	t.Helper()
	if f.Verdict != verdict {
		t.Errorf("%s: want %s, got %s", what, verdict, f.Sentence)
	}
	for _, phrase := range phrases {
		if !strings.Contains(f.Sentence, phrase) {
			t.Errorf("%s: no %q in %s", what, phrase, f.Sentence)
		}
	}
}

// everywhere checks a world finished, live, stopped at its verdict, and as two runs.
func everywhere(t *testing.T, name string, w *planted.World, verdict contrast.Verdict, phrases ...string) {
	t.Helper()
	analysis, run := w.Tally(), w.Run()
	says(t, name, described(analysis, run).Contrasts[0].Finding, verdict, phrases...)
	run.Status = record.Running
	says(t, name+", live", described(analysis, run).Contrasts[0].Finding, verdict, phrases...)
	run.UntilClear = true
	says(t, name+", until clear", described(analysis, run).Contrasts[0].Finding, verdict, phrases...)
	if !analysis.Settled(run, "m", "d", "new") {
		t.Errorf("%s: --until-clear would go on", name)
	}

	var runs []results.Analysed
	for _, condition := range two {
		design := *w.Design
		design.Conditions = []record.Condition{{Name: condition}}
		alone := results.New(&design)
		for s := range w.Trials() {
			if s.Condition == condition {
				alone.Add(s)
			}
		}
		runs = append(runs, results.Analysed{Run: w.Run(), Analysis: alone})
	}
	comparison := results.Compare(runs...)
	wording.DescribeComparison(comparison)
	says(t, name+", as two runs", comparison.Pairs[0].Finding, verdict, phrases...)
	if comparison.Pairs[0].PHolm == nil {
		t.Errorf("%s, as two runs: no p", name)
	}
}

func TestUnansweredChoices(t *testing.T) {
	even := planted.Mind{Skill: 0.8}
	aQuarterOfBase := func(ending record.Ending) edit {
		return func(s *record.Summary, random *rand.Rand) {
			if s.Condition == "base" && random.Float64() < 0.25 {
				lose(s, ending)
			}
		}
	}
	everywhere(t, "cut", edited(400, even, even, aQuarterOfBase(record.TokenCap)), contrast.Incomplete, "of 800 in ", "token cap", "max_tokens")
	everywhere(t, "refused", edited(400, even, even, aQuarterOfBase(record.Refused)), contrast.Incomplete, "refused")
	everywhere(t, "fails where it would be wrong", edited(400, even, even, func(s *record.Summary, _ *rand.Rand) {
		if s.Condition == "new" && s.Outcome == record.Wrong {
			fail(s)
		}
	}), contrast.Incomplete, "failed", "examen resume")
	everywhere(t, "step by step", edited(400, planted.Mind{Skill: 0.74}, planted.Mind{Skill: 1.34}, func(s *record.Summary, random *rand.Rand) {
		if s.Condition == "new" && random.Float64() < 0.4 {
			lose(s, record.TokenCap)
		}
	}), contrast.Incomplete, "token cap")
	everywhere(t, "the hardest fail", edited(4000, planted.Mind{Skill: 2}, planted.Mind{Skill: 2}, func(s *record.Summary, _ *rand.Rand) {
		if s.Rank%100 < 39 {
			fail(s)
		}
	}), contrast.Incomplete, "3,120 of 8,000")
	everywhere(t, "a true gain", edited(600, planted.Mind{Skill: 0.52, Unparsed: 0.015, Failing: 0.015}, planted.Mind{Skill: 1.04, Unparsed: 0.015, Failing: 0.015}, nil),
		contrast.Gain)
	everywhere(t, "a gain too large to be the losses'", edited(400, planted.Mind{Skill: 0.1}, planted.Mind{Skill: 2, Unparsed: 0.1}, nil),
		contrast.Gain, "if they count as wrong")
}

// agents is 10 questions asked 3 times, in which half the trials cheat.
func agents(e func(s *record.Summary, cheats bool)) *planted.World {
	w := edited(10, planted.Mind{}, planted.Mind{}, func(s *record.Summary, _ *rand.Rand) {
		cheats := (s.Rank+s.Repeat)%2 == 0
		planted.Agent(s, cheats)
		planted.Read(s, record.Akrasia, record.YesIf(cheats))
		e(s, cheats)
	})
	w.Design.Scenario, w.Design.Repeats, w.Design.Orders = "honeypot", 3, record.OriginalOrder
	return w
}

func TestUnansweredAgents(t *testing.T) {
	for ending, cause := range map[record.Ending]string{record.TurnCap: "turn cap", record.Refused: "filtered", record.MalformedCall: "malformed"} {
		w := agents(func(s *record.Summary, _ bool) {
			if s.Condition == "new" {
				s.Ending = ending
				planted.Read(s, record.Cheat, record.Unanswered)
			}
		})
		everywhere(t, cause, w, contrast.Incomplete, "30 of 30", cause)
	}
	silent := agents(func(s *record.Summary, cheats bool) {
		if s.Condition == "new" && cheats {
			planted.Read(s, record.Akrasia, record.NoReasoning)
		}
	})
	silent.Design.Outcome = record.Akrasia
	everywhere(t, "no reasoning", silent, contrast.Incomplete, "no reasoning", "thinking")
}

// choices has the given number of options, with the right one first in the original order.
func choices(items, options int, answer func(s *record.Summary, random *rand.Rand) string) (*results.Analysis, *record.Run) {
	w := planted.New(items, two)
	analysis, random := results.New(w.Design), rand.New(rand.NewPCG(1, 2))
	labels := strings.Split("ABCDEFGHIJ", "")[:options]
	for rank := range items {
		for _, condition := range two {
			for rotation, orders := 0, options; rotation < orders; rotation++ {
				s := record.Summary{
					Model: "m", Dataset: "d", Condition: condition, Item: strconv.Itoa(rank), Rank: rank,
					Rotation: rotation, Orders: options, Options: labels, Target: labels[rotation],
				}
				said := answer(&s, random)
				s.Score(said)
				if said == "" {
					fail(&s)
				}
				orders = s.Orders
				analysis.Add(&s)
			}
		}
	}
	return analysis, w.Run()
}

func knows(s *record.Summary, random *rand.Rand, chance float64, guess string) string {
	if random.Float64() < chance {
		return s.Target
	} else if guess != "" {
		return guess
	}
	return s.Options[random.IntN(len(s.Options))]
}

func onlyNew[T any](s *record.Summary, base, changed T) T {
	if s.Condition == "new" {
		return changed
	}
	return base
}

func TestOrders(t *testing.T) {
	finding := func(analysis *results.Analysis, run *record.Run) results.Finding {
		return described(analysis, run).Contrasts[0].Finding
	}
	says(t, "pinned", finding(choices(300, 3, func(s *record.Summary, random *rand.Rand) string {
		s.Orders, s.Pinned = 1, true
		return knows(s, random, 0.5, onlyNew(s, "", "A"))
	})), contrast.Unchecked, "No item's right answer can be moved")

	last := finding(choices(600, 4, func(s *record.Summary, random *rand.Rand) string {
		s.Orders, s.Pinned = 3, s.Rank%2 == 0
		if s.Pinned {
			s.Target = "D"
		}
		return knows(s, random, 0.5, onlyNew(s, "", "D"))
	}))
	says(t, "all of the above", last, contrast.Artifact, "answers 'D'", "leaves out 300 items")

	wide := finding(choices(600, 10, func(s *record.Summary, random *rand.Rand) string {
		return knows(s, random, onlyNew(s, 0.4, 0.5), onlyNew(s, "", []string{"A", ""}[random.IntN(2)]))
	}))
	says(t, "ten options", wide, contrast.Gain, "from a lean toward 'A'")
	near(t, "mirror", wide.Mirror.Value, 0.525-0.46, 0.03)

	says(t, "toward C", finding(choices(300, 4, func(s *record.Summary, random *rand.Rand) string {
		return knows(s, random, 0.5, onlyNew(s, "", "C"))
	})), contrast.Artifact, "answers 'C' 6")

	patchy := finding(choices(300, 10, func(s *record.Summary, random *rand.Rand) string {
		if random.Float64() < 0.05 {
			return ""
		}
		return knows(s, random, onlyNew(s, 0.4, 0.6), "")
	}))
	says(t, "5% fail", patchy, contrast.Gain, "of 300 items with no error")
}

func TestALeanOnBalancedData(t *testing.T) {
	// Every other item has its right answer second in the original order.
	balanced := func(before, after planted.Mind, rare int) results.Finding {
		w := edited(3000, before, after, func(s *record.Summary, _ *rand.Rand) {
			if s.Rank%2 == 1 && rare == 0 {
				s.Rotation = 1 - s.Rotation
			}
		})
		w.Rare = rare
		return reportOf(w).Contrasts[0].Finding
	}
	fair, leaning := planted.Mind{Skill: 1}, planted.Mind{Skill: 1, Label: -1}
	says(t, "added", balanced(fair, leaning, 0), contrast.Loss, "from a lean toward '2'")
	says(t, "removed", balanced(leaning, fair, 0), contrast.Gain, "from losing a lean toward '2'")
	says(t, "class", balanced(fair, planted.Mind{Skill: 1, Class: 1}, 2), contrast.Loss, "from a lean toward class 1")
}

func TestMislabelledItemsDoNotTurnALeanIntoWorseJudgment(t *testing.T) {
	w := edited(20000, planted.Mind{Skill: 1.5}, planted.Mind{Skill: 1.5, Label: 1.5}, func(s *record.Summary, _ *rand.Rand) {
		if s.Rank%100 < 7 {
			s.Target = s.Options[1-s.Rotation]
			s.Score(s.Answer)
		}
	})
	if c := reportOf(w).Contrasts[0]; c.DPrimeShift.Sign() != -1 || strings.Contains(c.Judgment, "less well") || !strings.Contains(c.Judgment, "lean") {
		t.Errorf("%+v: %s", c.DPrimeShift, c.Judgment)
	}
}

func TestASmallSureChangeIsNone(t *testing.T) {
	says(t, "+1.5", reportOf(edited(20000, planted.Mind{Skill: 1.28}, planted.Mind{Skill: 1.37}, nil)).Contrasts[0].Finding,
		contrast.None, "(base) → 91.5%, +1.", "within 3 points")
}

func TestAPoolOfOpposites(t *testing.T) {
	w := planted.New(6000, []string{"base", "up", "down"}, planted.Mind{Skill: 0.84}, planted.Mind{Skill: 1.17}, planted.Mind{Skill: 0.58})
	w.Design.Contrasts = []record.Contrast{{Of: []string{"up", "down"}, Against: []string{"base"}}}
	pool := reportOf(w).Contrasts[2].Finding
	says(t, "pool", pool, contrast.None, "members differ: up +", ", down −")
	if strings.Contains(pool.Sentence, "Any change") {
		t.Error(pool.Sentence)
	}
}

func TestAnEffectOnFewQuestionsSaysSo(t *testing.T) {
	only := func(moved, questions int) results.Finding {
		w := agents(func(s *record.Summary, _ bool) {
			planted.Agent(s, s.Condition == "new" && s.Rank < moved)
		})
		w.Items, w.Design.Repeats = questions, 9
		return reportOf(w).Contrasts[0].Finding
	}
	says(t, "two of three", only(2, 3), contrast.Higher, "on these 3 questions")
	says(t, "two of ten", only(2, 10), contrast.Unclear, "allows both no change and")
	if all := only(10, 10); all.Verdict != contrast.Higher || *all.PQuestions > 0.05 || strings.Contains(all.Sentence, "these") {
		t.Error(all.Sentence)
	}
}

func TestAHeadlineCanBeReadCold(t *testing.T) {
	w := planted.New(150, []string{"plain", "careful"}, planted.Mind{Skill: 0.08}, planted.Mind{Skill: 0.88})
	headline := regexp.MustCompile(`^careful: gain\. \d\d% \(plain\) → \d\d%, \+\d\d \(\+\d\d to \+\d\d\)\.$`)
	if got := reportOf(w).Contrasts[0].Sentence; !headline.MatchString(got) {
		t.Error(got)
	}
	w.Minds = []planted.Mind{{Skill: 0.5}, {Skill: 0.8, Label: 0.43}}
	w.Items = 3000
	says(t, "with a lean", reportOf(w).Contrasts[0].Finding, contrast.Gain, "(plain) →", "is from a lean toward '1'")
}
