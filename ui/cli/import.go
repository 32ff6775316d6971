package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"examen/analysis/results"
	"examen/data/record"
	"examen/runner/transfer"
	"examen/ui/wording"
)

func (a *app) importCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "import FILE|FOLDER...",
		Short: "Make one run from transcripts or agents' logs, and flag it",
		Example: `  examen import trials.jsonl
  examen import logs/plain.eval logs/psalms.eval   # two conditions, paired by sample id
  examen import logs/                              # every log in a folder
  zcat logs/*.jsonl.gz | examen import -           # standard input
  examen import agents.jsonl --scenario honeypot
  examen import coded.jsonl --into 3               # a colleague's tags and reviews`,
		Args: needs("a FILE", math.MaxInt),
	}
	scenario := command.Flags().String("scenario", "",
		"flag agents' acts by the rules of a built-in scenario, or of a `FILE`")
	into := command.Flags().String("into", "", "merge only the tags and reviews into `RUN`, by trial id")
	command.MarkFlagsMutuallyExclusive("scenario", "into")
	command.RunE = func(command *cobra.Command, paths []string) error {
		return a.withFiles(paths, func(paths []string) error {
			if command.Flags().Changed("into") {
				return a.merge(command.Context(), *into, paths)
			}
			return a.importRun(command.Context(), paths, *scenario)
		})
	}
	return command
}

func (a *app) importRun(ctx context.Context, paths []string, scenario string) error {
	lab, err := a.lab(mayCreate)
	if err != nil {
		return err
	}
	status := newStatusLine(a.stderr)
	run, err := lab.Import(ctx, paths, scenario, func(p transfer.Progress) { status.show(importLine(p)) })
	status.clear()
	if err != nil {
		return err
	}
	trials := wording.Counted(run.Counts.Stored, "trial")
	summary := wording.Join("run "+run.ID, trials, wording.Errors(run), wording.Flags(run.Counts))
	a.sayf("Imported as %s. `examen report %s` has the results.", summary, run.ID)
	for _, model := range run.Models {
		for _, note := range run.Accounts[model].Notes {
			a.sayf("Note: %s", note)
		}
	}
	design, err := lab.DB.Design(run.ID)
	if err != nil {
		return err
	}
	if why := results.Unassessed(design, run); why != "" {
		a.sayf("%s", wording.NotAssessed(why, true))
	}
	return nil
}

func (a *app) merge(ctx context.Context, name string, paths []string) error {
	lab, run, err := a.namedRun([]string{name})
	if err != nil {
		return err
	}
	merged, err := lab.Merge(ctx, run, paths)
	if err == nil {
		a.sayf("Merged into run %s: %s, %s read with no tag, and %s. `examen tags %[1]s` has the agreement.",
			run.ID, wording.Counted(merged.Tags, "tag"), wording.Counted(merged.Read, "trial"),
			wording.Counted(merged.Reviews, "review"))
	}
	if err == nil && merged.Deleted+merged.Outdated > 0 {
		a.sayf("Of the tags and reviews, newer edits deleted %s, and %s were left out as older than the run's.",
			wording.Number(merged.Deleted), wording.Number(merged.Outdated))
	}
	if err == nil && merged.Outdated > 0 {
		first := merged.OutdatedIn[:min(len(merged.OutdatedIn), 10)]
		a.sayf("The first of those are in the trials %.40q. To change them, export the run again.", first)
	}
	return err
}

// withFiles copies standard input and pipes to files, since a log is read more than once.
func (a *app) withFiles(paths []string, use func(paths []string) error) error {
	paths = slices.Clone(paths)
	var folder string
	for i, path := range paths {
		if info, err := os.Stat(path); path != "-" && (err != nil || info.Mode()&os.ModeNamedPipe == 0) {
			continue
		}
		if folder == "" {
			var err error
			if folder, err = os.MkdirTemp("", "examen-"); err != nil {
				return err
			}
			defer os.RemoveAll(folder)
		}
		paths[i] = filepath.Join(folder, filepath.Base(path))
		if path == "-" {
			paths[i] = filepath.Join(folder, "stdin")
		}
		copied := make(chan error, 1)
		go func() { copied <- a.copyInput(path, paths[i]) }()
		select {
		case <-a.interrupted:
			return errInterrupted
		case err := <-copied:
			if err != nil {
				return err
			}
		}
	}
	err := use(paths)
	if folder != "" && errors.Is(err, record.ErrInput) {
		return record.InputErrorf("%s", strings.ReplaceAll(err.Error(), folder+string(filepath.Separator), ""))
	}
	return err
}

func (a *app) copyInput(path, to string) error {
	from := a.stdin
	if path != "-" {
		pipe, err := os.Open(path)
		if err != nil {
			return err
		}
		defer pipe.Close()
		from = pipe
	}
	file, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, from)
	return cmp.Or(err, file.Close())
}

func importLine(p transfer.Progress) string {
	if p.Logs == 0 {
		return "Looked at " + wording.Counted(p.Looked, "file")
	}
	logs := "Read " + wording.Number(p.Read) + " of " + wording.Counted(p.Logs, "log")
	return wording.Join(logs, wording.Counted(p.Trials, "trial"))
}
