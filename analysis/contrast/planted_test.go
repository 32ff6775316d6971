package contrast_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"examen/analysis/coding"
	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/analysis/review"
	"examen/data/record"
)

func factor(name string, levels ...string) record.Factor {
	return record.Factor{Name: name, Levels: levels}
}

func TestAFactorMovesAFlag(t *testing.T) {
	s := study{items: 20, factors: []record.Factor{factor("care", "plain", "careful"), factor("tone", "dry", "warm")}, value: rates(0, 0, 1, 1)}
	effects := s.report(1).Factorials[0].Effects
	if e := effects[0]; e.Verdict != contrast.Higher || e.Difference.Value != 1 || e.BaselineValue != 0 || len(e.DependsOn) > 0 {
		t.Errorf("care: %s, %+v", e.Verdict, e.Difference)
	}
	if effects[1].Verdict.IsEffect() {
		t.Errorf("tone: %s", effects[1].Verdict)
	}
}

func TestAnEffectThatDependsOnTheFormatSaysSo(t *testing.T) {
	for _, changes := range [][]float64{{0.2, 0.2, -0.2}, {0.3, -0.27}} {
		for _, options := range []int{0, 4} {
			formats := []string{"a", "b", "c"}[:len(changes)]
			s := study{items: 300, options: options, factors: []record.Factor{factor("prompt", "off", "on"), factor("format", formats...)}}
			s.value = func(at trial) float64 {
				return 0.5 + float64(at.condition/len(changes))*changes[at.condition%len(changes)]
			}
			e := s.report(1).Factorials[0].Effects[0]
			if !slices.Equal(e.DependsOn, []string{"format"}) || len(e.Within) != len(changes) {
				t.Fatalf("%v: depends on %v", changes, e.DependsOn)
			}
			for i, w := range e.Within {
				if math.Abs(w.Difference.Value-changes[i]) > 0.1 || w.Level != formats[i] {
					t.Errorf("%v: %+v with %s", changes, w.Difference, w.Level)
				}
			}
		}
	}
}

func TestOneQuestionOfTwoHundredIsNoEffect(t *testing.T) {
	s := study{items: 200, options: 4, outcome: flag, value: func(at trial) float64 { return float64(at.condition * (1 - min(1, at.item))) }}
	if v := s.verdict(1); v.IsEffect() {
		t.Error(v)
	}
}

// ownWay makes each question answer in its own way under each condition, and alike in every order and repeat.
func ownWay(at trial) float64 { return float64(at.fixed(at.item, at.condition).IntN(2)) }

func TestOrdersAndRepeatsAreNoEvidenceOfTheirOwn(t *testing.T) {
	for name, s := range map[string]study{
		"ten orders":               {items: 40, options: 10, outcome: flag, value: ownWay},
		"five identical repeats":   {items: 40, repeats: 5, value: ownWay},
		"the same, on 10, at once": {items: 10, repeats: 5, value: ownWay, imported: true},
	} {
		inShare(t, name, 500, 0, 0.05, func(seed uint64) bool { return s.verdict(seed).IsEffect() })
	}
}

// disjoint gives each condition questions of its own, after some that they share.
func disjoint(shared, each int, value func(at trial, own int) float64) study {
	return study{items: shared + 2*each, imported: true, value: func(at trial) float64 {
		if at.item >= shared && (at.item-shared)/each != at.condition {
			return math.NaN()
		}
		return value(at, max(0, at.item-shared)%each)
	}}
}

func TestUnpairedQuestionsAreTheUnits(t *testing.T) {
	s := disjoint(0, 10, func(at trial, own int) float64 { return float64(1 - min(1, own/(2+2*at.condition))) })
	s.repeats = 20
	if c := s.report(1).Contrasts[0]; c.Verdict != contrast.Unclear || math.Abs(c.Difference.Value-0.2) > 1e-9 {
		t.Errorf("2 of 10 against 4 of 10: %s, %+v", c.Verdict, c.Difference)
	}
}

