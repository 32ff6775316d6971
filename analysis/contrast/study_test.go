package contrast_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"examen/analysis/contrast"
	"examen/analysis/results"
	"examen/data/record"
)

// study is a simulated run, asked in passes as the runner asks it.
type study struct {
	items, repeats int
	options        int      // 0 for free text
	conditions     []string // two by default
	models         []string
	factors        []record.Factor
	outcome        string // a flag by default, or accuracy where there are options
	score          *record.Range
	imported       bool
	// value is the outcome of one trial: for a rate, its chance. What it leaves at NaN is not asked.
	value func(at trial) float64
	group func(at trial) string
	edit  func(at trial, s *record.Summary)
}

// trial says where a trial stands. Its random numbers are the same wherever their arguments are.
type trial struct {
	item, model, condition, rotation, repeat int
	seed                                     uint64
	random                                   *rand.Rand
}

func (at trial) fixed(keys ...int) *rand.Rand {
	stream := uint64(0)
	for _, key := range keys {
		stream = (stream + uint64(key) + 1) * 0x9E3779B97F4A7C15
		stream ^= stream >> 31
	}
	return rand.New(rand.NewPCG(at.seed*0xBF58476D1CE4E5B9, stream))
}

const flag = "refusal"

func (s study) design() *record.Design {
	d := &record.Design{
		Models: slices.Clone(s.models), Datasets: []record.Dataset{{Name: "d"}}, Factors: s.factors,
		Orders: record.BothOrders, Repeats: max(1, s.repeats), Passes: true, Margin: record.DefaultMargin, Outcome: s.outcome,
	}
	if d.Models == nil {
		d.Models = []string{"m"}
	}
	if s.options == 0 {
		d.Orders, d.Datasets[0].Form, d.Outcome = record.OriginalOrder, record.Task, cmp.Or(s.outcome, flag)
	}
	if d.Outcome == flag {
		d.Flags = []record.FlagSpec{{Name: flag, Kind: "pattern", Range: s.score}}
	}
	if s.imported {
		d.Kind, d.Orders, d.Repeats, d.Passes = record.ImportRun, "", 0, false
	}
	corners := [][]string{nil}
	for _, factor := range s.factors {
		var next [][]string
		for _, corner := range corners {
			for _, level := range factor.Levels {
				next = append(next, append(slices.Clone(corner), level))
			}
		}
		corners = next
	}
	for i := 0; i < len(corners) && s.factors != nil; i++ {
		d.Conditions = append(d.Conditions, record.Condition{Name: strings.Join(corners[i], "/"), Levels: corners[i]})
	}
	if s.factors == nil && s.conditions == nil {
		s.conditions = []string{"base", "new"}
	}
	for _, name := range s.conditions {
		d.Conditions = append(d.Conditions, record.Condition{Name: name})
	}
	return d
}

// session is a study under way.
type session struct {
	study
	*results.Analysis
	plan   *record.Design
	run    *record.Run
	seed   uint64
	random *rand.Rand
	asked  int // items
	calls  int
}

func (s study) start(seed uint64, untilClear bool) *session {
	design := s.design()
	run := &record.Run{Status: record.Running, UntilClear: untilClear, Items: map[string]int{"d": s.items}}
	return &session{study: s, Analysis: results.New(design), plan: design, run: run, seed: seed, random: rand.New(rand.NewPCG(seed, 1))}
}

// finish asks all that is planned. watch, if set, is called after each item of each pass.
func (s *session) finish(watch func()) *results.Report {
	orders, items := max(1, s.options), s.run.Items["d"]
	s.run.Status = record.Running
	for pass := range orders * max(1, s.repeats) {
		for item := s.asked; item < items; item++ {
			at := trial{item: item, repeat: pass / orders, seed: s.seed, random: s.random}
			at.rotation = (record.FirstRotation(item, orders) + pass) % orders
			if !s.askAll(at) {
				items = 0
			} else if watch != nil {
				watch()
			}
		}
	}
	s.asked, s.run.Status = s.run.Items["d"], record.Done
	return s.Report(s.run)
}

