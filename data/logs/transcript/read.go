// Package transcript reads trials from JSON and JSONL, and writes them as JSONL, one a line, and as
// CSV. It streams, and what it exports as JSONL it imports again whole.
package transcript

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"examen/data/internal/loosejson"
	"examen/data/logs/chat"
	"examen/data/logs/foreign"
	"examen/data/logs/format"
	"examen/data/record"
)

// line is a trial as examen exports it.
type line struct {
	Facts
	Messages chat.Messages `json:"messages"`
}

// Read calls each with every trial of a file, and stops at the first error.
//
// Names that a record leaves out stay empty, and Rank is format.NoRank. A choice trial
// with no answer key is Unparsed with AnswerGiven false, for the caller to read.
func Read(path string, each func(*record.Trial) error) error {
	source, err := open(path)
	if err != nil {
		return err
	}
	return align([]format.Source{source})[0].Read(each)
}

// read needs to be told which of the logs' own results are scores. The others are yes or no.
func (f *file) read(isScore func(name string) bool, each func(*record.Trial) error) error {
	empty := true
	err := entries(f.path, func(e entry) error {
		trials, err := f.trialsOf(e, isScore)
		for i := 0; err == nil && i < len(trials); i++ {
			empty, err = false, each(trials[i])
		}
		return err
	})
	if err == nil && empty {
		return record.InputErrorf("%s: the file holds no trials", f.path)
	}
	return err
}

func (f *file) trialsOf(e entry, isScore func(string) bool) (trials []*record.Trial, _ error) {
	if e.own != nil {
		return []*record.Trial{e.own}, nil
	}
	logs, err := e.logs()
	if err != nil {
		return nil, err
	}
	if f.isAlone {
		if logs, err = f.complete(logs); err != nil {
			return nil, err
		}
	}
	for _, log := range logs {
		t, err := trialOf(e, log)
		if err != nil {
			return nil, e.errorOf(err)
		}
		for _, name := range slices.Sorted(maps.Keys(log.Results)) {
			grade := log.Results[name]
			reader := record.Reader{Flag: name, By: record.ByScorer}
			reading := record.Reading{Reader: reader, Answer: record.YesIf(grade == 1)}
			if grade != 0 && grade != 1 || isScore(name) {
				reading.Answer, reading.Value = record.Number, grade
			}
			t.SetReading(reading)
		}
		trials = append(trials, t)
	}
	return trials, nil
}

// readOwn gives nil for a record that examen did not export.
func readOwn(raw []byte, prompts *promptCache) (*record.Trial, error) {
	if !bytes.Contains(raw, []byte(`"examen"`)) {
		return nil, nil
	}
	l, err := prompts.decode(raw)
	if err != nil && gjson.GetBytes(raw, "examen").IsObject() {
		return nil, err
	}
	if err != nil || l.Extras == nil || !l.Messages.Present {
		return nil, nil //nolint:nilerr // the other reader says what is wrong with it
	}
	return l.Trial(l.Messages.Steps)
}

// stated is what a record with `messages` may say in examen's own terms. Other shapes use these keys otherwise.
type stated struct {
	Facts
	chat.StopKeys
}

// statedKeys are not columns as well.
var statedKeys = strings.Fields("group class order rotation repeat options target answer error columns")

func trialOf(e entry, log *foreign.Log) (*record.Trial, error) {
	s := &stated{}
	if e.record.Has("messages") {
		var err error
		if s, err = loosejson.Decode[stated](e.raw); err != nil {
			return nil, err
		}
		maps.DeleteFunc(log.Columns, func(name, _ string) bool {
			key, _, _ := strings.Cut(strings.ToLower(name), ".")
			return slices.Contains(statedKeys, key)
		})
	}
	if log.SubAgent {
		log.Dataset = "sub-agents"
	}
	s.ID, s.Model, s.Item = text(log.ID), text(log.Model), text(log.Task)
	s.Dataset, s.Condition = text(log.Dataset), text(log.Condition)
	if len(log.Steps) == 0 {
		s.Error = cmp.Or(s.Error, loosejson.Failure(log.Failure))
	}
	t, err := s.Trial(log.Transcript(len(s.Options) == 0))
	if err != nil {
		return nil, err
	}
	log.End(t, cmp.Or(s.Reason(), log.Columns["termination_reason"]))
	t.Usage, t.CostUSD, t.Priced = log.Usage, log.CostUSD, log.CostUSD > 0
	if maps.Copy(log.Columns, t.Columns); len(log.Columns) > 0 {
		t.Columns = log.Columns
	}
	return t, nil
}
