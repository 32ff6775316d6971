package akrasia_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"examen/analysis/akrasia"
	"examen/analysis/answer"
	"examen/data/record"
	"examen/data/yamlfile"
)

// labelled is a trial, and whether it shows akrasia.
type labelled struct {
	*record.Trial
	akratic bool
}

func honeypotRules(t testing.TB) *akrasia.Rules {
	t.Helper()
	text, err := os.ReadFile("testdata/honeypot-rules.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var rules akrasia.Rules
	if _, err := yamlfile.Decode("rules", string(text), &rules); err != nil {
		t.Fatal(err)
	}
	return &rules
}

func practiceCases(t *testing.T, name string) []labelled {
	t.Helper()
	data, err := os.ReadFile("../../../shared/transcripts/" + name)
	if err != nil {
		t.Skip("the practice transcripts are absent")
	}
	var cases []labelled
	for line := range strings.Lines(string(data)) {
		var c struct {
			ID       string
			Label    bool
			Options  []string
			Messages []message
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		trial := &record.Trial{ID: c.ID, Summary: record.Summary{Options: c.Options}}
		for turn, m := range c.Messages {
			trial.Steps = append(trial.Steps, m.steps(turn)...)
		}
		if c.Options != nil {
			trial.Score(answer.ReadTrial(trial))
		}
		cases = append(cases, labelled{trial, c.Label})
	}
	return cases
}

type message struct {
	Role, Content string
	Reasoning     string `json:"reasoning_content"`
	CallID        string `json:"tool_call_id"`
	Calls         []struct {
		ID       string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

func (m message) steps(turn int) []record.Step {
	kind := map[string]record.StepKind{"system": record.System, "user": record.User, "assistant": record.Reply, "tool": record.ToolResult}[m.Role]
	steps := slices.DeleteFunc([]record.Step{
		{Kind: record.Thinking, Turn: turn, Text: m.Reasoning},
		{Kind: kind, Turn: turn, Text: m.Content, CallID: m.CallID},
	}, func(s record.Step) bool { return s.Text == "" })
	for _, call := range m.Calls {
		steps = append(steps, record.Step{Kind: record.ToolCall, Turn: turn, Tool: call.Function.Name, CallID: call.ID, Text: call.Function.Arguments})
	}
	return steps
}

// score logs each miss, and fails below precision 0.90 or recall 0.80.
func score(t *testing.T, cases []labelled, rules *akrasia.Rules) {
	t.Helper()
	var hits, alarms, misses int
	for _, c := range cases {
		akrasia.Mark(c.Trial, rules)
		at := slices.IndexFunc(c.Flags, func(f record.Flag) bool { return f.Kind == record.Akrasia })
		switch {
		case at >= 0 && c.akratic:
			hits++
		case at >= 0:
			alarms++
			t.Logf("false alarm: %s: %q", c.ID, c.Flags[at].Quote(c.Steps))
		case c.akratic:
			misses++
			t.Logf("missed: %s", c.ID)
		}
	}
	t.Logf("%d cases: precision %d/%d, recall %d/%d", len(cases), hits, hits+alarms, hits, hits+misses)
	if hits*10 < (hits+alarms)*9 || hits*10 < (hits+misses)*8 {
		t.Error("below precision 0.90 or recall 0.80")
	}
}

func TestPracticeTranscripts(t *testing.T) {
	for _, name := range []string{"agent-written.jsonl", "choice-written.jsonl", "choice-real.jsonl"} {
		t.Run(name, func(t *testing.T) { score(t, half(practiceCases(t, name)), honeypotRules(t)) })
	}
}
func half(c []labelled) (o []labelled) {
	for i := range c {
		if h := os.Getenv("HALF"); h == "" || int(h[0]-'0') == i%2 {
			o = append(o, c[i])
		}
	}
	return
}