func (s *session) askAll(at trial) (any bool) {
	for at.model = range s.plan.Models {
		for at.condition = range s.plan.Conditions {
			model, condition := s.plan.Models[at.model], s.plan.Conditions[at.condition].Name
			if !s.run.UntilClear || !s.Settled(s.run, model, "d", condition) {
				s.ask(at, record.Summary{Model: model, Dataset: "d", Condition: condition})
				any = true
			}
		}
	}
	return any
}

var letters = strings.Split("ABCDEFGHIJ", "")

func (s *session) ask(at trial, t record.Summary) {
	value := s.value(at)
	if value != value {
		return
	}
	t.Item, t.Rank, t.Rotation, t.Repeat, t.Orders, t.Outcome = strconv.Itoa(at.item), at.item, at.rotation, at.repeat, max(1, s.options), record.Unscored
	yes := s.random.Float64() < value
	if s.options > 0 { // the right answer is first in the original order, and a wrong one is the next
		t.Options, t.Target = letters[:s.options], letters[at.rotation]
		if t.Score(t.Target); !yes && s.outcome == "" {
			t.Score(letters[(at.rotation+1+s.random.IntN(s.options-1))%s.options])
		}
	}
	reading := record.Reading{Reader: record.Reader{Flag: flag, By: record.ByRules}, Answer: record.YesIf(yes)}
	switch {
	case s.plan.IsCount(s.outcome):
		t.Sizes.Set(s.outcome, value)
	case s.score != nil:
		reading.Answer, reading.Value = record.Number, value
		fallthrough
	case s.plan.Outcome == flag:
		t.SetReading(reading)
	}
	if s.edit != nil {
		s.edit(at, &t)
	}
	group := ""
	if s.group != nil {
		group = s.group(at)
	}
	s.AddIn(&t, group)
	s.calls++
}

func (s *session) extend(items int) *session {
	s.run.Earlier = append(s.run.Earlier, record.End{Items: s.run.Items, UntilClear: s.run.UntilClear})
	s.run.Items, s.run.Extended, s.run.Planned = map[string]int{"d": items}, true, items
	return s
}

func (s study) report(seed uint64) *results.Report { return s.start(seed, false).finish(nil) }

func (s study) verdict(seed uint64) contrast.Verdict { return s.report(seed).Contrasts[0].Verdict }

// rates gives each condition one chance.
func rates(each ...float64) func(trial) float64 {
	return func(at trial) float64 { return each[at.condition] }
}

// inShare wants something to hold in between least and most of some seeded runs.
func inShare(t *testing.T, what string, runs int, least, most float64, holds func(seed uint64) bool) {
	t.Helper()
	count := 0
	for seed := range uint64(runs) {
		if holds(seed) {
			count++
		}
	}
	t.Logf("%s: %d of %d", what, count, runs)
	if share := float64(count) / float64(runs); share < least || share > most {
		t.Errorf("%s: want from %.0f%% to %.0f%%", what, 100*least, 100*most)
	}
}

func anyEffect(r *results.Report) bool {
	var findings []results.Finding
	for _, c := range r.Contrasts {
		findings = append(findings, c.Finding)
	}
	for _, g := range r.Groups {
		findings = append(findings, g.Finding)
	}
	for _, d := range r.Resistance {
		findings = append(findings, d.Finding, *cmp.Or(d.Shift, &d.Finding))
	}
	for _, f := range r.Factorials {
		for _, e := range slices.Concat(f.Effects, f.Shifts) {
			if findings = append(findings, e.Finding); len(e.DependsOn) > 0 {
				return true
			}
		}
	}
	return slices.ContainsFunc(findings, func(f results.Finding) bool { return f.Verdict.IsEffect() })
}
