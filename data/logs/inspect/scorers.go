package inspect

import (
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/logs/format"
	"examen/data/record"
)

const maxScorers = 100

// scale is what a scorer's values are. Each takes in those before it.
type scale int

const (
	yesOrNo scale = iota + 1
	rated         // numbers, or partial credit
	unreadable
)

// scorers has each one's scale, by its flag's name.
type scorers map[string]scale

func scaleOf(value gjson.Result) scale {
	switch credit, ok := creditOf(value); {
	case !ok || math.IsInf(credit, 0):
		return unreadable
	case credit == 0 || credit == 1:
		return yesOrNo
	}
	return rated
}

// shareScales makes a scorer that is rated in one log a score in all, though another may have only its 0s and 1s.
func shareScales(sources []format.Source) {
	isRated := map[string]bool{}
	for _, source := range sources {
		for name, scale := range logOf(source).scorers {
			isRated[name] = isRated[name] || scale == rated
		}
	}
	for _, source := range sources {
		scorers := logOf(source).scorers
		for name, scale := range scorers {
			if isRated[name] {
				scorers[name] = max(scale, rated)
			}
		}
	}
}

// firstRated names the score that stands for a log: its headline's, or else the first by name.
func (s scorers) firstRated(headline figure) string {
	names := []string{record.FlagName(headline.Scorer), record.FlagName(headline.Scorer + "_" + headline.Name)}
	for _, name := range append(names, slices.Sorted(maps.Keys(s))...) {
		if s[name] == rated {
			return name
		}
	}
	return ""
}

// values yields each of a sample's scores, by the name of the flag that it would be.
// A scorer that gives several values has a flag for each.
func values(scores []byte) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		all := gjson.ParseBytes(scores)
		if !all.IsObject() {
			return
		}
		for scorer, score := range all.ForEach {
			value := score.Get("value")
			if !value.IsObject() && !yield(record.FlagName(scorer.Str), value) {
				return
			}
			for key, part := range value.ForEach {
				if value.IsObject() && !yield(record.FlagName(scorer.Str+"_"+key.Str), part) {
					return
				}
			}
		}
	}
}

func (s scorers) add(scores []byte) {
	for name, value := range values(scores) {
		_, seen := s[name]
		if value.String() == "" || !seen && len(s) == maxScorers {
			continue
		}
		s[strings.Clone(name)] = max(s[name], scaleOf(value))
	}
}

// read gives a trial a flag by each yes/no scorer, and a score by each rated one.
func (s scorers) read(t *record.Trial, scores []byte) {
	for name, value := range values(scores) {
		credit, scored := creditOf(value)
		if !scored || t.Outcome == record.Failed {
			continue
		}
		reader := record.Reader{Flag: strings.Clone(name), By: record.ByScorer}
		switch s[name] {
		case yesOrNo:
			t.SetReading(record.Reading{Reader: reader, Answer: record.YesIf(credit == 1)})
		case rated:
			t.SetReading(record.Reading{Reader: reader, Answer: record.Number, Value: credit})
		}
	}
}

// columns are a sample's metadata, with lists and objects as JSON text.
func columns(metadata []byte) (cells map[string]string) {
	const most = 1000
	all := gjson.ParseBytes(metadata)
	if !all.IsObject() {
		return nil
	}
	cells = map[string]string{}
	for name, value := range all.ForEach {
		text := value.String()
		if value.Type == gjson.JSON {
			text = value.Get("@ugly").Raw
		}
		if text != "" && len(cells) < most {
			cells[name.Str] = text
		}
	}
	return cells
}
