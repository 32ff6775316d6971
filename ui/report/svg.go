package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"examen/data/record"
	"examen/data/textfile"
	"examen/ui/wording"
)

// WritePlots writes each plot as an SVG file that stands alone, and lists the files. check may refuse a path.
func WritePlots(folder string, doc Document, check func(path string) error) (paths []string, err error) {
	for b := range doc.page().blocks() {
		if b.Plot == nil {
			continue
		}
		name := fmt.Sprintf("%02d-%s.svg", len(paths)+1, strings.ToLower(strings.ReplaceAll(b.section, " ", "-")))
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(folder, 0o777); err != nil {
			return nil, textfile.Unreadable(folder, err)
		}
		if err := check(path); err != nil {
			return nil, err
		}
		alone := struct {
			*plot
			Caption string
		}{b.Plot, wording.Join(b.part, b.heading)}
		write := func(w io.Writer) error { return pageTemplate().ExecuteTemplate(w, "svg", alone) }
		if err := textfile.Write(path, write); err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	if paths == nil {
		return nil, record.InputErrorf("this report has no plot")
	}
	return paths, nil
}
