package transcript

import (
	"io"
	"maps"
	"slices"

	"examen/data/logs/format"
	"examen/data/record"
)

// JSONL is examen's own format. It also reads the JSON logs of other programs.
var JSONL = format.Format{
	Name:       "jsonl",
	Extensions: []string{".jsonl", ".json", ".traj", ".ndjson"},
	Open:       open,
	Align:      align,
	NewWriter:  func(w io.Writer, _ format.Export) format.Writer { return NewWriter(w) },
}

// CSV is only written.
var CSV = format.Format{
	Name: "csv",
	NewWriter: func(w io.Writer, e format.Export) format.Writer {
		return NewCSVWriter(w, flagNames(e.Run, e.Design), e.Design.Columns())
	},
}

func flagNames(run *record.Run, design *record.Design) []string {
	names := slices.Collect(maps.Keys(run.Counts.Flags))
	for _, spec := range design.Flags {
		for _, name := range spec.Names() {
			names = append(names, spec.ReaderOf(name).Name())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
