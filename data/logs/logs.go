// Package logs has the table of the formats that runs are imported from and exported to, and finds a file's.
package logs

import (
	"cmp"
	"errors"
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

// Open takes files and folders. It looks into each log, so that a wrong name fails at once.
// It calls looked after each file, and stops at an error from that.
func Open(paths []string, looked func() error) (sources []format.Source, _ error) {
	o := &opener{looked: looked}
	for _, path := range paths {
		found, err := o.open(path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	for _, s := range sources {
		if s.Checked {
			continue
		}
		if hasTrials, err := s.Contains(func(*record.Trial) bool { return true }); !hasTrials {
			return nil, cmp.Or(err, record.InputErrorf("%s holds no trials", s.Path))
		}
	}
	for _, f := range formats {
		if f.Align != nil {
			sources = f.Align(sources)
		}
	}
	sources = slices.DeleteFunc(sources, func(s format.Source) bool {
		if s.Skipped {
			o.skipped = append(o.skipped, s.Path)
		}
		return s.Skipped
	})
	nameConditions(sources)
	if len(o.skipped) > 0 {
		sources[0].Notes = append(sources[0].Notes, "skipped "+o.listSkipped())
	}
	return sources, nil
}

func nameConditions(sources []format.Source) {
	taken := map[string]bool{}
	for i := range sources {
		s := &sources[i]
		s.Condition = cmp.Or(s.Condition, format.Stem(s.Path))
		if !s.Shared && taken[s.Condition] {
			s.Condition = fmt.Sprintf("%s-%d", s.Condition, i+1)
		}
		taken[s.Condition] = true
	}
}

type opener struct {
	looked  func() error
	skipped []string // the files of a folder that are not logs
}

func (o *opener) listSkipped() string {
	const most = 3
	if len(o.skipped) == 1 {
		return "1 file that is not a log: " + o.skipped[0]
	}
	names := strings.Join(o.skipped[:min(len(o.skipped), most)], ", ")
	if len(o.skipped) > most {
		names += ", …"
	}
	return fmt.Sprintf("%d files that are not logs: %s", len(o.skipped), names)
}

func (o *opener) open(path string) ([]format.Source, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return o.openFolder(path)
	}
	source, err := formatOf(path, formats).Open(path)
	source.Folder = filepath.Dir(path)
	return []format.Source{source}, cmp.Or(err, o.looked())
}

func formatOf(path string, among []*format.Format) *format.Format {
	for _, f := range among {
		if f.Recognises != nil && f.Recognises(path) {
			return f
		}
	}
	return fallback
}

func (o *opener) openFolder(folder string) (sources []format.Source, _ error) {
	together := map[*format.Format][]string{} // the files of the formats that open a folder's at once
	var unknown error
	err := eachFile(folder, func(path string) error {
		extension := strings.ToLower(filepath.Ext(textfile.WithoutGz(path)))
		lacksExtension := func(f *format.Format) bool { return !slices.Contains(f.Extensions, extension) }
		switch f := formatOf(path, slices.DeleteFunc(slices.Clone(formats), lacksExtension)); {
		case lacksExtension(f):
			o.skipped = append(o.skipped, path)
		case f.OpenFolder != nil:
			together[f] = append(together[f], path)
		default:
			source, err := f.Open(path)
			if errors.As(err, new(format.NotALog)) {
				o.skipped, unknown = append(o.skipped, path), cmp.Or(unknown, err)
				break
			} else if err != nil {
				return err
			}
			source.Folder = folder
			sources = append(sources, source)
		}
		return o.looked()
	})
	if err != nil {
		return nil, err
	}
	for _, f := range formats {
		if together[f] != nil {
			found, err := f.OpenFolder(together[f])
			if err != nil {
				return nil, err
			}
			sources = append(found, sources...)
		}
	}
	if len(sources) == 0 {
		return nil, cmp.Or(unknown, record.InputErrorf("%s holds no logs with trials", folder))
	}
	return sources, nil
}

// eachFile goes in the order of the paths, and passes over what is hidden.
func eachFile(folder string, use func(path string) error) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return textfile.Unreadable(folder, err)
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		} else if hidden || entry.IsDir() {
			return nil
		}
		return use(filepath.Join(folder, name))
	})
}
