package transfer

import (
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"slices"
	"sync"

	"examen/data/dataset"
	"examen/data/record"
	"examen/data/store"
	"examen/runner/provider/price"
)

// CheckOutput refuses to write over a database, or over a file that one of the designs was made from.
func CheckOutput(db, path string, designs ...*record.Design) error {
	if store.IsDatabase(db, path) {
		return record.InputErrorf("%s is a database; name another file", path)
	}
	target, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to lose
	}
	isTarget := func(input string) bool {
		info, err := os.Stat(input)
		return err == nil && os.SameFile(info, target)
	}
	// A dataset is also known by its content, since it may have moved since the run.
	checksum := sync.OnceValue(func() string { return checksumOf(path, target) })
	isDataset := func(set record.Dataset) bool { return set.Checksum != "" && set.Checksum == checksum() }
	isInput := func(design *record.Design) bool {
		return slices.ContainsFunc(design.Inputs, isTarget) || slices.ContainsFunc(design.Datasets, isDataset)
	}
	settings := []string{".env", price.FileName, os.Getenv(price.Variable)}
	if slices.ContainsFunc(settings, isTarget) || slices.ContainsFunc(designs, isInput) {
		return record.InputErrorf("%s is one of a run's inputs; name another file", path)
	}
	return nil
}

// CheckOutput is the function of that name for the designs, and for every study in the database.
func (f Files) CheckOutput(path string, designs ...*record.Design) error {
	if _, err := os.Stat(path); err != nil {
		return CheckOutput(f.store.Name(), path)
	}
	runs, err := f.store.Runs()
	if err != nil {
		return err
	}
	for _, run := range runs {
		// What another run imported is often an export, which is meant to be written again.
		if run.Kind == record.ImportRun {
			continue
		}
		if design, err := f.store.Design(run.ID); err == nil {
			designs = append(designs, design)
		}
	}
	return CheckOutput(f.store.Name(), path, designs...)
}

// checksumOf is empty for a file that cannot be a dataset.
func checksumOf(path string, info fs.FileInfo) string {
	if !info.Mode().IsRegular() || info.Size() > dataset.MaxMB<<20 {
		return ""
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
