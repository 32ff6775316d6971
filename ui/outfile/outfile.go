// Package outfile matches the name of a file to what is written in it, for the
// commands' -o and the dashboard's "Save as".
package outfile

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"examen/data/record"
)

// formatOfExtension holds the extensions of what some command writes.
var formatOfExtension = map[string]string{
	"md": "md", "markdown": "md", "json": "json", "html": "html", "htm": "html",
	"jsonl": "jsonl", "ndjson": "jsonl", "csv": "csv", "eval": "inspect", "tsv": "tsv", "yaml": "yaml", "yml": "yaml",
	"tex": "tex", "latex": "tex",
}

// foreignExtensions promise a format that no command writes. Any other, such as
// .txt or .log, promises nothing.
var foreignExtensions = strings.Fields(`
	pdf ps eps doc docx odt rtf pages epub typ rst adoc org qmd rmd ipynb xhtml mhtml
	ppt pptx odp key xls xlsx xlsm xlsb ods numbers
	png jpg jpeg gif svg webp bmp tif tiff heic avif
	xml toml ini json5 msgpack cbor
	parquet pq arrow feather avro orc pkl pickle npy npz h5 hdf5 mat rds rda rdata sav dta
	db sqlite sqlite3 duckdb sql zip gz gzip tgz tar bz2 xz zst zstd lz4 br 7z rar`)

var usualExtensions = map[string]string{"text": ".txt", "inspect": ".eval", "study": ".json"}

// Extension is how the name of a file in a format usually ends.
func Extension(format string) string { return cmp.Or(usualExtensions[format], "."+format) }

// Format is the format to write: the one given, or else the one that the path's
// extension implies, or else the first on offer. It refuses an extension that
// promises something else.
func Format(path, given string, offered ...string) (string, error) {
	extension := strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), ".")
	implied, known := formatOfExtension[extension]
	switch {
	case given == "latex":
		return Format(path, "tex", offered...)
	case slices.Contains(offered, implied):
		return cmp.Or(given, implied), nil
	case !known && !slices.Contains(foreignExtensions, extension):
		return cmp.Or(given, offered[0]), nil
	case implied == "json" && (given == "inspect" || given == "jsonl" || given == "study"):
		return given, nil
	}
	var names []string
	for _, format := range offered {
		names = append(names, Extension(format))
	}
	return "", record.InputErrorf("%s: examen does not write this as a .%s file; end the name in %s",
		path, extension, strings.Join(names, " or "))
}
