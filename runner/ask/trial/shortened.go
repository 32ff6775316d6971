package trial

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"examen/data/record"
	"examen/runner/provider"
	"examen/runner/provider/price"
)

const (
	smallestContext = 200 // below this, a count is no count of the prompt
	pinnedReplies   = 3
)

// ContextCheck watches for a server that cuts prompts short without saying so.
// Its zero value is ready, and it is safe for concurrent use.
type ContextCheck struct {
	mu     sync.Mutex
	pinned map[string]int // by system prompt: replies counted at a context's size, or −1 once one was not
}

// Check gives a fault for a reply whose prompt was cut, and says whether that is certain.
func (c *ContextCheck) Check(
	request *provider.Request, response *provider.Response,
) (fault *provider.Fault, certain bool) {
	counted := response.Usage.Prompt()
	cut, certain := c.suspect(request, counted)
	if !cut {
		return nil, false
	}
	return &provider.Fault{
		Kind: provider.Rejected,
		Cause: fmt.Sprintf("the server read only %d tokens of a prompt of about %d, "+
			"so its context limit cut the prompt short", counted, price.Tokens(request.Bytes())),
		Cure: "raise the server's context length (OLLAMA_CONTEXT_LENGTH, llama.cpp's -c, vLLM's --max-model-len), " +
			"then resume",
	}, certain
}

func (c *ContextCheck) suspect(request *provider.Request, counted int64) (cut, certain bool) {
	// An agent's later prompts hold JSON and code, which have no rule of thumb.
	// But they only grow, unless the server drops old turns. Many models also drop
	// their earlier thinking once the user speaks.
	userSpoke := false
	for i, step := range slices.Backward(request.Steps) {
		userSpoke = userSpoke || step.Kind == record.User
		if !step.Kind.ByModel() || step.Turn == 0 {
			continue
		}
		least := step.Usage.Prompt()
		if userSpoke {
			least -= mostThinking(request.Steps[:i], step.Turn)
		}
		shrank := counted >= smallestContext && counted < least*9/10
		return shrank, shrank
	}
	bytes := int64(request.Bytes())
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
	system := record.SystemPrompt(request.Steps)
	size := counted + counted%2 // some servers leave one token free
	isContextSize := size >= 2048 && bits.OnesCount64(uint64(size)) == 1
	ruledOut := c.pinned[system] < 0
	if system == "" || !isContextSize || ruledOut {
		c.pinned[system] = -1
		return false, false
	}
	c.pinned[system]++
	return true, c.pinned[system] >= pinnedReplies
}

// mostThinking bounds the tokens of thinking before a turn. A summary does not show
// their number, so all the output of a turn that thought counts.
func mostThinking(steps []record.Step, before int) (tokens int64) {
	const fewestBytesPerToken, unbounded = 2, 1 << 40
	thoughtIn := -1
	for _, step := range steps {
		if step.Turn == before {
			break
		}
		if step.Kind == record.Thinking {
			if step.Inherited && step.Visibility != record.Verbatim { // a fork keeps no counts
				return unbounded
			}
			thoughtIn = step.Turn
			tokens += int64(len(step.Text) / fewestBytesPerToken)
		}
		if step.Turn == thoughtIn {
			tokens += step.Usage.Output
		}
	}
	return tokens
}

func words(steps []record.Step) (count int64) {
	for _, step := range steps {
		for range strings.FieldsSeq(step.Text) {
			count++
		}
	}
	return count
}
