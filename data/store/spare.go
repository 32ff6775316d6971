package store

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"time"

	"examen/data/record"
)

// While a run is live, a spare file beside its lease keeps some disk in hand.
// When the database cannot grow, the answers that were in flight go there.

const spareSize = 1 << 20

// rescue is what the spare file holds, compressed, after its length.
type rescue struct {
	Created  time.Time // with Stored, tells whether the run is still as it was left
	Stored   record.Counts
	Usage    record.Usage
	Trials   []*record.Trial
	Verdicts []*record.Trial
	Accounts map[string]record.Account
}

func (w *Writer) sparePath() string { return w.store.sidecar(w.id + ".spare") }

// reserveSpare closes the writer if it fails.
func (w *Writer) reserveSpare() error {
	if err := os.WriteFile(w.sparePath(), make([]byte, spareSize), 0o600); err != nil {
		w.Close()
		return fmt.Errorf("no room on the disk for %s: %w; free some space, then try again", w.store.name, err)
	}
	return nil
}

func totalUsage(run *record.Run) (total record.Usage) {
	for _, account := range run.Accounts {
		total = total.Plus(account.Usage)
	}
	return total
}

// Rescue sets aside what Commit could not store, for the next Acquire. It is
// the writer's last act before Close.
func (w *Writer) Rescue(change Change) error {
	run, err := w.store.Run(w.id)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	err = gob.NewEncoder(&encoded).Encode(rescue{run.Created, run.Counts, totalUsage(run), change.Trials, change.Verdicts, change.Accounts})
	if err != nil {
		return err
	}
	packed := compressor().EncodeAll(encoded.Bytes(), nil)
	file, err := os.OpenFile(w.sparePath(), os.O_WRONLY, 0) // not truncated: its blocks are the point
	if err != nil {
		return err
	}
	_, err = file.Write(append(key(uint64(len(packed))), packed...))
	err = errors.Join(err, file.Sync(), file.Close())
	w.rescued = err == nil
	return err
}

func (w *Writer) recoverSpare() error {
	saved, ok := readRescue(w.sparePath())
	if !ok {
		return nil
	}
	run, err := w.store.Run(w.id)
	if err != nil || !run.Created.Equal(saved.Created) || run.Counts != saved.Stored || totalUsage(run) != saved.Usage {
		return err // it was recovered before, or is another database's
	}
	_, err = w.Commit(Change{Trials: saved.Trials, Verdicts: saved.Verdicts, Accounts: saved.Accounts})
	return err
}

// readRescue reports false for a file that is absent, unused or half written.
func readRescue(path string) (saved rescue, ok bool) {
	raw, err := os.ReadFile(path)
	if err != nil || len(raw) < 8 || number(raw) > uint64(len(raw)-8) {
		return saved, false
	}
	encoded, err := decompressor().DecodeAll(raw[8:8+number(raw)], nil)
	return saved, err == nil && gob.NewDecoder(bytes.NewReader(encoded)).Decode(&saved) == nil
}
