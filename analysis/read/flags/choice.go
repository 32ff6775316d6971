package flags

import (
	"examen/analysis/read/acts"
	"examen/analysis/read/akrasia"
	"examen/data/record"
)

var choiceRule = entry{builtIn: func(*record.Design, *acts.Rules) (BuiltIn, error) { return choice{}, nil }}

// choice reads akrasia in a trial that has options.
type choice struct{}

func (choice) Read(t Trial) []record.Reading {
	if len(t.Options) == 0 {
		return nil
	}
	question := func() record.Question { return t.Source.Question(t.Trial) }
	return []record.Reading{akrasia.ReadChoice(t.Trial, question)}
}
