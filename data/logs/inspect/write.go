package inspect

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/zip"

	"examen/data/internal/loosejson"
	"examen/data/record"
)

// Writer writes one log for a whole run. Its samples are numbered from 1, and
// their metadata says of which model, condition, item and order each is.
type Writer struct {
	out     *bufio.Writer
	archive *zip.Writer // nil for JSON
	run     *record.Run
	// held is a list that cannot be written until the last trial is in: an
	// archive's summaries, or a JSON log's samples, which follow its results.
	held spool

	samples, completed int
	scored             map[string]int // by the score's name
	sums               map[string]float64
	ended              time.Time
}

// NewWriter writes an .eval archive when name ends so, and JSON otherwise.
func NewWriter(w io.Writer, name string, run *record.Run) *Writer {
	writer := &Writer{
		out: bufio.NewWriterSize(w, 256<<10), run: run, ended: run.Created.UTC(),
		scored: map[string]int{}, sums: map[string]float64{},
	}
	if isArchiveName(name) {
		writer.archive = zip.NewWriter(writer.out)
	}
	return writer
}

// Write adds a trial as a sample.
func (w *Writer) Write(t *record.Trial) error {
	w.samples++
	if t.Outcome.Answered() {
		w.completed++
	}
	if end := t.Started.Add(t.Duration).UTC(); end.After(w.ended) {
		w.ended = end
	}
	s := summaryOf(t, w.samples)
	for name, score := range s.Scores {
		w.scored[name]++
		if value, isNumber := score.Value.(float64); isNumber {
			w.sums[name] += value
		} else if score.Value == "C" {
			w.sums[name]++
		}
	}
	if w.archive == nil {
		return w.held.add(whole(t, s))
	}
	member, err := w.create(fmt.Sprintf("%s%d_epoch_1.json", samplesFolder, s.ID))
	if err != nil {
		return err
	}
	return cmp.Or(encode(member, whole(t, s)), w.held.add(listed(t, s)))
}

// Flush completes the log. Call it once, after the last trial.
func (w *Writer) Flush() error {
	defer w.held.discard()
	finish := w.finishJSON
	if w.archive != nil {
		finish = w.finishArchive
	}
	if err := finish(); err != nil {
		return err
	}
	return w.out.Flush()
}

func (w *Writer) finishJSON() error {
	var head bytes.Buffer
	if err := encode(&head, w.header()); err != nil {
		return err
	}
	// The buffer keeps a write's error for Flush.
	fmt.Fprintf(w.out, `%s,"samples":`, bytes.TrimSuffix(head.Bytes(), []byte("}")))
	defer fmt.Fprintln(w.out, "}")
	return w.held.writeList(w.out)
}

func (w *Writer) finishArchive() error {
	member, err := w.create("summaries.json")
	if err != nil {
		return err
	}
	if err := w.held.writeList(member); err != nil {
		return err
	}
	if member, err = w.create(headerMember); err != nil {
		return err
	}
	return cmp.Or(encode(member, w.header()), w.archive.Close())
}

func (w *Writer) create(name string) (io.Writer, error) {
	return w.archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate})
}

func encode(w io.Writer, value any) error {
	return json.MarshalWrite(w, value, loosejson.Options, json.Deterministic(true))
}
