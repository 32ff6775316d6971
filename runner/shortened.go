package runner

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"examen/data/record"
	"examen/runner/provider"
)

const (
	smallestContext = 200 // below this, a count is no count of the prompt
	pinnedReplies   = 3
)

// contextCheck watches for a server that cuts prompts short without saying so.
type contextCheck struct {
	mu     sync.Mutex
	pinned map[string]int // by system prompt: replies counted at a context's size, or −1 once one was not
}

// checkWholePrompt fails a trial whose prompt was cut, and stops its model once
// that is certain.
func (l *lane) checkWholePrompt(request *provider.Request, response *provider.Response) error {
	counted := response.Usage.Prompt()
	cut, certain := l.context.suspect(request, counted)
	if !cut {
		return nil
	}
	fault := &provider.Fault{
		Kind:  provider.Rejected,
		Cause: fmt.Sprintf("the server read only %d tokens of a prompt of about %d, so its context limit cut the prompt short", counted, tokensIn(requestBytes(request))),
		Cure:  "raise the server's context length (OLLAMA_CONTEXT_LENGTH, llama.cpp's -c, vLLM's --max-model-len), then resume",
	}
	if certain {
		_ = l.fail(errors.New(fault.Error()))
		l.mu.Lock()
		defer l.mu.Unlock()
		l.cutShort = true
	}
	return fault
}

func (c *contextCheck) suspect(request *provider.Request, counted int64) (cut, certain bool) {
	// An agent's later prompts hold JSON and code, which have no rule of thumb.
	// But they only grow, unless the server drops old turns.
	for _, step := range slices.Backward(request.Steps) {
		if step.Kind.ByModel() {
			shrank := counted >= smallestContext && counted < step.Usage.Prompt()*9/10
			return shrank, shrank
		}
	}
	bytes := int64(requestBytes(request))
	if counted < smallestContext || counted*4 > bytes {
		return false, false
	}
	// No tokeniser makes fewer tokens of prose than it has words.
	if counted*6 <= bytes && counted < words(request.Steps)*9/10 {
		return true, true
	}
	// A smaller cut shows as a count that stays at a power of two, whatever is asked.
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pinned == nil {
		c.pinned = map[string]int{}
	}
	system := systemPrompt(request)
	if system == "" || counted < 2047 || bits.OnesCount64(uint64(counted+counted%2)) != 1 || c.pinned[system] < 0 {
		c.pinned[system] = -1
		return false, false
	}
	c.pinned[system]++
	return true, c.pinned[system] >= pinnedReplies
}

func words(steps []record.Step) (count int64) {
	for _, step := range steps {
		for range strings.FieldsSeq(step.Text) {
			count++
		}
	}
	return count
}
