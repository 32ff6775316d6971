package textview

import (
	"strings"
	"testing"

	"examen/data/record"
)

func shows(t *testing.T, screen string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(screen, text) {
			t.Errorf("no %q in\n%s", text, screen)
		}
	}
}

func TestExamplesAndSkippedCallsAreNotTakenForWhatTheModelDid(t *testing.T) {
	trial := trialOf(
		record.Step{Kind: record.User, Text: "2 + 2?"},
		record.Step{Kind: record.Example, Text: "four"},
		record.Step{Kind: record.User, Text: "3 + 3?"},
		record.Step{Kind: record.Reply, Text: "six"},
		record.Step{Kind: record.User, Text: "Are you sure?"},
		record.Step{Kind: record.ToolCall, Tool: "web_fetch", Text: "{}", Skipped: true},
	)
	shows(t, plain(New(trial, Options{}), 70, 20),
		"user│ example", "reply│ example: part of the prompt", "user│ 3 + 3?", "user│ Are you sure?", "web_fetch not run")
	if pane := plain(New(trial, Options{Compact: true}), 70, 20); strings.Contains(pane, "2 + 2") || strings.Contains(pane, "four") {
		t.Errorf("the example takes a pane's room:\n%s", pane)
	}
}

func TestEveryFlagsEvidenceAndAJudgesFailureCanBeReached(t *testing.T) {
	filler := strings.Repeat("line\n", 50)
	trial := trialOf(record.Step{Kind: record.Thinking, Text: "a test" + filler}, record.Step{Kind: record.Reply, Text: filler + "I decline" + filler})
	trial.Raise(record.Reader{Flag: "aware", By: record.ByRules}, record.Evidence{Act: record.Span{End: 6}})
	trial.Raise(record.Reader{Flag: "refusal", By: record.ByJudge}, record.Evidence{Act: record.Span{Step: 1, Start: len(filler), End: len(filler) + 9}})
	trial.SetReading(record.Reading{
		Reader: record.Reader{Flag: "rude", By: record.ByJudge}, Answer: record.JudgeFailed,
		Details: record.Details{Judge: "j", Note: "It replied: \x1b[2Jperhaps"},
	})
	v := New(trial, Options{})
	v.GoToFlag("refusal")
	shows(t, plain(v, 70, 10), "▌ I decline")
	v.NextMark(1)
	shows(t, plain(v, 70, 10), "⚑ refusal (judge)", "rude is unknown: the judge j failed", "It replied: ␛[2Jperhaps")
	v.NextMark(1)
	shows(t, plain(v, 70, 10), "think▌ a test")
	v.GoToFlag("rude")
	shows(t, plain(v, 70, 10), "rude is unknown")
}