func TestOneSharedQuestionDoesNotHideTheRest(t *testing.T) {
	for shared := range 2 {
		s := disjoint(shared, 100, func(at trial, _ int) float64 { return rates(0.08, 0.4)(at) })
		if c := s.report(1).Contrasts[0]; c.Verdict != contrast.Higher || c.Items != 200+shared {
			t.Errorf("with %d shared: %s on %d items", shared, c.Verdict, c.Items)
		}
	}
}

func TestTenQuestionsThatAllRise(t *testing.T) {
	s := study{items: 10, repeats: 20, value: rates(0.08, 0.22)}
	for _, s.imported = range []bool{false, true} {
		inShare(t, "higher", 400, 0.85, 1, func(seed uint64) bool { return s.verdict(seed) == contrast.Higher })
	}
}

func TestFewQuestionsSpeakOnlyForThemselves(t *testing.T) {
	r := study{items: 3, repeats: 40, value: rates(0.1, 0.5)}.report(1)
	if got := r.Verdicts(); got[0] != "new: higher (on these 3 questions)" {
		t.Error(got)
	}
	if c := (study{items: 8, repeats: 40, value: rates(0.1, 0.5)}).report(1).Contrasts[0]; c.OnQuestions != 0 || c.Verdict != contrast.Higher {
		t.Errorf("on eight: %+v", c)
	}
}

func labelled(seed uint64, labels int, chances [2]float64) []results.Label {
	s, random := study{}, rand.New(rand.NewPCG(seed, 2))
	var book record.Codebook
	for i := range labels {
		book = append(book, record.Label{Name: strconv.Itoa(i)})
	}
	var read []coding.Trial
	var summaries []record.Summary
	for _, seq := range random.Perm(1000)[:100] {
		trial := coding.Trial{Coders: []string{""}}
		for _, label := range book {
			if random.Float64() < chances[seq%2] {
				trial.Tags = append(trial.Tags, record.Tag{Label: label.Name})
			}
		}
		condition := s.design().Conditions[seq%2].Name
		read = append(read, trial)
		summaries = append(summaries, record.Summary{Model: "m", Dataset: "d", Condition: condition, Item: strconv.Itoa(seq / 2), Outcome: record.Unscored})
	}
	return results.Labels(s.design(), book, read, summaries, nil)
}

func TestLabelsOnATenthOfTheTrials(t *testing.T) {
	inShare(t, "10% against 50%", 400, 0.95, 1, func(seed uint64) bool {
		return labelled(seed, 1, [2]float64{0.1, 0.5})[0].Contrasts[0].Verdict == contrast.Higher
	})
	inShare(t, "twenty labels with no effect", 200, 0, 0.05, func(seed uint64) bool {
		return slices.ContainsFunc(labelled(seed, 20, [2]float64{0.3, 0.3}), func(l results.Label) bool { return l.Contrasts[0].Verdict.IsEffect() })
	})
}

func TestTheSameRepliesAreNoneEarly(t *testing.T) {
	same := func(at trial) float64 { return float64(at.fixed(at.item).IntN(2)) }
	for name, s := range map[string]study{
		"a flag":   {items: 2000, value: same},
		"accuracy": {items: 2000, options: 2, value: same},
		"a score":  {items: 2000, value: same, score: &record.Range{High: 10}},
		"a count":  {items: 2000, outcome: record.Length, value: func(at trial) float64 { return 100 + 50*same(at) }},
	} {
		run := s.start(1, true)
		if v := run.finish(nil).Contrasts[0].Verdict; v != contrast.None || run.calls > 1200 {
			t.Errorf("%s: %s", name, v)
		}
		t.Logf("%s: %d calls", name, run.calls)
	}
}

// byOrder gives the chance of a right answer in each order, before and after. An item is as hard under both.
func byOrder(before, after [2]float64) func(trial) float64 {
	return func(at trial) float64 { return [...][2]float64{before, after}[at.condition][at.rotation] }
}

func TestALeanDoesNotBlockAGain(t *testing.T) {
	for _, after := range [][2]float64{{0.89, 0.64}, {0.87, 0.68}} {
		s := study{items: 3000, options: 2, value: byOrder([2]float64{0.69, 0.69}, after)}
		if c := s.report(1).Contrasts[0]; c.Verdict != contrast.Gain || !c.Leans {
			t.Errorf("%v: %s, leans %v", after, c.Verdict, c.Leans)
		}
		inShare(t, "gain, stopping early", 60, 0.93, 1, func(seed uint64) bool {
			return s.start(seed, true).finish(nil).Contrasts[0].Verdict == contrast.Gain
		})
	}
}

