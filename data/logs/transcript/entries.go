package transcript

import (
	"os"

	"examen/data/internal/loosejson"
	"examen/data/logs/foreign"
	"examen/data/record"
	"examen/data/textfile"
)

// entry is one of examen's own trials, or else another program's record.
type entry struct {
	own    *record.Trial
	record foreign.Record
	raw    []byte // valid only until the next entry
	at     loosejson.Place
}

func (e entry) logs() ([]*foreign.Log, error) {
	logs, err := e.record.Read()
	if err != nil {
		return nil, e.errorOf(err)
	}
	return logs, nil
}

func (e entry) errorOf(err error) error {
	if e.at.Number == 0 {
		return record.InputErrorf("%s: %w", e.at.Path, err)
	}
	return e.at.Errorf("%w", err)
}

// entries calls use with each entry of a file. Bare messages are one entry, for as far as their list goes.
func entries(path string, use func(entry) error) error {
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
	var messages []foreign.Record
	var list loosejson.Place
	flush := func() error {
		if len(messages) == 0 {
			return nil
		}
		e := entry{record: foreign.ListOf(messages), at: list}
		if len(messages) == 1 && list.List == 0 { // an object with a type or a role is not yet a conversation
			e.record = messages[0]
		} else if list.Number == 1 {
			e.at.Number = 0
		}
		messages = nil
		return use(e)
	}
	err = loosejson.Records(path, textfile.NewReader(unpacked), func(raw []byte, at loosejson.Place) (err error) {
		e := entry{raw: raw, at: at}
		if e.own, err = readOwn(raw, &prompts); err == nil && e.own == nil {
			e.record, err = foreign.Parse(raw)
		}
		if err != nil {
			return e.errorOf(err)
		}
		goesOn := len(messages) > 0 && at.List == list.List && e.own == nil && !e.record.IsLog()
		if !goesOn {
			if err := flush(); err != nil {
				return err
			}
			if list = at; !e.record.IsMessage() {
				return use(e)
			}
		}
		if messages = append(messages, e.record); len(messages) > loosejson.MaxEntries {
			return e.errorOf(loosejson.ErrTooMany)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return flush()
}
