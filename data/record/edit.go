package record

import (
	"crypto/sha256"
	"fmt"
	"time"
)

// Edit is the last change to a tag or a review. It outlasts a deletion, so that
// merging an older copy of the trial cannot undo one.
type Edit struct {
	At      time.Time `json:"at,omitzero"` // zero for what came with an import, and has not changed since
	Deleted bool      `json:"deleted,omitzero"`
	ByHand  HandEdit  `json:"by_hand,omitzero"`
}

// HandEdit describes a change that was made in a file and then merged. Files that were
// edited from one export all name the same version, so only their own times order them.
type HandEdit struct {
	Base  time.Time `json:"base,omitzero"` // the At of the version that was exported
	Was   string    `json:"was"`           // a digest of that version
	File  string    `json:"file"`          // a digest of the file's path
	Saved time.Time `json:"saved"`
}

// EditKey names a tag or a review in every copy of its trial. It is a digest, so
// that an export does not give away what was deleted.
type EditKey string

// Edits are one trial's.
type Edits map[EditKey]Edit

// EditKey is the same for tags that differ only in their note.
func (t Tag) EditKey() EditKey {
	return EditKey(EditDigest("tag", t.By, LabelID(t.Label), fmt.Sprint(t.Span)))
}

// EditKey names a person's review.
func (r Reader) EditKey() EditKey { return EditKey(EditDigest("review", r.Coder, r.Flag)) }

// EditDigest stands for texts that an edit must recognise, and not reveal.
func EditDigest(parts ...string) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%+q", parts))
	return fmt.Sprintf("%x", digest[:8])
}

// ListEdits gives every tag and review an entry in Edits, so that a merge can tell them from any written by hand.
func (t *Trial) ListEdits() {
	list := func(key EditKey) {
		if t.Edits == nil {
			t.Edits = Edits{}
		}
		if _, listed := t.Edits[key]; !listed {
			t.Edits[key] = Edit{}
		}
	}
	for _, tag := range t.Tags {
		list(tag.EditKey())
	}
	for _, reading := range t.Readings {
		if reading.By == ByPerson {
			list(reading.EditKey())
		}
	}
}

// Next is an edit made now. It is the later one even if e came from a clock that runs ahead.
func (e Edit) Next(deleted bool) Edit {
	now := time.Now().UTC()
	if !now.After(e.At) {
		now = e.At.Add(time.Microsecond)
	}
	return Edit{At: now, Deleted: deleted}
}
