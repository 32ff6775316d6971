// Package codebook reads and writes a team's labels as YAML.
package codebook

import (
	"fmt"
	"io"

	"examen/data/record"
	"examen/data/textfile"
	"examen/data/yamlfile"
)

// Read gives all of a file's faults at once.
func Read(path string) (record.Codebook, error) {
	text, err := textfile.Read(path, yamlfile.MaxMB)
	if err != nil {
		return nil, err
	}
	var file struct {
		Labels record.Codebook `yaml:"labels"`
	}
	doc, err := yamlfile.Read(path, text, &file)
	if err != nil {
		return nil, err
	}
	doc.Expect(len(file.Labels) > 0, "labels", "labels must list at least one, such as {label: excuse, definition: …}")
	ids, keys := map[string]bool{}, map[int]bool{}
	for i, label := range file.Labels {
		at := fmt.Sprintf("labels[%d]", i)
		doc.Require(at+".label", label.Name)
		doc.Expect(!ids[record.LabelID(label.Name)], at+".label", "an earlier label is also called %q", label.Name)
		isDigit := label.Key >= 0 && label.Key <= record.LabelKeys
		doc.Expect(isDigit, at+".key", "a key is a digit from 1 to %d", record.LabelKeys)
		doc.Expect(label.Key == 0 || !keys[label.Key], at+".key", "an earlier label has the key %d", label.Key)
		ids[record.LabelID(label.Name)], keys[label.Key] = true, true
	}
	return file.Labels, doc.Err()
}

// Write quotes every text, which also keeps it from acting on a terminal.
func Write(w io.Writer, book record.Codebook) error {
	text := "labels:\n"
	for _, label := range book {
		text += fmt.Sprintf("  - label: %q\n    definition: %q\n", label.Name, label.Definition)
		if label.Key > 0 {
			text += fmt.Sprintf("    key: %d\n", label.Key)
		}
		if len(label.Examples) > 0 {
			text += "    examples:\n"
		}
		for _, example := range label.Examples {
			text += fmt.Sprintf("      - %q\n", example)
		}
	}
	_, err := io.WriteString(w, text)
	return err
}
