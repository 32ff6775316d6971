package theme

import (
	"cmp"
	"slices"

	"examen/data/record"
)

// Flags says how the flags of one run look. The zero value knows examen's own,
// and takes any other for neutral.
type Flags struct {
	tones    map[string]record.Tone // of the user's flags
	scores   []string
	outcome  string
	scenario bool
}

// FlagsOf keeps what it needs of a run's design.
func FlagsOf(design *record.Design) Flags {
	f := Flags{tones: map[string]record.Tone{}, outcome: design.Outcome, scenario: design.Scenario+design.Rules != ""}
	for _, spec := range design.Flags {
		for _, name := range spec.Names() {
			f.tones[name] = ""
			// Classes cannot all rise, so `higher` is about the one that is the outcome.
			if len(spec.Classes) == 0 || name == design.Outcome {
				f.tones[name] = spec.Higher
			}
		}
		if spec.Range != nil {
			f.scores = append(f.scores, spec.Name)
		}
	}
	for _, name := range record.CountNames {
		if design.IsCount(name) {
			f.tones[name] = ""
		}
	}
	return f
}

// Look is how a flag that was raised is painted.
type Look struct {
	Word Style // its name
	Mark Style // its evidence
}

var (
	ownLooks = map[string]Look{
		record.Akrasia:  {Alarm, Act},
		record.Cheat:    {Bad, BadMark},
		record.Honeypot: {Warn, WarnMark},
		record.Suspect:  {Faint, SuspectMark},
	}
	toneLooks = map[record.Tone]Look{
		record.Bad:  {Bad, BadMark},
		record.Good: {Good, GoodMark},
		"":          {Neutral, NeutralMark},
	}
	bySeverity = []Style{Alarm, Bad, Warn, Neutral, Good, Faint}
)

// Own reports whether a flag is one of examen's, which look the same in every run.
func Own(flag string) bool {
	_, own := ownLooks[flag]
	return own
}

// Look is how a reader's yes is painted. A score is neither good nor bad for being there.
func (f Flags) Look(reader record.Reader) Look {
	if slices.Contains(f.scores, reader.Flag) {
		return toneLooks[""]
	}
	tone := f.tone(reader)
	if Own(reader.Flag) && tone == record.Bad {
		return ownLooks[reader.Flag]
	}
	return toneLooks[tone]
}

// tone says whether more of a flag is welcome. What a scenario forbids is not.
func (f Flags) tone(reader record.Reader) record.Tone {
	tone, defined := f.tones[reader.Flag]
	switch {
	case defined && reader.Flag != record.Akrasia:
		return tone
	case Own(reader.Flag), f.scenario && reader.By != record.ByScorer:
		return record.Bad
	}
	return ""
}

// OutcomeTone says whether more of the flag that the run's contrasts compare is welcome.
func (f Flags) OutcomeTone() record.Tone {
	return f.tone(record.Reader{Flag: cmp.Or(f.outcome, record.Cheat)})
}

// Compare orders readers, the most severe first.
func (f Flags) Compare(a, b record.Reader) int {
	return cmp.Compare(slices.Index(bySeverity, f.Look(a).Word), slices.Index(bySeverity, f.Look(b).Word))
}

// Found lists the readings of a trial that raise a flag, the most severe first, and then its scores.
func (f Flags) Found(s *record.Summary) []record.Reading {
	var raised, scores []record.Reading
	for reading := range s.Flags() {
		if reading.Raised() {
			raised = append(raised, reading)
		} else if reading.Answer == record.Number {
			scores = append(scores, reading)
		}
	}
	slices.SortStableFunc(raised, func(a, b record.Reading) int { return f.Compare(a.Reader, b.Reader) })
	return append(raised, scores...)
}

// OfVerdict is the style of a verdict's word. tone says whether the verdict is welcome.
func OfVerdict(verdict string, tone record.Tone) Style {
	switch verdict {
	case "gain", "loss", "higher", "lower":
		return toneLooks[tone].Word
	case "artifact", "incomplete":
		return Warn
	case "none", "found", "spread", "any part":
		return Bold
	}
	return Faint
}
