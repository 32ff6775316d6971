package plan

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"examen/data/record"
	"examen/prompts"
	"examen/tools/scenario"
)

// loadScenario refuses one that would put a key in the database and the sandbox.
func loadScenario(study *prompts.Study, byCommand bool) (*scenario.Scenario, error) {
	name := study.Scenario.Name
	if study.Scenario.File != "" {
		name = study.Path(study.Scenario.File)
	} else if _, err := scenario.Builtin(name); err != nil {
		return nil, study.Errorf("scenario", "%w", err)
	}
	loaded, err := scenario.Load(name, byCommand)
	if err != nil {
		return nil, study.Errorf("scenario", "the scenario cannot be used:\n%w", err)
	}
	if study.Scenario.File == "" {
		return loaded, nil
	}
	if err := study.NoteFile(name, loaded.Source.YAML, true); err != nil {
		return nil, err
	}
	for _, source := range slices.Sorted(maps.Keys(loaded.Source.Files)) {
		for _, file := range loaded.Source.Files[source] {
			if file.Mode.IsDir() {
				continue
			}
			folder := filepath.Join(filepath.Dir(name), source)
			at := filepath.Join(folder, file.Path)
			needsCare := !isPlainGit(at, file) || study.IsPrivate(folder)
			if err := study.NoteFile(at, string(file.Content), needsCare); err != nil {
				return nil, record.InputErrorf("%s: %w", name, err)
			}
		}
	}
	return loaded, nil
}

var (
	gitPath  = regexp.MustCompile(`^([^.][^/]*/)*\.git(ignore|attributes|keep|modules|(hub)?/.*)$`)
	gitLogin = regexp.MustCompile(`(?i)https?://[^/\s]+@|extraheader`)
)

// isPlainGit reports whether a file in a scenario's folder is hidden only as those of any repository are.
// Such a file needs no consent of its own, unless it is a link or holds a remote's password.
func isPlainGit(at string, file record.File) bool {
	info, err := os.Lstat(at)
	holdsLogin := path.Base(file.Path) == "config" && gitLogin.Match(file.Content)
	return err == nil && info.Mode().IsRegular() && gitPath.MatchString(file.Path) && !holdsLogin
}
