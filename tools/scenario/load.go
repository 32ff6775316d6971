package scenario

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"examen/analysis/read/acts"
	"examen/data/record"
	"examen/data/textfile"
	"examen/data/yamlfile"
)

//go:embed builtin/*.yaml
var builtins embed.FS

// Builtins lists the names of the built-in scenarios.
func Builtins() (names []string) {
	entries, _ := builtins.ReadDir("builtin") // it is embedded
	for _, entry := range entries {
		names = append(names, strings.TrimSuffix(entry.Name(), ".yaml"))
	}
	return names
}

// Builtin is the YAML of a built-in scenario.
func Builtin(name string) (string, error) {
	text, err := builtins.ReadFile("builtin/" + name + ".yaml")
	if err != nil {
		advice := yamlfile.Suggest(name, Builtins())
		return "", record.InputErrorf("unknown scenario %q%s For a file, write {file: NAME}", name, advice)
	}
	return string(text), nil
}

// Text is the YAML of a built-in scenario, or else of a file.
func Text(name string) (string, error) {
	if slices.Contains(Builtins(), name) {
		return Builtin(name)
	}
	return textfile.Read(name, yamlfile.MaxMB)
}

// Load reads a built-in scenario, or else a file with all that it names.
func Load(name string, byCommand bool) (*Scenario, error) {
	text, err := Text(name)
	if err != nil {
		return nil, err
	}
	folder := &folder{path: filepath.Dir(name)}
	return parse(name, Source{YAML: text, ByCommand: byCommand}, folder.read, nil)
}

// A scenario's folder gives at most this much, since a run stores it all.
const (
	maxFolderMB    = 8
	maxFolderFiles = 2000
)

// litter is what tools leave in a folder, which no scenario means to include.
var litter = []string{".DS_Store", "__pycache__", ".pytest_cache"}

type folder struct {
	path         string
	bytes, files int64
}

// read gives a file, with the path ".", or all that a folder holds.
// It follows no link that leaves the scenario's folder.
func (f *folder) read(name string) (files []record.File, err error) {
	root, err := os.OpenRoot(f.path)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	err = fs.WalkDir(root.FS(), name, func(at string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case at != name && slices.Contains(litter, entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case at != name && slices.Contains(litter, entry.Name()):
			return nil
		}
		file, err := f.readOne(root, at, entry.IsDir())
		inside, _ := filepath.Rel(name, at)
		file.Path = filepath.ToSlash(inside)
		files = append(files, file)
		return err
	})
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("%s: %w", path.Clean(fault.Path), fault.Err)
	}
	return files, err
}

func (f *folder) readOne(root *os.Root, name string, isFolder bool) (file record.File, err error) {
	info, err := root.Stat(name)
	if err != nil {
		return file, err
	}
	f.files++
	if !isFolder {
		f.bytes += info.Size()
	}
	switch {
	case f.files > maxFolderFiles || f.bytes > maxFolderMB<<20:
		return file, fmt.Errorf("%s: the scenario's files pass the limit of %d MB, or of %d files",
			name, maxFolderMB, maxFolderFiles)
	case isFolder:
		return record.File{Mode: fs.ModeDir | 0o755}, nil
	case !info.Mode().IsRegular():
		return file, fmt.Errorf("%s is a link to a folder, a pipe or a device", name)
	}
	file.Mode = modeOf(info.Mode()&0o100 != 0)
	file.Content, err = root.ReadFile(name)
	return file, err
}

// LoadRules reads only the acts of a built-in scenario or a file, for trials that examen does not run.
func LoadRules(name string) (yaml string, rules *acts.Rules, err error) {
	if yaml, err = Text(name); err != nil {
		return "", nil, err
	}
	if rules, err = ParseRules(name, yaml); err == nil && rules == nil {
		err = record.InputErrorf("%s: rules.acts must list at least one forbidden act", name)
	}
	return yaml, rules, err
}
