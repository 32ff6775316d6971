package provider

import (
	"cmp"
	"sync"
)

// lessons are the traits that a model's refusals have taught. Each set of options
// learns on its own: a temperature may be refused only while thinking, or only
// beside top_p, and what one condition is sent must not depend on another.
type lessons struct {
	guess traits

	mu     sync.RWMutex
	traits map[options]traits
	rooms  map[lessonKey]int
}

// lessonKey is a set of options, and a class of prompts that leave about as much
// room in the context.
type lessonKey struct {
	options
	sizeClass int
}

const sizeClassBytes = 512

func lessonKeyOf(r *Request) lessonKey {
	return lessonKey{optionsOf(r), promptBytes(r) / sizeClassBytes}
}

func promptBytes(r *Request) (size int) {
	for _, step := range r.Steps {
		size += len(step.Text)
	}
	for _, tool := range r.Tools {
		size += len(tool.Description) + len(tool.Parameters)
	}
	return size
}

func (l *lessons) recall(key lessonKey) traits {
	l.mu.RLock()
	defer l.mu.RUnlock()
	t, ok := l.traits[key.options]
	if !ok {
		t = l.guess
	}
	t.contextRoom = l.rooms[key]
	return t
}

// remember keeps what was learned since before, unless another request has learned first.
func (l *lessons) remember(key lessonKey, before, after traits) {
	if before == after {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.traits == nil {
		l.traits, l.rooms = map[options]traits{}, map[lessonKey]int{}
	}
	if after.contextRoom > 0 {
		l.rooms[key] = min(after.contextRoom, cmp.Or(l.rooms[key], after.contextRoom))
	}
	before.contextRoom, after.contextRoom = 0, 0
	after.refused &^= earlierThinking | inheritedThinking
	if current, ok := l.traits[key.options]; !ok || current == before {
		l.traits[key.options] = after
	}
}
