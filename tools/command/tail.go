package command

import "sync"

// Tail keeps the end of what is written to it. It is safe for concurrent use.
type Tail struct {
	Size int // in bytes

	mu      sync.Mutex
	text    []byte
	written int
}

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text, t.written = append(t.text, p...), t.written+len(p)
	t.text = t.text[max(0, len(t.text)-t.Size):]
	return len(p), nil
}

// Written counts all the bytes so far.
func (t *Tail) Written() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.written
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
