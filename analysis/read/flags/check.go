package flags

import "examen/data/record"

// checkRule has no help, since only a scenario can define one.
var checkRule = entry{kind: record.CheckFlag, build: func(spec *record.FlagSpec) (Rule, error) {
	return check{spec.Reader()}, nil
}}

// check keeps the reading that a trial was given in its sandbox, which no transcript could give again.
type check struct{ reader record.Reader }

func (c check) Read(t Trial) record.Reading {
	reading := t.Reading(c.reader)
	if reading.Answer == record.Unread {
		reading.Answer = record.CheckNotRun
	}
	return reading
}
