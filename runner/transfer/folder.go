package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"examen/data/logs/inspect"
	"examen/data/record"
	"examen/data/textfile"
)

// openFolder takes the Inspect logs under a folder, or if it has none, its transcripts.
func openFolder(folder string) ([]source, error) {
	logs, transcripts, err := listFolder(folder)
	if err != nil {
		return nil, textfile.Unreadable(folder, err)
	}
	if len(logs) == 0 {
		logs = transcripts
	}
	var sources []source
	var empty []string
	logs, shards := inspect.GroupShards(logs)
	for _, path := range logs {
		s, err := openFile(path, shards[path]...)
		if errors.Is(err, inspect.ErrNoSamples) { // a run that failed at its start
			empty = append(empty, filepath.Base(path))
			continue
		} else if err != nil {
			return nil, err
		}
		// A retry holds all that the earlier log of its task had.
		sources = append(slices.DeleteFunc(sources, s.retries), s)
	}
	if len(sources) == 0 {
		return nil, record.InputErrorf("%s holds no Inspect logs with samples, and no .jsonl transcripts", folder)
	}
	if empty != nil {
		sources[0].notes = append(sources[0].notes, "these logs hold no samples, and are left out: "+strings.Join(empty, ", "))
	}
	nameConditions(sources)
	return sources, nil
}

// listFolder goes in the order of the paths, which for Inspect's own names is that of time.
func listFolder(folder string) (logs, transcripts []string, err error) {
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path, lower := filepath.Join(folder, name), strings.ToLower(textfile.WithoutGz(name))
		hidden := name != "." && entry != nil && strings.HasPrefix(entry.Name(), ".")
		switch {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden, entry.IsDir():
		case strings.HasSuffix(lower, ".jsonl"):
			transcripts = append(transcripts, path)
		case (strings.HasSuffix(lower, ".eval") || strings.HasSuffix(lower, ".json")) && inspect.IsLog(path):
			logs = append(logs, path)
		}
		return nil
	})
	return logs, transcripts, err
}

// retries reports whether a log is a later try at the same task as another.
func (s source) retries(earlier source) bool {
	a, b := s.task, earlier.task
	sameTask := a.ID != "" && a.ID == b.ID && a.Model == b.Model && maps.Equal(a.Args, b.Args)
	return sameTask && (isInspectsName(s.path) && isInspectsName(earlier.path) || stem(s.path) == stem(earlier.path))
}

func isInspectsName(path string) bool {
	const layout = "2006-01-02T15-04"
	_, err := time.Parse(layout, fmt.Sprintf("%.*s", len(layout), filepath.Base(path)))
	return err == nil
}

// nameConditions replaces the names that Inspect gave its logs, which are mostly a
// time and an id, by the arguments in which the logs of one task differ.
func nameConditions(sources []source) {
	names := make([]string, len(sources))
	for i, s := range sources {
		var differing []string
		for _, arg := range slices.Sorted(maps.Keys(s.task.Args)) {
			differs := func(other source) bool {
				return other.task.Name == s.task.Name && other.task.Args[arg] != s.task.Args[arg]
			}
			if slices.ContainsFunc(sources, differs) {
				differing = append(differing, arg+"="+s.task.Args[arg])
			}
		}
		names[i] = cmp.Or(strings.Join(differing, " "), defaultCondition)
	}
	const longest = 60
	for i, s := range sources {
		alone := true
		for j, other := range sources {
			alone = alone && (i == j || names[i] != names[j] || other.task.Name != s.task.Name || other.task.Model != s.task.Model)
		}
		if alone && len(names[i]) <= longest && isInspectsName(s.path) {
			sources[i].condition, sources[i].shared = names[i], true
		}
	}
}

const defaultCondition = "default"