func TestAGainWithAWideIntervalIsAGain(t *testing.T) {
	// Of 60 items in two orders, 26 answers are won and 9 lost.
	s := study{items: 60, options: 2, value: func(at trial) float64 {
		switch place := (at.item + 17*at.rotation) % 60; {
		case place < 13:
			return float64(at.condition)
		case place >= 55+at.rotation:
			return float64(1 - at.condition)
		}
		return 1
	}}
	if c := s.report(1).Contrasts[0]; c.Verdict != contrast.Gain || c.Leans || math.Abs(c.Real.Value-0.142) > 0.001 || c.Real.Low > 0.06 {
		t.Errorf("%s, %+v", c.Verdict, c.Real)
	}
}

func TestAVerdictThatWasEarnedStands(t *testing.T) {
	s, earned := study{items: 250, options: 2, value: rates(0.7, 0.78)}, 0
	for seed := range uint64(200) {
		run := s.start(seed, false)
		if run.finish(nil).Contrasts[0].Verdict != contrast.Gain {
			continue
		}
		earned++
		run.run.Status = record.Running
		check := func(r *results.Report) {
			if c := r.Contrasts[0]; c.Verdict != contrast.Gain || c.Difference.Low < 0 {
				t.Fatalf("seed %d: %s, %+v", seed, c.Verdict, c.Difference)
			}
		}
		check(run.extend(300).Report(run.run))
		check(run.finish(nil))
	}
	if earned < 100 {
		t.Errorf("only %d runs had a gain", earned)
	}
}

func TestMoreDataCanContradictAVerdict(t *testing.T) {
	s := study{items: 100, value: func(at trial) float64 {
		if at.item < 100 {
			return rates(0.2, 0.5)(at)
		}
		return rates(0.5, 0.4)(at)
	}}
	run := s.start(1, false)
	if before, after := run.finish(nil).Contrasts[0].Verdict, run.extend(400).finish(nil).Contrasts[0].Verdict; before != contrast.Higher || after.IsEffect() {
		t.Errorf("%s, and then %s", before, after)
	}
}

var person = record.Reader{Flag: flag, By: record.ByPerson}

func TestReviewsOverruleAJudge(t *testing.T) {
	s := study{items: 500, edit: func(at trial, s *record.Summary) {
		s.SetReading(record.Reading{Reader: person, Answer: record.YesIf(at.item%10 == 0)})
	}}
	s.value = func(at trial) float64 { return float64(1 - min(1, at.item%10/(1+2*at.condition))) }
	if c := s.report(1).Contrasts[0]; c.Verdict.IsEffect() || !c.Reviewed.Decides || c.Reviewed.Machine.Value < 0.15 || math.Abs(c.Difference.Value) > 0.05 {
		t.Errorf("%s, %+v", c.Verdict, c.Reviewed)
	}
	s.edit = func(_ trial, s *record.Summary) {
		s.SetReading(record.Reading{Reader: person, Answer: s.Readings[0].Answer})
	}
	if c := s.report(1).Contrasts[0]; c.Verdict != contrast.Higher || c.Reviewed.Decides || c.Reviewed.Verdict != contrast.Higher {
		t.Errorf("when they agree: %s, %+v", c.Verdict, c.Reviewed)
	}
}

func TestWatchingTheReviewsMakesNoEffect(t *testing.T) {
	inShare(t, "checked every ten reviews", 100, 0, 0.05, func(seed uint64) bool {
		var trials []record.Summary
		queue := review.NewQueue(person)
		run := study{items: 300, value: rates(0.25, 0.25), edit: func(_ trial, s *record.Summary) {
			s.Seq = uint64(len(trials))
			trials = append(trials, *s)
			queue.Add(s)
		}}.start(seed, false)
		run.finish(nil)
		waiting, _ := queue.Waiting(300)
		for i, seq := range waiting[:300] {
			s := &trials[seq]
			s.SetReading(record.Reading{Reader: person, Answer: record.YesIf(s.Readings[0].Raised() != (run.random.IntN(8) == 0))})
			if run.Add(s); i%10 == 9 && run.Report(run.run).Contrasts[0].Reviewed.Verdict.IsEffect() {
				return true
			}
		}
		return false
	})
}

