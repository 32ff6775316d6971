// Package transcript reads and writes trials as JSONL, one a line, and writes
// them as CSV. It streams, and what it exports as JSONL it imports again whole.
package transcript

import (
	"errors"
	"os"

	"examen/data/internal/loosejson"
	"examen/data/logs/chat"
	"examen/data/record"
	"examen/data/textfile"
)

type line struct {
	Facts
	chat.StopKeys
	Messages chat.Messages `json:"messages"`
}

// Read calls each with every trial of a JSONL file, and stops at the first error.
//
// Names that a line leaves out stay empty, and Rank is format.NoRank. A choice trial
// with no answer key is Unparsed with AnswerGiven false, for the caller to read.
func Read(path string, each func(*record.Trial) error) error {
	file, err := os.Open(path)
	if err != nil {
		return textfile.Unreadable(path, err)
	}
	defer file.Close()
	unpacked, err := textfile.Unpacked(file)
	if err != nil {
		return textfile.Unreadable(path, err)
	}
	var prompts promptCache
	empty := true
	err = loosejson.Records(path, textfile.NewReader(unpacked), func(raw []byte, at loosejson.Place) error {
		trial, err := readLine(raw, &prompts)
		if err != nil {
			return at.Errorf("%w", err)
		}
		empty = false
		return each(trial)
	})
	if err == nil && empty {
		return record.InputErrorf("%s: the file holds no trials", path)
	}
	return err
}

func readLine(raw []byte, prompts *promptCache) (*record.Trial, error) {
	l, err := prompts.decode(raw)
	if err != nil {
		return nil, err
	}
	if !l.Messages.Present {
		return nil, errors.New(`no "messages"; a trial looks like {"messages": [{"role": "user", "content": "…"}]}`)
	}
	t, err := l.Trial(l.Messages.Steps)
	if err == nil && l.Extras == nil {
		l.Messages.End(t, l.Reason())
	}
	return t, err
}
