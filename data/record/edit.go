package record

import (
	"crypto/sha256"
	"fmt"
	"time"
)

// Edit is the last change to a tag or a review. It outlasts a deletion, so that
// merging an older copy of the trial cannot undo one.
type Edit struct {
	At      time.Time `json:"at"`
	Deleted bool      `json:"deleted,omitzero"`
}

// EditKey names a tag or a review in every copy of its trial. It is a digest, so
// that an export does not give away what was deleted.
type EditKey string

// Edits are one trial's.
type Edits map[EditKey]Edit

// EditKey is the same for tags that differ only in their note.
func (t Tag) EditKey() EditKey {
	return editKey("tag", t.By, LabelID(t.Label), fmt.Sprint(t.Span))
}

// EditKey names a person's review.
func (r Reader) EditKey() EditKey { return editKey("review", r.Coder, r.Flag) }

func editKey(parts ...string) EditKey {
	digest := sha256.Sum256(fmt.Appendf(nil, "%+q", parts))
	return EditKey(fmt.Sprintf("%x", digest[:8]))
}

// Next is an edit made now. It is the later one even if e came from a clock that runs ahead.
func (e Edit) Next(deleted bool) Edit {
	now := time.Now().UTC()
	if !now.After(e.At) {
		now = e.At.Add(time.Microsecond)
	}
	return Edit{At: now, Deleted: deleted}
}
