// Package logs has the table of the formats that runs are imported from and exported to, and finds a file's.
package logs

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"examen/data/logs/format"
	"examen/data/logs/inspect"
	"examen/data/logs/transcript"
	"examen/data/record"
	"examen/data/textfile"
)

// A file is of the first format that recognises it.
var formats = []*format.Format{
	fallback,
	&transcript.CSV,
	&inspect.Format,
}

// fallback reads the files that no format recognises, and so says what is wrong with them.
var fallback = &transcript.JSONL

// ExportFormats names the formats that can be written, the default first.
func ExportFormats() (names []string) {
	for _, f := range formats {
		if f.NewWriter != nil {
			names = append(names, f.Name)
		}
	}
	return names
}

// NewWriter writes in one of the ExportFormats.
func NewWriter(name string, w io.Writer, export format.Export) (format.Writer, error) {
	for _, f := range formats {
		if f.Name == name && f.NewWriter != nil {
			return f.NewWriter(w, export), nil
		}
	}
	return nil, record.InputErrorf("there is no format %q: use %s", name, strings.Join(ExportFormats(), ", "))
}

// Open takes files and folders. It reads each log's first trial, so that a wrong name fails at once.
func Open(paths []string) (sources []format.Source, _ error) {
	for _, path := range paths {
		found, err := open(path)
		if err != nil {
			return nil, err
		}
		for _, s := range found {
			if hasTrials, err := s.Contains(func(*record.Trial) bool { return true }); !hasTrials {
				return nil, cmp.Or(err, record.InputErrorf("%s holds no trials", s.Path))
			}
			s.Condition = cmp.Or(s.Condition, format.Stem(s.Path))
			sameCondition := func(other format.Source) bool { return other.Condition == s.Condition }
			if !s.Shared && slices.ContainsFunc(sources, sameCondition) {
				s.Condition = fmt.Sprintf("%s-%d", s.Condition, len(sources)+1)
			}
			sources = append(sources, s)
		}
	}
	for _, f := range formats {
		if f.Align != nil {
			f.Align(sources)
		}
	}
	return sources, nil
}

func open(path string) ([]format.Source, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return openFolder(path)
	}
	source, err := formatOf(path, formats).Open(path)
	return []format.Source{source}, err
}

func formatOf(path string, among []*format.Format) *format.Format {
	for _, f := range among {
		if f.Recognises != nil && f.Recognises(path) {
			return f
		}
	}
	return fallback
}

func openFolder(folder string) (sources []format.Source, _ error) {
	files, err := listFolder(folder)
	if err != nil {
		return nil, textfile.Unreadable(folder, err)
	}
	if len(files) > 1 { // beside known logs, other files are more likely their datasets than transcripts
		delete(files, fallback)
	}
	for _, f := range formats {
		found, err := openAll(f, files[f])
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	if len(sources) == 0 {
		return nil, record.InputErrorf("%s holds no Inspect logs with samples, and no .jsonl transcripts", folder)
	}
	return sources, nil
}

func openAll(f *format.Format, paths []string) (sources []format.Source, _ error) {
	if f.OpenFolder != nil {
		return f.OpenFolder(paths)
	}
	for _, path := range paths {
		source, err := f.Open(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// listFolder gives each format's files, in the order of their paths.
func listFolder(folder string) (map[*format.Format][]string, error) {
	files := map[*format.Format][]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		} else if hidden || entry.IsDir() {
			return nil
		}
		path, extension := filepath.Join(folder, name), strings.ToLower(filepath.Ext(textfile.WithoutGz(name)))
		lacksExtension := func(f *format.Format) bool { return !slices.Contains(f.Extensions, extension) }
		if f := formatOf(path, slices.DeleteFunc(slices.Clone(formats), lacksExtension)); !lacksExtension(f) {
			files[f] = append(files[f], path)
		}
		return nil
	})
	return files, err
}
