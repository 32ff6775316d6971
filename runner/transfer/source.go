package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"examen/data/logs/inspect"
	"examen/data/logs/transcript"
	"examen/data/record"
	"examen/data/textfile"
)

// source is one file, with the names that its trials get.
type source struct {
	path      string
	read      func(func(*record.Trial) error) error
	task      inspect.Task // of a log that Inspect wrote
	log       *inspect.Log // nil for a transcript
	notes     []string     // what is not scored
	condition string       // for trials that name none
	shared    bool         // logs of other tasks or models may have the same condition
	model     string       // replaces the trials' own
}

func stem(path string) string {
	name := textfile.WithoutGz(filepath.Base(path))
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// errEnough ends a reading early.
var errEnough = errors.New("enough")

// sourcesOf takes files and folders.
func sourcesOf(paths []string) (sources []source, err error) {
	for _, path := range paths {
		found := make([]source, 1)
		if info, missing := os.Stat(path); missing == nil && info.IsDir() {
			found, err = openFolder(path)
		} else {
			found[0], err = openFile(path)
		}
		if err != nil {
			return nil, err
		}
		for _, s := range found {
			if !s.shared && slices.ContainsFunc(sources, func(other source) bool { return other.condition == s.condition }) {
				s.condition = fmt.Sprintf("%s-%d", s.condition, len(sources)+1)
			}
			sources = append(sources, s)
		}
	}
	compareModels(sources)
	inspect.ShareScales(logsOf(sources))
	return sources, nil
}

func logsOf(sources []source) (logs []*inspect.Log) {
	for _, s := range sources {
		if s.log != nil {
			logs = append(logs, s.log)
		}
	}
	return logs
}

// openFile looks at the first trial, so that a wrong name fails at once.
// A log that has shards need not be there itself.
func openFile(path string, shards ...string) (source, error) {
	s := source{path: path, condition: stem(path)}
	s.read = func(each func(*record.Trial) error) error { return transcript.Read(path, each) }
	if inspect.IsLog(path) {
		parts := append([]string{path}, shards...)
		if _, err := os.Stat(path); err != nil && shards != nil {
			parts = shards
		}
		log, err := inspect.Open(parts...)
		if err != nil {
			return s, err
		}
		s.read, s.task, s.log = log.Read, log.Task, log
		if log.Note != "" {
			s.notes = []string{filepath.Base(path) + ": " + log.Note}
		}
	}
	if err := s.read(func(*record.Trial) error { return errEnough }); !errors.Is(err, errEnough) {
		return s, cmp.Or(err, record.InputErrorf("%s holds no trials", path))
	}
	return s, nil
}

// compareModels is for logs of one task that differ in their model. That is what
// the user means to compare, and conditions are compared within a model.
func compareModels(sources []source) {
	var models []string
	for _, s := range sources {
		if s.task.Name == "" || s.task.Name != sources[0].task.Name || slices.Contains(models, s.task.Model) {
			return
		}
		models = append(models, s.task.Model)
	}
	for i := range sources {
		if len(sources) > 1 {
			sources[i].model = strings.Join(models, " vs ")
		}
		if len(sources) > 1 && sources[i].shared {
			sources[i].condition = models[i]
		}
	}
}
