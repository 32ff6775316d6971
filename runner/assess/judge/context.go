package judge

import (
	"cmp"
	"errors"
	"math/bits"
	"sync"

	"examen/data/record"
	"examen/runner/provider"
)

// A transcript gets this many bytes of a prompt, until the judge shows that it has less room.
const (
	firstRoom, leastRoom = 600_000, 2000
	notesShare           = 5 // notes get one part in so many
)

// context is what a judge's replies have shown of the size of its context.
type context struct {
	mu         sync.Mutex
	bytes      int
	mostTokens int64 // in any prompt
}

func (c *context) room() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return cmp.Or(c.bytes, firstRoom)
}

func (c *context) lower(bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bytes = min(bytes, cmp.Or(c.bytes, firstRoom))
}

type fit int

const (
	fits fit = iota
	mayBeCut
	tooLong
)

// fitOf says whether a prompt of so many bytes fitted. Most servers refuse one that
// does not. Ollama drops the excess, and then counts exactly the size of its context.
func (c *context) fitOf(bytes int, response *provider.Response, err error) fit {
	if fault, failed := errors.AsType[*provider.Fault](err); failed && fault.TooLong {
		return tooLong
	} else if err != nil {
		return fits
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	const smallestContext, mostBytesPerToken = 2047, 8
	tokens, most := response.Usage.Prompt(), c.mostTokens
	c.mostTokens = max(most, tokens)
	isContextSize := bits.OnesCount64(uint64(tokens+tokens%2)) == 1
	isShort := response.Usage.Output > 0 && response.Usage.Output < int64(Settings.MaxTokens/2)
	noRoomToReply := response.Ending == record.TokenCap && isShort
	switch {
	case tokens < smallestContext:
		return fits
	case noRoomToReply, int64(bytes) > mostBytesPerToken*tokens, isContextSize && tokens == most:
		return tooLong
	case isContextSize && tokens > most: // once may be chance
		return mayBeCut
	}
	return fits
}
