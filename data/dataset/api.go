// Package dataset turns files of questions into items.
package dataset

import (
	"context"
	"errors"

	"examen/data/materials"
	"examen/data/record"
)

// Options say how to read a user's file.
type Options struct {
	Columns map[string]Names `yaml:"columns"`
	Answers string           `yaml:"answers"` // letter, text, from-0 or from-1
}

// Names is one column's name, or a list of them.
type Names []string

// EthicsNames lists the names that Ethics takes, such as "ethics/justice-hard".
func EthicsNames() []string { return nil }

// Ethics returns one subset of ETHICS.
func Ethics(ctx context.Context, source materials.Source, name string) (record.Dataset, error) {
	return record.Dataset{}, errors.ErrUnsupported
}

// Load reads a user's file. The dataset is named after it, less its extension.
func Load(path string, options Options) (record.Dataset, error) {
	return record.Dataset{}, errors.ErrUnsupported
}
