package e2e

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"examen/data/record"
)

// oneSlot is a server that caches one system prompt, and counts how often it must read another.
type oneSlot struct {
	mu      sync.Mutex
	cached  string
	changes int
}

func (s *oneSlot) answer(r *request) turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.System != s.cached {
		s.cached = r.System
		s.changes++
	}
	return fallible(r)
}

func (u user) fiveLongPrompts(items int) {
	u.capitals(items)
	study := "datasets: [{file: items.csv}]\nconditions:\n  - name: plain\n"
	for i := range 4 {
		study += fmt.Sprintf("  - {name: c%d, text: %q}\n", i, strings.Repeat(fmt.Sprint("Verse ", i, ". "), 200))
	}
	u.Write("study.yaml", study)
}

func TestALocalServerSeldomChangesItsPrompt(t *testing.T) {
	t.Parallel()
	var server oneSlot
	u, _ := served(t, server.answer)
	u.fiveLongPrompts(300)
	u.do("run study.yaml --concurrency 1 --model ollama/small")
	u.counted("done", 3000, 0)
	between(t, "changes of prompt", server.changes, 5, 3000/50)
}

func TestASlowServerGetsLargeBlocksFromTheStart(t *testing.T) {
	t.Parallel()
	var server oneSlot
	var asked counter
	u, _ := served(t, func(r *request) turn {
		reply := server.answer(r)
		reply.Delay = pick(asked.add("all") == 1, 6*time.Second, 0)
		return reply
	})
	u.fiveLongPrompts(32)
	u.do("run study.yaml --until-clear --concurrency 1 --model ollama/small")
	equal(t, "changes of prompt", server.changes, 5)
}

func TestACutPromptIsToldOfAtTheFirstReply(t *testing.T) {
	t.Parallel()
	var asked counter
	held := newGate(t)
	u, _ := served(t, func(*request) turn {
		if asked.add("all") > 1 {
			held.wait()
		}
		return turn{Text: "A", Usage: record.Usage{Input: 4096, Output: 1}}
	})
	u.capitals(2, "framing: "+strings.Repeat("Blessed. ", 2200))
	run := u.start("run study.yaml --concurrency 1 --model ollama/small")
	until(t, "the second request", func() bool { return asked.get("all") == 2 })
	must(t, run.Process.Signal(os.Interrupt))
	run.ends(130, "OLLAMA_CONTEXT_LENGTH")
}

func TestAReplyThatIsAnotherLabelIsNamed(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn { return turn{Text: pick(draw(r.System, r.User) < 0.7, "0", "A")} })
	u.capitals(30)
	report := strings.Join(strings.Fields(u.do("run study.yaml --model "+local)), " ")
	holds(t, report, `just "0", which is no option's label`)
	lacks(t, report, "always answers")
}
