package transcript

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"examen/data/logs/foreign"
	"examen/data/logs/format"
	"examen/data/record"
)

// file is what a first look at a log shows.
type file struct {
	path    string
	isAlone bool // it is one record, and that is one trial with its sub-agents
	isATIF  bool

	continuation string   // the path that it names
	subAgents    []string // likewise
	next         *file    // the continuation, if that is imported too
	isSubAgent   bool
}

// open reads as far as the second entry.
func open(path string) (format.Source, error) {
	f, count := &file{path: path}, 0
	var unknown error
	err := entries(path, func(e entry) error {
		if count++; count > 1 {
			return io.EOF
		}
		if e.own == nil && !e.record.IsLog() {
			_, unknown = e.logs()
			return io.EOF
		}
		f.isAlone, f.isATIF = !e.record.HoldsMany(), e.record.IsATIF()
		if name := e.record.Continuation(); name != "" {
			f.continuation = f.beside(name)
		}
		for _, name := range e.record.SubAgents() {
			f.subAgents = append(f.subAgents, f.beside(name))
		}
		return nil
	})
	if err == nil && count == 0 {
		unknown = record.InputErrorf("%s: the file holds no trials", path)
	}
	if unknown != nil {
		return format.Source{}, format.NotALog{Cause: unknown}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return format.Source{}, err
	}
	f.isAlone = f.isAlone && count == 1
	return format.Source{Path: path, Detail: f, Checked: true}, nil
}

func (f *file) beside(name string) string { return filepath.Join(filepath.Dir(f.path), name) }

// complete adds what a trial that is a whole file has in other files, or in its name.
func (f *file) complete(logs []*foreign.Log) ([]*foreign.Log, error) {
	main := logs[0]
	for next := f.next; next != nil; next = next.next {
		err := entries(next.path, func(e entry) error {
			more, err := e.logs()
			if err == nil {
				main.Join(more[0])
				logs = append(logs, more[1:]...)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if result := f.beside("../result.json"); f.isHarbors() && isFile(result) {
		if err := entries(result, func(e entry) error { main.TakeResult(e.record); return nil }); err != nil {
			return nil, err
		}
	}
	if main.ID == "" || f.isATIF { // a session's id says nothing of its task
		main.Task = cmp.Or(main.Task, f.name())
	}
	main.SubAgent = f.isSubAgent
	return logs, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// isHarbors is for the layout TRIAL/agent/trajectory.json.
func (f *file) isHarbors() bool {
	return f.isATIF && format.Stem(f.path) == "trajectory" && filepath.Base(filepath.Dir(f.path)) == "agent"
}

// name is the file's, or its folder's where every trial's file is called the same.
func (f *file) name() string {
	name := strings.TrimSuffix(strings.TrimSuffix(format.Stem(f.path), ".traj"), ".trajectory")
	if name == "trajectory" {
		return filepath.Base(strings.TrimSuffix(filepath.Dir(f.path), string(filepath.Separator)+"agent"))
	}
	return name
}
