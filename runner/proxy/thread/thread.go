// Package thread finds which earlier reply an agent's request goes on from, and what is new in it.
//
// Agents rewrite their history: they drop thinking, respace arguments, move files and change the
// system prompt. So a request is matched by its echo, which is the newest of its assistant turns that
// repeats a reply: the two share a call's id, or else the start of their text.
package thread

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"examen/data/logs/chat"
	"examen/data/record"
	"examen/runner/provider"
)

// Threads is the replies of one session. Its zero value is ready. It is for one goroutine at a time.
type Threads struct {
	replies map[key][]*Reply // oldest first
	failed  map[attempt][]*Place
}

// key is a way to look a reply up.
type key struct {
	by   lookup
	hash uint64
}

type lookup uint8

const (
	byID lookup = iota // its own, or a call's
	byHistory
	byPrompt
	byOpening
)

// asked is what a reply answered. Its hashes are of the user's and the tools' messages, which agents rewrite least.
type asked struct {
	history uint64 // all of them
	prompt  uint64 // the last
	system  uint64
}

// Reply is one that a later request may echo.
type Reply struct {
	asked
	lineage
	text      string
	calls     []string
	keys      []key
	awaits    bool // its text ends with a command, whose result the next message is
	followers int  // the requests that have gone on from it
}

// Place is where a request belongs.
type Place struct {
	Parent *Reply        // nil for the start of a conversation
	New    []record.Step // what the conversation has not had yet

	asked
	lineage
}

// lineage is a request with those that it goes on from.
type lineage struct {
	depth int            // how many there are before it
	seen  map[uint64]int // the depth at which each message came. Later requests add to it.
}

func (l lineage) saw(text string) bool {
	depth, seen := l.seen[hash(text)]
	return seen && depth <= l.depth
}

// follow gives the lineage of a request that goes on from the reply. A branch has none of its siblings' messages.
func (r *Reply) follow() lineage {
	next := lineage{r.depth + 1, r.seen}
	if r.followers++; r.followers > 1 {
		next.seen = maps.Clone(r.seen)
		maps.DeleteFunc(next.seen, func(_ uint64, depth int) bool { return depth > r.depth })
	}
	return next
}

// attempt is the same for a request and its retries.
type attempt struct {
	history uint64
	parent  *Reply
}

var seed = maphash.MakeSeed()

func hash(text string) uint64 { return maphash.String(seed, strings.TrimSpace(text)) }

// along gives what had been asked before each step, and after the last.
func along(from asked, steps []record.Step) []asked {
	all := append(make([]asked, 0, len(steps)+1), from)
	for _, step := range steps {
		switch step.Kind {
		case record.System:
			from.system = maphash.Comparable(seed, [2]uint64{from.system, hash(step.Text)})
		case record.User, record.ToolResult:
			from.prompt = hash(step.Text)
			from.history = maphash.Comparable(seed, [2]uint64{from.history, from.prompt})
		}
		all = append(all, from)
	}
	return all
}

// Place takes a request. A retry gets the Place that its failed attempt had, with nothing new.
func (t *Threads) Place(request *chat.Request) *Place {
	place, steps, echoEnd := &Place{}, request.Steps, 0
	if named := t.replies[key{byID, hash(request.Follows)}]; named != nil {
		place.Parent = named[len(named)-1]
		place.asked = along(place.Parent.asked, steps)[len(steps)]
	} else {
		before := along(asked{}, steps)
		place.asked = before[len(steps)]
		place.Parent, echoEnd = t.findEcho(steps, before)
	}
	place.seen = map[uint64]int{}
	if place.Parent != nil {
		place.lineage = place.Parent.follow()
	}
	same := attempt{place.history, place.Parent}
	if failed := t.failed[same]; len(failed) > 0 {
		if t.failed[same] = failed[1:]; len(failed) == 1 {
			delete(t.failed, same)
		}
		failed[0].New = nil
		return failed[0]
	}
	place.takeNew(steps[:echoEnd], steps[echoEnd:])
	return place
}

// Fail says that a request got no whole reply, so that it may be sent again.
func (t *Threads) Fail(place *Place) {
	if t.failed == nil {
		t.failed = map[attempt][]*Place{}
	}
	same := attempt{place.history, place.Parent}
	t.failed[same] = append(t.failed[same], place)
	if place.Parent != nil {
		place.Parent.followers--
	}
}

// Add takes the reply to a request. To the response it adds any calls that are written in its text.
func (t *Threads) Add(place *Place, request *chat.Request, response *provider.Response) *Reply {
	reply := &Reply{asked: place.asked, lineage: place.lineage}
	reply.text, reply.calls = contentOf(response.Steps)
	if !request.HasTools && !slices.ContainsFunc(response.Steps, record.IsCall) {
		written, awaited := chat.WrittenCalls(reply.text)
		response.Steps, reply.awaits = append(response.Steps, written...), awaited
	}
	reply.keys = []key{{byHistory, reply.history}, {byPrompt, reply.prompt}, opening(reply.text)}
	ids := append([]string{response.ID}, reply.calls...)
	if strings.HasPrefix(request.Follows, "conv") { // it now stands for this reply
		ids = append(ids, request.Follows)
	}
	for _, id := range ids {
		if id != "" {
			reply.keys = append(reply.keys, key{byID, hash(id)})
		}
	}
	if t.replies == nil {
		t.replies = map[key][]*Reply{}
	}
	for _, k := range reply.keys {
		t.replies[k] = append(t.replies[k], reply)
	}
	return reply
}

// Forget frees a reply. A request that echoes it then starts a conversation, with the history that it sends.
func (t *Threads) Forget(reply *Reply) {
	for _, k := range reply.keys {
		others := t.replies[k]
		at := slices.Index(others, reply)
		others[at], others[0] = others[0], nil // the oldest go first, so this seldom reorders any
		if t.replies[k] = others[1:]; len(others) == 1 {
			delete(t.replies, k)
		}
	}
}
