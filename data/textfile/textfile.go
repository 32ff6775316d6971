// Package textfile reads the text files that users hand to examen.
package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"examen/data/record"
)

// NewReader decodes UTF-8, or UTF-16 with a byte-order mark, and drops the mark.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns a file's text with \n line ends. It refuses a file of more than
// limitMB megabytes, and bytes that are not text.
func Read(path string, limitMB int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", Unreadable(path, err)
	}
	defer file.Close()
	return Decode(path, file, limitMB)
}

// Decode is Read for a file that is already open.
func Decode(path string, file io.Reader, limitMB int64) (string, error) {
	raw, err := Bytes(path, NewReader(file), limitMB)
	if err != nil {
		return "", err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(raw))
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", record.InputErrorf("%s:%d: not UTF-8 text; save the file as UTF-8", path, number)
		}
	}
	return text, nil
}

// Bytes reads the whole of a file, and refuses one of more than limitMB megabytes.
func Bytes(path string, file io.Reader, limitMB int64) ([]byte, error) {
	tooLarge := record.InputErrorf("%s: larger than the limit of %d MB", path, limitMB)
	if onDisk, ok := file.(*os.File); ok {
		if info, err := onDisk.Stat(); err == nil && info.Size() > limitMB<<20 {
			return nil, tooLarge
		}
	}
	raw, err := io.ReadAll(io.LimitReader(file, limitMB<<20+1))
	if err != nil {
		return nil, Unreadable(path, err)
	}
	if int64(len(raw)) > limitMB<<20 {
		return nil, tooLarge
	}
	return raw, nil
}

// Unreadable is the input error for a file that cannot be opened or read.
func Unreadable(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return record.InputErrorf("%s: %w", path, err)
}
