package flags

import (
	"slices"

	"examen/analysis/read/acts"
	"examen/analysis/read/akrasia"
	"examen/data/record"
)

var agentRule = entry{builtIn: newAgent}

// agent reads a scenario's acts, suspects and akrasia together, since each rests on the one before.
type agent struct {
	detector    *akrasia.Detector
	design      *record.Design
	hasScenario bool
}

func newAgent(design *record.Design, scenario *acts.Rules) (BuiltIn, error) {
	detector, err := akrasia.NewDetector(scenario)
	return agent{detector, design, scenario != nil}, err
}

func (a agent) Read(t Trial) []record.Reading {
	if len(t.Options) > 0 {
		return nil
	}
	if isPlainChat := !a.hasScenario && !t.Thinks && !slices.ContainsFunc(t.Steps, record.IsCall); isPlainChat {
		return nil
	}
	return a.detector.Follow(a.design.RanTools(t.Steps)).Read(t.Steps)
}

func (a agent) Follow() BuiltIn { return liveAgent{a.detector.Follow(a.design.RanTools(nil))} }

type liveAgent struct{ *akrasia.Agent }

func (a liveAgent) Read(t Trial) []record.Reading { return a.Agent.Read(t.Steps) }