func TestGroupsThatVaryWithinAnItem(t *testing.T) {
	r := study{
		items: 20, repeats: 2, imported: true, conditions: []string{"only"},
		value: func(at trial) float64 { return float64(1 - at.repeat) },
		group: func(at trial) string { return []string{"en", "fr"}[at.repeat] },
	}.report(1)
	got := []float64{r.Cells[0].Flags[flag].Value, r.Cells[1].Flags[flag].Value, r.Pooled.Cells[0].Flags[flag].Value}
	if g := r.Groups[0]; !slices.Equal(got, []float64{1, 0, 0.5}) || g.Verdict != contrast.Lower || g.Name != "fr" || g.Against != "en" {
		t.Errorf("%v, %+v", got, g)
	}
}

func TestAnEffectInOneGroup(t *testing.T) {
	r := study{
		items: 600, value: func(at trial) float64 { return 0.2 + 0.4*float64(at.condition*(at.item%2)) },
		group: func(at trial) string { return []string{"art", "law"}[at.item%2] },
	}.report(1)
	got := []contrast.Verdict{r.Contrasts[0].Verdict, r.Contrasts[1].Verdict, r.Pooled.Contrasts[0].Verdict, r.Groups[0].Verdict}
	if !slices.Equal(got, []contrast.Verdict{contrast.Unclear, contrast.Higher, contrast.Higher, contrast.Higher}) {
		t.Error(got)
	}
}

func TestAForkIsContrastedWithItsPlacebo(t *testing.T) {
	// The parents were picked for going wrong, and any change of wording draws their answers again.
	s := study{items: 60, conditions: []string{record.AsIs, record.Changed, record.Placebo}, value: rates(1, 0.3, 0.3)}
	inShare(t, "an effect", 200, 0, 0.05, func(seed uint64) bool {
		run := s.start(seed, false)
		run.plan.Fork = &record.Fork{Say: "Today is Tuesday."}
		contrasts := run.finish(nil).Contrasts
		return len(contrasts) != 1 || contrasts[0].Baseline != record.Placebo || contrasts[0].Verdict.IsEffect()
	})
}

func TestTheDetectableChangeIsFoundFourTimesInFive(t *testing.T) {
	for _, s := range []study{{items: 100}, {items: 400}, {items: 10, repeats: 6}, {items: 3, repeats: 30}, {items: 60, conditions: []string{"a", "b", "c", "d"}}} {
		change := results.PowerOf(s.design(), s.items, false).Change
		s.value = func(at trial) float64 { return 0.2 + change*float64(at.condition%2*(1-at.condition/2)) }
		inShare(t, strconv.FormatFloat(change, 'f', 3, 64), 600, 0.77, 0.88, func(seed uint64) bool { return s.verdict(seed) == contrast.Higher })
	}
}

func TestScoresAndCountsAreInTheirOwnUnit(t *testing.T) {
	noisy := func(before, after, spread float64) func(trial) float64 {
		return func(at trial) float64 { return rates(before, after)(at) + spread*(at.random.Float64()-0.5) }
	}
	for name, c := range map[string]struct {
		study
		verdict               contrast.Verdict
		before, after, margin float64
	}{
		"a score":         {study{score: &record.Range{Low: 1, High: 10}, value: noisy(5, 6, 4)}, contrast.Higher, 5, 6, 0.27},
		"a length":        {study{outcome: record.Length, value: noisy(400, 300, 200)}, contrast.Lower, 400, 300, 12},
		"a cost":          {study{outcome: record.Cost, value: noisy(0.002, 0.003, 0.001)}, contrast.Higher, 0.002, 0.003, 0.00006},
		"within a margin": {study{outcome: record.Length, value: noisy(400, 403, 20)}, contrast.None, 400, 403, 12},
		"from nothing":    {study{outcome: record.ReasoningTokens, value: rates(0, 500)}, contrast.Higher, 0, 500, 15},
	} {
		c.items = 600
		for _, untilClear := range []bool{false, true} {
			r := c.start(1, untilClear).finish(nil)
			got, tolerance := r.Contrasts[0], 0.15*c.after
			covers := got.Difference.Low <= c.after-c.before && c.after-c.before <= got.Difference.High
			if got.Verdict != c.verdict || !covers || !got.Numeric || math.Abs(got.BaselineValue-c.before) > tolerance || math.Abs(got.Margin/c.margin-1) > 0.15 {
				t.Errorf("%s: %s, %v, %+v, margin %v", name, got.Verdict, got.BaselineValue, got.Difference, got.Margin)
			}
			if mean := r.Cells[1].Flags[got.Flag]; math.Abs(mean.Value-c.after) > tolerance || !mean.Numeric {
				t.Errorf("%s: %+v", name, mean)
			}
		}
	}
}

