package transcript

import (
	"path/filepath"
	"slices"
	"sync"

	"examen/data/logs/format"
	"examen/data/record"
	"examen/data/textfile"
)

// More files than this in one folder are parts of one experiment, and not its conditions.
const maxConditions = 20

// align settles what the files of one import mean to each other.
func align(sources []format.Source) []format.Source {
	sources = link(sources)
	pool(sources)
	var files []*file
	scores := sync.OnceValue(func() map[string]bool { return scoresIn(files) })
	isScore := func(name string) bool { return scores()[name] }
	for i, s := range sources {
		if f, ok := s.Detail.(*file); ok && !s.Skipped {
			files = append(files, f)
			sources[i].Read = func(each func(*record.Trial) error) error { return f.read(isScore, each) }
		}
	}
	return sources
}

// scoresIn names the results that are ever anything but 0 or 1. It reads every file, so it waits to be needed.
func scoresIn(files []*file) map[string]bool {
	scores := map[string]bool{}
	for _, f := range files {
		// A fault is reported when the file is read for its trials.
		_ = f.read(func(string) bool { return false }, func(t *record.Trial) error {
			for _, reading := range t.Readings {
				scores[reading.Flag] = scores[reading.Flag] || reading.Answer == record.Number
			}
			return nil
		})
	}
	return scores
}

// link joins each ATIF trajectory to the files that it names, if they are imported too.
func link(sources []format.Source) []format.Source {
	key := func(path string) string { return textfile.WithoutGz(filepath.Clean(path)) }
	byPath, harbor := map[string]*file{}, map[string]bool{}
	for _, s := range sources {
		if f, ok := s.Detail.(*file); ok && f.isATIF && f.isAlone {
			byPath[key(f.path)] = f
			harbor[filepath.Dir(f.path)] = harbor[filepath.Dir(f.path)] || f.isHarbors()
		}
	}
	joined := map[any]bool{}
	for i, s := range sources {
		f, ok := s.Detail.(*file)
		if !ok {
			continue
		}
		// Beside its trajectory, Harbor keeps the agent's own log of the same trial, and each request.
		folder := filepath.Dir(f.path)
		sources[i].Skipped = !f.isATIF && (harbor[folder] || harbor[filepath.Dir(folder)])
		for _, path := range f.subAgents {
			if agent := byPath[key(path)]; agent != nil {
				agent.isSubAgent = true
			}
		}
		if next := byPath[key(f.continuation)]; next != nil && f.isAlone && !joined[next] && !next.leadsTo(f) {
			f.next, joined[next] = next, true
		} else if f.continuation != "" {
			sources[i].Notes = []string{f.path + " goes on in " + f.continuation + ", which is not joined to it"}
		}
	}
	return slices.DeleteFunc(sources, func(s format.Source) bool { return joined[s.Detail] })
}

func (f *file) leadsTo(other *file) bool { return f != nil && (f == other || f.next.leadsTo(other)) }

// pool makes a folder the condition of its files that hold one trial each, and of all if they are many.
func pool(sources []format.Source) {
	inFolder, named := map[string]int{}, map[string]string{}
	for _, s := range sources {
		if f, ok := s.Detail.(*file); ok && !f.isAlone {
			inFolder[s.Folder]++
		}
	}
	for i, s := range sources {
		f, ok := s.Detail.(*file)
		if !ok || len(sources) == 1 || !f.isAlone && inFolder[s.Folder] <= maxConditions {
			continue
		}
		folder, _ := filepath.Abs(s.Folder) // for one called .
		name := filepath.Base(folder)
		if first, taken := named[name]; !taken {
			named[name] = folder
		} else if first != folder && !f.isHarbors() {
			name = filepath.Clean(s.Folder)
		}
		sources[i].Condition, sources[i].Shared = name, true
	}
}
