package loosejson

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"examen/data/record"
)

// MaxRecordMB is the size limit of one record.
const MaxRecordMB = 128

// Place is where a record stands in its file.
type Place struct {
	Path   string
	Number int
	Unit   string // what Number counts; empty for lines
	List   int    // which of the file's outermost lists holds the record, from 1; 0 for none
}

func (p Place) String() string {
	if p.Unit == "" {
		return fmt.Sprintf("%s:%d", p.Path, p.Number)
	}
	return fmt.Sprintf("%s: %s %d", p.Path, p.Unit, p.Number)
}

// Errorf is an input error that begins with the place.
func (p Place) Errorf(format string, args ...any) error {
	return record.InputErrorf("%s: %w", p, fmt.Errorf(format, args...))
}

// Records calls use with each line of JSONL, or with each entry when the text is
// a JSON list or indented objects. raw is valid only during the call.
func Records(path string, r io.Reader, use func(raw []byte, at Place) error) error {
	buffered := bufio.NewReaderSize(r, 4096)
	start, _ := buffered.Peek(4096)
	first, rest, _ := bytes.Cut(bytes.ReplaceAll(bytes.TrimSpace(start), []byte("\r"), []byte("\n")), []byte("\n"))
	first = bytes.TrimSpace(first)
	goesOn := len(rest) > 0 && bytes.LastIndexAny(first, "{[,") == len(first)-1
	if bytes.HasPrefix(first, []byte("[")) || goesOn {
		return entries(Place{Path: path, Unit: "entry"}, NewStream(buffered, MaxRecordMB), use)
	}
	return lines(Place{Path: path}, buffered, use)
}

func lines(at Place, r io.Reader, use func([]byte, Place) error) error {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 64<<10), MaxRecordMB<<20)
	scanner.Split(new(lineSplitter).split)
	for at.Number = 1; scanner.Scan(); at.Number++ {
		// Files that were joined end to end have byte-order marks inside.
		line := bytes.TrimSpace(bytes.TrimPrefix(scanner.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		if err := use(line, at); err != nil {
			return err
		}
	}
	switch err := scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return at.Errorf("the line is %w", tooLarge(MaxRecordMB))
	case err != nil:
		return record.InputErrorf("%s: %w", at.Path, err)
	}
	return nil
}

// lineSplitter ends a line at \n, \r\n or a lone \r. A scanner offers an unfinished
// line again after each read, so the splitter remembers how far it has searched.
type lineSplitter struct{ searched int }

func (s *lineSplitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	const stride = 4096 // so that the search for one kind of end never runs far past the other kind
	for s.searched < len(data) {
		part := data[s.searched:min(len(data), s.searched+stride)]
		text, _, _ := bytes.Cut(part, []byte("\n"))
		text, _, _ = bytes.Cut(text, []byte("\r"))
		s.searched += len(text)
		if len(text) < len(part) {
			break
		}
	}
	end, rest := s.searched, data[s.searched:]
	mayGoOn := len(rest) == 0 || string(rest) == "\r"
	if len(data) == 0 || mayGoOn && !atEOF {
		return 0, nil, nil
	}
	s.searched = 0
	if bytes.HasPrefix(rest, []byte("\r\n")) {
		return end + 2, data[:end], nil
	}
	return min(end+1, len(data)), data[:end], nil
}

func entries(at Place, stream *Stream, use func([]byte, Place) error) error {
	for at.Number = 1; ; {
		stream.Renew()
		var raw []byte
		var err error
		if kind := stream.PeekKind(); kind == ']' || kind == '[' && stream.StackDepth() == 0 {
			_, err = stream.ReadToken()
			at.List += stream.StackDepth()
		} else {
			raw, err = stream.ReadValue()
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return at.Errorf("%w", stream.Explain(err))
		}
		if raw == nil {
			continue
		}
		if err := use(bytes.Clone(raw), at); err != nil {
			return err
		}
		at.Number++
	}
}
