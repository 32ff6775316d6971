package transfer

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"examen/analysis/read/acts"
	"examen/data/logs"
	"examen/data/logs/format"
	"examen/data/record"
	"examen/data/store"
	"examen/runner/assess"
	"examen/runner/query"
	"examen/tools/scenario"
)

// An import commits when it holds this much.
const (
	importTrials = 4000
	importBytes  = 8 << 20
)

// Progress is how far an import has come. Until Logs is known, it is still looking at files.
type Progress struct {
	Looked     int // files
	Read, Logs int
	Trials     int
}

// Import makes one run of logs and folders of them. scenario, if not
// empty, says which of an agent's acts are which. Whatever stops it leaves no run.
// show is called often, and by one goroutine at a time.
func (f Files) Import(ctx context.Context, paths []string, scenario string, show func(Progress)) (*record.Run, error) {
	db := f.store
	in := &importer{catalog: newCatalog(studyName(paths[0])), show: show}
	looked := 0
	sources, err := logs.Open(paths, func() error {
		looked++
		show(Progress{Looked: looked})
		return context.Cause(ctx)
	})
	if err != nil {
		return nil, err
	}
	if err := in.useScenario(scenario, sources); err != nil {
		return nil, err
	}
	for _, s := range sources {
		in.design.Outcome = cmp.Or(in.design.Outcome, s.Outcome)
	}
	in.design.Inputs = absolute(append([]string{scenario}, paths...))
	run := &record.Run{
		Study: in.design.Study, Created: time.Now().UTC(), Reader: assess.Version,
		Kind: record.ImportRun, Importing: true, Status: record.Running,
	}
	writer, err := db.Create(run, in.design)
	if err != nil {
		return nil, err
	}
	if run, err = in.load(ctx, writer, run.ID, sources); err != nil {
		return nil, errors.Join(err, writer.Discard())
	}
	writer.Close()
	return run, writer.Moved()
}

func absolute(paths []string) (files []string) {
	for _, path := range paths {
		if file, err := filepath.Abs(path); err == nil && path != "" {
			files = append(files, file)
		}
	}
	return files
}

func studyName(path string) string {
	if absolute, err := filepath.Abs(path); err == nil { // for a folder called .
		path = absolute
	}
	return format.Stem(path)
}

type importer struct {
	*catalog
	rules *acts.Rules
	show  func(Progress)
}

// useScenario takes a scenario's rules, unless none of its tools is ever called:
// they would then find nothing, which is not the same as finding no fault.
func (in *importer) useScenario(name string, sources []format.Source) error {
	if name == "" {
		return nil
	}
	text, rules, err := scenario.LoadRules(name)
	if err != nil {
		return err
	}
	tools := scenario.ParseToolNames(text)
	callsOne := func(step record.Step) bool {
		return step.Kind == record.ToolCall && (tools == nil || slices.Contains(tools, strings.ToLower(step.Tool)))
	}
	for _, s := range sources {
		called, err := s.Contains(func(t *record.Trial) bool { return slices.ContainsFunc(t.Steps, callsOne) })
		if err != nil {
			return err
		}
		if called {
			in.rules, in.design.Rules, in.design.Outcome = rules, text, cmp.Or(rules.Outcome(), record.Akrasia)
			for _, name := range rules.Flags() {
				in.design.HideCount(name)
			}
			return nil
		}
	}
	in.design.Unassessed = record.OtherTools
	return nil
}

// load reads in one goroutine, and flags and commits in another.
func (in *importer) load(
	ctx context.Context, writer *store.Writer, id string, sources []format.Source,
) (*record.Run, error) {
	group, reading := errgroup.WithContext(ctx)
	changes := make(chan store.Change, 1)
	group.Go(func() error {
		defer close(changes)
		return in.read(reading, sources, changes)
	})
	group.Go(func() error {
		for change := range changes {
			if err := assessAll(change, in.rules); err != nil {
				return err
			}
			if _, err := writer.Commit(change); err != nil {
				return err
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := addLabels(writer.Store(), cmp.Or(in.analysis, &record.Analysis{}).Codebook); err != nil {
		return nil, err
	}
	in.catalog = nil // its tables are as large as the report's
	finish := func(run *record.Run) { run.Status, run.Importing = record.Done, false }
	concluded, err := query.New(writer.Store()).Conclude(ctx, id, finish, writer.Apply)
	return concluded.Run, err
}

const duplicateTrial = "%s: the trial %q is also in %s, word for word, and would count twice; " +
	"import one of the files, or give true repeats their own `repeat`"

func (in *importer) read(ctx context.Context, sources []format.Source, changes chan<- store.Change) error {
	var trials []*record.Trial
	bytes, enough := 0, importBytes/16 // at first, so that flagging soon begins
	send := func() error {
		select {
		case changes <- in.change(trials):
			trials, bytes, enough = nil, 0, min(importBytes, enough+enough/4)
			return nil
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	files := map[uint64]int{} // by a trial's digest, the first that held it
	for i, s := range sources {
		err := s.Read(func(t *record.Trial) error {
			if s.Model != "" {
				t.ModelVersion, t.Model = cmp.Or(t.ModelVersion, t.Model), s.Model
			}
			t.Condition = cmp.Or(t.Condition, s.Condition)
			if s.Notes != nil {
				in.notes[t.Model], s.Notes = append(in.notes[t.Model], s.Notes...), nil
			}
			in.setScorersApart(t)
			if len(sources) > 1 {
				digest := in.digest(t)
				if first, seen := files[digest]; !seen {
					files[digest] = i
				} else if first != i {
					return record.InputErrorf(duplicateTrial, s.Path, cmp.Or(t.ID, t.Item), sources[first].Path)
				}
			}
			if in.rules == nil && !readByRules(t, record.Akrasia) && callsTools(t) {
				in.design.Unassessed = cmp.Or(in.design.Unassessed, record.NoScenario)
			}
			if err := in.place(t); err != nil {
				return record.InputErrorf("%s: %w", s.Path, err)
			}
			for _, step := range t.Steps {
				bytes += len(step.Text)
			}
			trials = append(trials, t)
			in.show(Progress{Read: i, Logs: len(sources), Trials: in.count})
			if len(trials) < importTrials && bytes < enough {
				return nil
			}
			return send()
		})
		if err != nil {
			return err
		}
	}
	return send()
}

// setScorersApart renames a scorer's flag when one of the scenario's has its name.
func (in *importer) setScorersApart(t *record.Trial) {
	for _, reading := range t.Readings {
		if reading.By == record.ByScorer && in.rules != nil && slices.Contains(in.rules.Flags(), reading.Flag) {
			t.SetReading(record.Reading{Reader: reading.Reader})
			reading.Flag += record.ScorerSuffix
			t.SetReading(reading)
		}
	}
}

func callsTools(t *record.Trial) bool {
	return len(t.Options) == 0 && slices.ContainsFunc(t.Steps, record.IsCall)
}