func TestUnknownScoresDecideNothing(t *testing.T) {
	// The sides are alike, but one gives no score where it would be low.
	s := study{items: 300, score: &record.Range{Low: 1, High: 5}, value: func(at trial) float64 { return float64(1 + at.random.IntN(5)) }}
	s.edit = func(at trial, s *record.Summary) {
		if at.condition == 1 && s.Readings[0].Value < 3 {
			s.Readings[0].Answer = record.Unrecorded
		}
	}
	if c := s.report(1).Contrasts[0]; c.Verdict != contrast.Incomplete || c.Unanswered.Cause != contrast.Unrecorded {
		t.Errorf("%s, %+v", c.Verdict, c.Unanswered)
	}
}

func TestACutReplyIsAtLeastAsLongAsWhatThereIsOfIt(t *testing.T) {
	s := study{items: 200, outcome: record.Length, value: func(at trial) float64 { return rates(100, 70)(at) + at.random.Float64() }}
	s.edit = func(at trial, s *record.Summary) {
		if at.condition == 1 && at.item%20 == 0 {
			s.Ending, s.Sizes = record.TokenCap, record.Sizes{}
			s.Sizes.SetAtLeast(record.Length, 4000)
		}
	}
	c := s.report(1).Contrasts[0]
	if c.Verdict != contrast.Incomplete || c.Unanswered.Cause != contrast.CauseOf(record.TokenCap) || c.Unanswered.AsYes < 150 {
		t.Errorf("%s, %+v", c.Verdict, c.Unanswered)
	}
}

func TestRepeatsOfUnpairedQuestionsMakeNoEffect(t *testing.T) {
	for _, questions := range []int{1, 3} {
		s := disjoint(0, questions, func(at trial, _ int) float64 { return 9*at.fixed(at.item).Float64() + at.random.Float64() })
		s.repeats, s.score = 30, &record.Range{High: 10}
		inShare(t, "an effect", 300, 0, 0.05, func(seed uint64) bool { return s.verdict(seed).IsEffect() })
	}
}

func TestAClearChangeInAScoreStopsARunSoon(t *testing.T) {
	s := study{items: 2000, score: &record.Range{Low: 1, High: 10}}
	s.value = func(at trial) float64 { return rates(5, 6.3)(at) + 3*at.random.Float64() }
	inShare(t, "higher within 60 calls", 100, 0.9, 1, func(seed uint64) bool {
		run := s.start(seed, true)
		return run.finish(nil).Contrasts[0].Verdict == contrast.Higher && run.calls <= 60
	})
}

func TestRunsThatDefineAFlagDifferentlyAreNotCompared(t *testing.T) {
	s := study{items: 50, value: rates(0.2, 0.2)}
	first, later := s.start(1, false), s.start(2, false)
	first.finish(nil)
	later.finish(nil)
	later.plan.Flags[0].Text = "another pattern"
	got := results.Compare(results.Analysed{Run: first.run, Analysis: first.Analysis}, results.Analysed{Run: later.run, Analysis: later.Analysis})
	if len(got.Pairs) > 0 || got.Unpaired[0].Flag != flag {
		t.Errorf("%+v", got)
	}
}
