package dataset

import (
	"bytes"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"examen/data/record"
	"examen/data/textfile"
)

const parquetMagic = "PAR1"

var unreadExtensions = strings.Fields(".xlsx .xls .ods .numbers .arrow .feather .zip .tar .tgz .bz2 .xz .zst")

// source reads the files of one dataset.
type source struct {
	mapping mapping
	vet     func(path, text string) error
	sum     hash.Hash // of all that was read
	name    string
}

func (s *source) read(path string) (*table, error) {
	shards, err := shardsOf(path)
	if err != nil {
		return nil, err
	}
	var t *table
	if shards == nil {
		t, err = s.readFile(path)
	} else {
		t, err = s.readShards(shards)
	}
	if err == nil && len(t.rows) == 0 {
		return nil, errNoItems(path)
	}
	return t, err
}

// bytesOf gives what a file holds, gzipped or not.
func (s *source) bytesOf(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, textfile.Unreadable(path, err)
	}
	defer file.Close()
	raw, err := textfile.Bytes(path, file, MaxMB)
	if err != nil {
		return nil, err
	}
	s.sum.Write(raw)
	unpacked, err := textfile.Unpacked(bytes.NewReader(raw))
	if err != nil {
		return nil, textfile.Unreadable(path, err)
	}
	return textfile.Bytes(path+", unpacked", unpacked, MaxMB)
}

func (s *source) readFile(path string) (*table, error) {
	extension := strings.ToLower(filepath.Ext(textfile.WithoutGz(path)))
	if slices.Contains(unreadExtensions, extension) {
		return nil, record.InputErrorf("%s: %s files are not read; save it as CSV UTF-8, JSONL or Parquet",
			path, extension)
	}
	raw, err := s.bytesOf(path)
	if err != nil {
		return nil, err
	}
	t, err := s.readTable(path, extension, raw)
	if err != nil || len(t.rows) == 0 {
		return t, err
	}
	return t, s.addLabelsFile(t)
}

func (s *source) readTable(path, extension string, raw []byte) (*table, error) {
	if bytes.HasPrefix(raw, []byte(parquetMagic)) || extension == ".parquet" {
		p := newParquetTable(s.vet)
		return p.table, p.addFile(path, raw)
	}
	text, err := textfile.Decode(path, bytes.NewReader(raw), MaxMB)
	if err != nil {
		return nil, err
	}
	if err := s.vet(path, text); err != nil {
		return nil, err
	}
	if strings.Contains(extension, "json") || strings.HasPrefix(strings.TrimSpace(text), `{"`) {
		return readJSON(path, text)
	}
	return readCSV(path, text, s.mapping)
}

// addLabelsFile reads the answers of dev.jsonl from dev-labels.lst, where PIQA
// and SIQA keep them, unless the table has its own.
func (s *source) addLabelsFile(t *table) error {
	if slices.ContainsFunc(t.columns, func(name string) bool { return isAmong(name, answerNames...) }) {
		return nil
	}
	path := filepath.Join(filepath.Dir(t.header.Path), nameOf(t.header.Path)+"-labels.lst")
	text, err := textfile.Read(path, MaxMB)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := s.vet(path, text); err != nil {
		return err
	}
	labels := strings.Fields(text)
	if len(labels) != len(t.rows) {
		return record.InputErrorf("%s: %d labels, but %s has %d items", path, len(labels), t.header.Path, len(t.rows))
	}
	t.columns = append(t.columns, "label")
	for i, label := range labels {
		t.rows[i].cells.Set("label", label)
	}
	_, err = io.WriteString(s.sum, text)
	return err
}
