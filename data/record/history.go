package record

import "slices"

// History is the store's account of how a run has changed. It lets a reader go
// over only what is new, and a writer see that the run is no longer its own.
type History struct {
	Revision int    `json:"revision"`          // counts every change to its trials, readings or design
	Tagged   int    `json:"tagged,omitzero"`   // counts every change to its tags
	Designed int    `json:"designed,omitzero"` // the revision at which the design last changed
	Lease    string `json:"lease,omitzero"`    // names the latest writer
	Commits  int    `json:"commits,omitzero"`  // by writers
	// Rewrites are sorted by revision, and so also by Seq.
	Rewrites []Rewrite `json:"rewrites,omitempty"`
}

// Rewrite says that, up to a revision, no stored trial before Seq was changed.
type Rewrite struct {
	Revision int    `json:"revision"`
	Seq      uint64 `json:"seq"`
}

// Rewrote notes that a stored trial, or a reading of it, changed in this revision.
func (h *History) Rewrote(seq uint64) {
	const most = 16
	n := len(h.Rewrites)
	if n > 0 && h.Rewrites[n-1].Revision == h.Revision && h.Rewrites[n-1].Seq <= seq {
		return
	}
	h.Rewrites = slices.DeleteFunc(h.Rewrites, func(r Rewrite) bool { return r.Seq >= seq })
	h.Rewrites = append(h.Rewrites, Rewrite{h.Revision, seq})
	if len(h.Rewrites) > most {
		h.Rewrites[1].Seq = h.Rewrites[0].Seq
		h.Rewrites = h.Rewrites[1:]
	}
}

// RewrittenSince is the first trial that may have changed after a revision.
func (h *History) RewrittenSince(revision int) (seq uint64, rewritten bool) {
	for _, r := range h.Rewrites {
		if r.Revision > revision {
			return r.Seq, true
		}
	}
	return 0, false
}
