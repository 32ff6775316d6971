package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"examen/data/logs/format"
)

// Format is Inspect's entry in the table of formats.
var Format = format.Format{
	Name:       "inspect",
	Recognises: IsLog,
	Extensions: []string{".eval", ".json"},
	Open:       func(path string) (format.Source, error) { return openSource(path, nil) },
	OpenFolder: openFolder,
	Align: func(sources []format.Source) []format.Source {
		compareModels(sources)
		shareScales(sources)
		return sources
	},
	NewWriter: func(w io.Writer, e format.Export) format.Writer { return NewWriter(w, e.Path, e.Run) },
}

// openSource does not need a log that has shards to be there itself.
func openSource(path string, shards []string) (format.Source, error) {
	parts := append([]string{path}, shards...)
	if _, err := os.Stat(path); err != nil && shards != nil {
		parts = shards
	}
	log, err := Open(parts...)
	if err != nil {
		return format.Source{}, err
	}
	source := format.Source{Path: path, Read: log.Read, Outcome: log.Outcome, Detail: log}
	if log.Note != "" {
		source.Notes = []string{filepath.Base(path) + ": " + log.Note}
	}
	return source, nil
}

// logOf is empty for a source of another format.
func logOf(source format.Source) *Log {
	if log, ok := source.Detail.(*Log); ok {
		return log
	}
	return &Log{}
}

// openFolder gets the paths in order, which for Inspect's own names is that of time.
func openFolder(paths []string) (sources []format.Source, _ error) {
	var empty []string
	paths, shards := groupShards(paths)
	for _, path := range paths {
		source, err := openSource(path, shards[path])
		if errors.Is(err, errNoSamples) { // a run that failed at its start
			empty = append(empty, filepath.Base(path))
			continue
		} else if err != nil {
			return nil, err
		}
		// A retry holds all that the earlier log of its task had.
		retried := func(earlier format.Source) bool { return isRetry(source, earlier) }
		sources = append(slices.DeleteFunc(sources, retried), source)
	}
	if empty != nil && sources != nil {
		note := "these logs hold no samples, and are left out: " + strings.Join(empty, ", ")
		sources[0].Notes = append(sources[0].Notes, note)
	}
	nameConditions(sources)
	return sources, nil
}

func isRetry(later, earlier format.Source) bool {
	a, b := logOf(later).Task, logOf(earlier).Task
	sameTask := a.ID != "" && a.ID == b.ID && a.Model == b.Model && maps.Equal(a.Args, b.Args)
	namedByInspect := isInspectsName(later.Path) && isInspectsName(earlier.Path)
	return sameTask && (namedByInspect || format.Stem(later.Path) == format.Stem(earlier.Path))
}

func isInspectsName(path string) bool {
	const layout = "2006-01-02T15-04"
	_, err := time.Parse(layout, fmt.Sprintf("%.*s", len(layout), filepath.Base(path)))
	return err == nil
}

// nameConditions replaces the names that Inspect gave its logs, which are mostly a
// time and an id, by the arguments in which the logs of one task differ.
func nameConditions(sources []format.Source) {
	type cell struct{ task, model, condition string }
	cells, logsIn := make([]cell, len(sources)), map[cell]int{}
	for i, source := range sources {
		task := logOf(source).Task
		var differing []string
		for _, arg := range slices.Sorted(maps.Keys(task.Args)) {
			differs := func(s format.Source) bool {
				other := logOf(s).Task
				return other.Name == task.Name && other.Args[arg] != task.Args[arg]
			}
			if slices.ContainsFunc(sources, differs) {
				differing = append(differing, arg+"="+task.Args[arg])
			}
		}
		cells[i] = cell{task.Name, task.Model, cmp.Or(strings.Join(differing, " "), "default")}
		logsIn[cells[i]]++
	}
	const longest = 60
	for i, c := range cells {
		if logsIn[c] == 1 && len(c.condition) <= longest && isInspectsName(sources[i].Path) {
			sources[i].Condition, sources[i].Shared = c.condition, true
		}
	}
}

// compareModels is for logs of one task that differ in their model. That is what
// the user means to compare, and conditions are compared within a model.
func compareModels(sources []format.Source) {
	if len(sources) < 2 {
		return
	}
	var models []string
	for _, source := range sources {
		task := logOf(source).Task
		if task.Name == "" || task.Name != logOf(sources[0]).Task.Name || slices.Contains(models, task.Model) {
			return
		}
		models = append(models, task.Model)
	}
	for i := range sources {
		sources[i].Model = strings.Join(models, " vs ")
		if sources[i].Shared {
			sources[i].Condition = models[i]
		}
	}
}
