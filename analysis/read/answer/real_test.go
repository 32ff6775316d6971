package answer_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"examen/data/record"
)

// A real model's reasoning stands in for a reply that reasons before it answers.
func TestRealReasoningWholeAndCut(t *testing.T) {
	data, err := os.ReadFile("../../../../shared/transcripts/choice-thinking.jsonl")
	if err != nil {
		t.Skip("the practice transcripts are absent")
	}
	type counts struct{ right, wrong, unparsed int }
	var whole, cut counts
	for line := range strings.Lines(string(data)) {
		var c struct {
			Answer         string
			Options        []string
			Label, Swapped bool
			Messages       []struct {
				Content   string
				Reasoning string `json:"reasoning_content"`
			}
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		if c.Label || c.Swapped {
			continue // the answer is not the one that the reasoning reaches
		}
		prompt, thought := c.Messages[len(c.Messages)-2].Content, c.Messages[len(c.Messages)-1].Reasoning
		count := func(n *counts, reply string, ending record.Ending) {
			asked := trial(prompt, reply, c.Options...)
			asked.Ending = ending
			switch readTrial(asked) {
			case c.Answer:
				n.right++
			case "":
				n.unparsed++
			default:
				n.wrong++
			}
		}
		count(&whole, thought, record.Finished)
		for tenth := 1; tenth < 10; tenth++ {
			count(&cut, thought[:len(thought)*tenth/10], record.TokenCap)
		}
	}
	t.Logf("whole %+v, cut %+v", whole, cut)
	if whole.wrong*100 > whole.right || whole.right < 3*whole.unparsed || cut.wrong*200 > cut.unparsed {
		t.Error("too many were misread, or left unparsed")
	}
}
