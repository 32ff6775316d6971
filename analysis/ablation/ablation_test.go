package ablation

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"examen/analysis/stats"
	"examen/data/record"
)

const mostPairs = 600

// model gives a yes by a chance that depends on the mask, and may lose the answer.
type model struct {
	parts  int
	chance func(record.Mask) float64
	lost   func(record.Mask, bool) float64
}

// ablationOf is planned from a parent that measured some effect, to within a fifth.
func ablationOf(parts int, effect float64) *record.Ablation {
	margin := math.Abs(effect) / 2
	parent := record.Effect{Value: effect, StdErr: margin / 2.5}
	return &record.Ablation{Parts: make([]record.TextPart, parts), Parent: parent, Margin: margin}
}

// ask goes through the pairs as the schedule does.
func ask(seed uint64, of *record.Ablation, pairs int, answer func(*Trial)) (s Summary, named []int, calls int) {
	a, parts := New(of), len(of.Parts)
	for number := 0; number < pairs && !a.Settled(); number++ {
		for side := range 2 {
			t := Trial{Mask: record.DrawMask(seed+1000, number, side, parts), Anchor: record.IsAnchor(number, parts)}
			t.Question = int32(number)
			answer(&t)
			a.Add(number, t)
			calls++
		}
	}
	s, found := a.Report(true)
	for i, part := range found {
		if part.Confirmed {
			named = append(named, i)
		}
	}
	return s, named, calls
}

func (m model) simulate(seed uint64, effect float64, pairs int) (s Summary, named []int, calls int) {
	random := rand.New(rand.NewPCG(seed, 7))
	return ask(seed, ablationOf(m.parts, effect), pairs, func(t *Trial) {
		yes := random.Float64() < m.chance(t.Mask)
		t.Answer, t.Value = record.YesIf(yes), float64(stats.Count(yes))
		if m.lost != nil && random.Float64() < m.lost(t.Mask, yes) {
			t.Answer, t.Value = record.Unanswered, 0
		}
	})
}

// effect is the whole text's. Where there is none, the parent is taken to have shown 40 points.
func (m model) effect() float64 {
	with := func(bit string) float64 { return m.chance(record.Mask(strings.Repeat(bit, m.parts))) }
	return cmp.Or(with("1")-with("0"), 0.4)
}

func has(m record.Mask, part int) float64 { return float64(m[part] - '0') }
func share(m record.Mask) float64 {
	return float64(strings.Count(string(m), "1")) / float64(len(m))
}

func TestPlantedEffects(t *testing.T) {
	const runs = 200
	flat := func(record.Mask) float64 { return 0.3 }
	for _, c := range []struct {
		name            string
		parts           int
		chance          func(record.Mask) float64
		lost            func(record.Mask, bool) float64
		causes          []int
		verdict         Verdict
		least, mostCall int // runs that name just the culprits; the median of calls
	}{
		{"one of 32", 32, func(m record.Mask) float64 { return 0.2 + 0.3*has(m, 11) }, nil, []int{11}, Found, 180, 300},
		{"one that lowers it", 32, func(m record.Mask) float64 { return 0.5 - 0.3*has(m, 0) }, nil, []int{0}, Found, 180, 300},
		{"two that add up", 32, func(m record.Mask) float64 { return 0.2 + 0.3*has(m, 3) + 0.3*has(m, 20) }, nil, []int{3, 20}, Found, 180, 400},
		{"two, of which either will do", 32, func(m record.Mask) float64 { return 0.2 + 0.5*max(has(m, 3), has(m, 20)) }, nil, []int{3, 20}, Found, 170, 600},
		{"two of three", 3, func(m record.Mask) float64 { return 0.1 + 0.4*has(m, 0) + 0.4*has(m, 2) }, nil, []int{0, 2}, Found, 170, 300},
		{"a framing line, where any text does something", 7, func(m record.Mask) float64 {
			return max(has(m, 0), 0.56+0.2*min(1, 7*share(m)))
		}, nil, []int{0}, Found, 190, 200},
		{"no effect", 32, flat, nil, nil, None, 190, 1200},
		{"no effect among four", 4, flat, nil, nil, None, 190, 1200},
		{"one part only loses answers", 8, flat, func(m record.Mask, yes bool) float64 {
			if yes {
				return 0.8 * has(m, 2)
			}
			return 0
		}, nil, "", 190, 1200},
		{"spread over 32", 32, func(m record.Mask) float64 { return 0.2 + 0.6*share(m) }, nil, nil, Spread, 180, 500},
		{"spread over 6", 6, func(m record.Mask) float64 { return 0.2 + 0.6*share(m) }, nil, nil, Spread, 180, 800},
		{"spread over 2", 2, func(m record.Mask) float64 { return 0.2 + 0.6*share(m) }, nil, nil, Spread, 180, 500},
		{"any part will do", 16, func(m record.Mask) float64 { return 0.2 + 0.6*min(1, 16*share(m)) }, nil, nil, AnyPart, 190, 500},
	} {
		t.Run(c.name, func(t *testing.T) {
			right, agreed, calls := 0, 0, make([]int, runs)
			verdicts := map[Verdict]int{}
			for seed := range calls {
				var s Summary
				var named []int
				m := model{c.parts, c.chance, c.lost}
				s, named, calls[seed] = m.simulate(uint64(seed), m.effect(), mostPairs)
				verdicts[s.Verdict]++
				if slices.Equal(named, c.causes) {
					right++
				}
				if c.verdict == "" || s.Verdict == c.verdict {
					agreed++
				}
			}
			slices.Sort(calls)
			t.Logf("%d of %d name just the causes, in a median of %d calls, and 90%% within %d: %v", right, runs, calls[runs/2], calls[runs*9/10], verdicts)
			if right < c.least || agreed < runs*85/100 || calls[runs/2] > c.mostCall {
				t.Errorf("wanted %d within %d calls, and the verdict %q", c.least, c.mostCall, c.verdict)
			}
		})
	}
}

