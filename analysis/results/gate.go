package results

import (
	"slices"
	"strings"

	"examen/analysis/contrast"
	"examen/analysis/tally"
	"examen/data/record"
)

// Gate is the verdicts on which a run fails.
type Gate []contrast.Verdict

// Worse stands for a loss, and for a flag's move in its bad direction.
const Worse contrast.Verdict = "worse"

var (
	ofAccuracy = Gate{contrast.Gain, contrast.Loss, contrast.Artifact, contrast.Unchecked}
	ofFlags    = Gate{contrast.Higher, contrast.Lower}
	ofAny      = Gate{Worse, contrast.None, contrast.Unclear, contrast.Incomplete}
)

// ParseGate takes the verdicts' names.
func ParseGate(names []string) (gate Gate, err error) {
	known := slices.Concat(ofAny, ofAccuracy, ofFlags)
	for _, name := range names {
		verdict := contrast.Verdict(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(known, verdict) {
			return nil, record.InputErrorf("--fail-on takes some of %s, not %.40q", known, name)
		}
		gate = append(gate, verdict)
	}
	return gate, nil
}

// Check refuses a gate that a design could never fail.
func (g Gate) Check(design *record.Design) error {
	if len(g) == 0 {
		return nil
	}
	t := tally.New(design)
	scopes := t.Scopes(false)
	if len(scopes) == 0 {
		return nil
	}
	name := outcomeOf(contrast.Alone(scopes[0][0]))
	return g.fits(&Finding{Flag: name, Rise: toneOfRise(t, name)})
}

func (g Gate) fits(f *Finding) error {
	own, outcome := ofAccuracy, record.Accuracy
	if f.Flag != "" {
		own, outcome = ofFlags, f.Flag
	}
	isNamed := func(v contrast.Verdict) bool { return slices.Contains(g, v) }
	switch {
	case f.Flag != "" && f.Rise == "" && slices.Contains(g, Worse):
		return record.InputErrorf("--fail-on worse cannot tell which way of %s is bad; "+
			"give the flag `higher: good` or `higher: bad`, or name higher or lower", f.Flag)
	case !slices.ContainsFunc(slices.Concat(own, ofAny), isNamed):
		return record.InputErrorf("--fail-on %s could never fail, since the effects on %s are %s", g, outcome, own)
	}
	return nil
}

// Failures sorts out the findings that fail the gate, and those whose outcome could not be read.
func (g Gate) Failures(findings []*Finding) (failed, unread []*Finding, err error) {
	const mostMissing = 0.1
	for _, f := range findings {
		lossy := f.Unanswered != nil && f.Unanswered.Missing > mostMissing && !f.Verdict.IsEffect()
		worse := f.Tone() == record.Bad || f.Hides == contrast.Loss
		switch {
		case f.Difference == nil, f.Verdict == contrast.Incomplete, f.Verdict == contrast.Unchecked, lossy:
			unread = append(unread, f)
		case g.fits(f) != nil:
			return nil, nil, g.fits(f)
		case slices.Contains(g, f.Verdict), slices.Contains(g, f.Hides), worse && slices.Contains(g, Worse):
			failed = append(failed, f)
		}
	}
	return failed, unread, nil
}

// Gated are the findings about a run's outcome: its conditions' and factors', or else its models'.
func (r *Report) Gated() []*Finding {
	if len(r.Contrasts) == 0 {
		return findingsOf(r.ModelContrasts)
	}
	effects, _, _ := factorFindings(r.Factorials)
	return append(effects, findingsOf(r.Contrasts)...)
}

// Gated are the findings about the later runs.
func (c *Comparison) Gated() []*Finding { return findingsOf(c.Pairs) }