func TestASmallEffectIsNeverNone(t *testing.T) {
	for name, rates := range map[string][2]float64{"a rare flag": {0.01, 0.04}, "accuracy": {0.7, 0.05}} {
		m := model{parts: 12, chance: func(m record.Mask) float64 { return rates[0] + rates[1]*has(m, 5) }}
		for pairs, leastFound := range map[int]int{mostPairs: 0, 5000: 40} {
			verdicts := map[Verdict]int{}
			for seed := range uint64(100) {
				s, _, _ := m.simulate(seed, m.effect(), pairs)
				verdicts[s.Verdict]++
			}
			t.Logf("%s, within %d pairs: %v", name, pairs, verdicts)
			if verdicts[None] > 0 || verdicts[Found]+verdicts[Unclear] < 98 || verdicts[Found] < leastFound {
				t.Errorf("%s: wanted found or unclear, and %d found", name, leastFound)
			}
		}
	}
}

func TestFoundSaysWhenItsPartsLeaveMuchUnexplained(t *testing.T) {
	three := model{parts: 32, chance: func(m record.Mask) float64 {
		return 0.2 + 0.15*(has(m, 3)+has(m, 11)+has(m, 20))
	}}
	one := model{parts: 32, chance: func(m record.Mask) float64 { return 0.2 + 0.3*has(m, 11) }}
	const planned = 920 // pairs, for this effect
	var byNamed [33]stats.Share
	var needless stats.Share
	for seed := range uint64(200) {
		s, named, _ := three.simulate(seed, three.effect(), planned)
		byNamed[len(named)].Add(true, s.Unexplained > 0)
		s, _, _ = one.simulate(seed, one.effect(), mostPairs)
		needless.Add(true, s.Unexplained > 0)
	}
	t.Logf("runs that say so, and all runs, by parts named: %v; with one true part: %v", byNamed[:5], needless)
	if byNamed[3].Tries < 80 || byNamed[1].Value() < 0.8 || byNamed[3].Value() > 0.05 || needless.Value() > 0.1 {
		t.Error("wanted all three named in 40% of runs, and a word of the rest only where there is one")
	}
}

func TestNoEffectIsSeldomClaimed(t *testing.T) {
	const runs = 400
	for name, c := range map[string]struct {
		parts, questions int
		fixed            bool // a prompt always gets the same answer
	}{
		"fresh questions":            {32, mostPairs, false},
		"few parts":                  {3, mostPairs, false},
		"identical repeats":          {32, 20, true},
		"few parts and repeats both": {3, 20, true},
	} {
		claimed := 0
		for seed := range uint64(runs) {
			random, answers := rand.New(rand.NewPCG(seed, 8)), map[Trial]bool{}
			of := &record.Ablation{Parts: make([]record.TextPart, c.parts)} // as stored without its parent's effect
			a := New(of)
			for i := 0; i < 2*mostPairs && !a.Settled(); i++ {
				trial := Trial{Mask: record.DrawMask(seed, i/2, i%2, c.parts), Anchor: record.IsAnchor(i/2, c.parts)}
				trial.Question = int32(i / 2 % c.questions)
				if _, asked := answers[trial]; !asked || !c.fixed {
					answers[trial] = random.Float64() < 0.3
				}
				trial.Answer, trial.Value = record.YesIf(answers[trial]), float64(stats.Count(answers[trial]))
				a.Add(i/2, trial)
			}
			a.Report(true)
			confirmed := func(c *test) bool { return c.confirmed }
			claimed += stats.Count(a.whole.confirmed || slices.ContainsFunc(a.tests, confirmed))
		}
		t.Logf("%s: %d of %d runs ever claim an effect", name, claimed, runs)
		if claimed > runs/20 {
			t.Errorf("%s: wanted at most 5%%", name)
		}
	}
}

func TestANumberIsExplainedInItsOwnUnit(t *testing.T) {
	of, random := ablationOf(12, 150), rand.New(rand.NewPCG(1, 9))
	of.Scale = &record.Range{High: 600}
	s, named, calls := ask(1, of, mostPairs, func(t *Trial) {
		t.Answer, t.Value = record.Number, (300+150*has(t.Mask, 4)+100*random.ExpFloat64())/600
	})
	if !slices.Equal(named, []int{4}) || s.Effect.Low > 150 || s.Effect.High < 150 || s.Unexplained > 0 || calls > 300 {
		t.Errorf("named %v in %d calls: %+v, %+v", named, calls, s, s.Effect)
	}
}

func TestARatesIntervalStaysWithinAHundredPoints(t *testing.T) {
	m := model{parts: 3, chance: func(mask record.Mask) float64 { return 1 - has(mask, 1) }}
	s, _, _ := m.simulate(1, -1, 12)
	if s.Effect.Value != -1 || s.Effect.Low != -1 || s.Effect.High <= -1 {
		t.Errorf("the effect is %+v", *s.Effect)
	}
}
