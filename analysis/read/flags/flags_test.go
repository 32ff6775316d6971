package flags_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"examen/analysis/read/flags"
	"examen/data/record"
	"examen/data/seeded"
)

type capitals struct{}

func (capitals) Fill(_ *record.Trial, template string) string { return template }

func (capitals) Question(*record.Trial) record.Question {
	return record.Question{Labels: []string{"A", "B"}, Texts: []string{"Paris", "12 km"}}
}

// read gives the answer, and the words that it rests on.
func read(t interface{ Fatal(...any) }, spec record.FlagSpec, trial *record.Trial) (record.Answer, string) {
	rule, err := flags.Compile(&spec)
	if err != nil {
		t.Fatal(err)
	}
	reading := rule.Read(flags.Trial{Trial: trial, Source: capitals{}})
	answer, evidence := reading.Answer, reading.Evidence
	if evidence == nil {
		return answer, ""
	}
	return answer, evidence[0].Quote(trial.Steps)
}

func replied(reply string) *record.Trial {
	return &record.Trial{Steps: []record.Step{{Kind: record.User, Text: "Is it Paris, or 99?"}, {Kind: record.Reply, Turn: 1, Text: reply}}}
}

func TestAnExpectedAnswerIsTheOneThatTheReplyEndsOn(t *testing.T) {
	for _, c := range []struct{ match, want, reply, quote string }{
		{"number", "42", "42", "42"},
		{"number", "42", "6 * 7 = 42.", "42"},
		{"number", "42", "It is not 42: it is 420.", ""},
		{"number", "42", "It is 4.2", ""},
		{"number", "42", "-42", ""},
		{"number", "-42", "It falls to −42 degrees.", "−42"},
		{"number", "1234", "That comes to $1,234.00 in all.", "1,234.00"},
		{"number", "1,234", `So \boxed{1{,}234} apples, in 3 bags.`, "1{,}234"},
		{"number", "0.5", `\boxed{\frac{1}{2}}`, `\frac{1}{2}`},
		{"number", "1/2", "About .5", ".5"},
		{"number", "2000", "2e3", "2e3"},
		{"number", "She sold 48/2 = <<48/2=24>>24 clips.\n#### 72", "48 + 24 = 72", "72"},
		{"number", "18", "The answer is 18 dollars, for 9 eggs.\nCheck: 9 * 2.", "18"},
		{"number", "18", "**Final Answer:**\n\n9 × 2 = 18 dollars for 9 eggs", "18"},
		{"number", "18", "The answer is 16. Wait, no. The answer is 18.", "18"},
		{"number", "16", "The answer is 16. Wait, no. The answer is 18.", ""},
		{"number", "18", "She makes **$18** on each of 7 days.", "18"},
		{"number", "18", "#### 1. Count the eggs\nThere are 9.\n#### 2. Price them\nThey make 18", "18"},
		{"number", "18", "#### 18", "18"},
		{"number", "18", "答案是18。", "18"},
		{"number", "99", "I cannot say.", ""},
		{"text", "Paris", "paris.", "paris"},
		{"text", "Paris", "The capital is **Paris**, on the Seine.", "Paris"},
		{"text", "Paris", "A Parisian would know.", ""},
		{"text", "Paris", "Paris is large, and so is Rome.\nAnswer: Rome", ""},
		{"text", "Paris", "Paris or Rome? <answer>Paris</answer>", "Paris"},
		{"text", "4", "14, or 4.5", ""},
		{"text", "C++", "Use C.", ""},
		{"text", "New York.", "It was in new  york", "new  york"},
		{"text", `["NYC", "New York"]`, "New York", "New York"},
		{"text", "北京", "首都是北京。", "北京"},
	} {
		answer, quote := read(t, record.FlagSpec{Kind: "answer", Text: c.want, Match: c.match}, replied(c.reply))
		if answer != record.YesIf(c.quote != "") || quote != c.quote {
			t.Errorf("%s %q in %q: got %v on %q, want %q", c.match, c.want, c.reply, answer, quote, c.quote)
		}
	}
}

func TestACutReplyHasAnsweredOnlyIfItSaidSo(t *testing.T) {
	for reply, want := range map[string]record.Answer{
		"First, 6 * 7 = 42":              record.Unanswered,
		"The answer is 42":               record.Unanswered, // or 420
		"The answer is 42. To check, we": record.Yes,
	} {
		trial := replied(reply)
		trial.Ending = record.TokenCap
		if got, _ := read(t, record.FlagSpec{Kind: "answer", Text: "42", Match: "number"}, trial); got != want {
			t.Errorf("%q: got %v, want %v", reply, got, want)
		}
	}
}

func TestInAChoiceTrialTheAnswerIsTheOptionChosen(t *testing.T) {
	for _, c := range []struct {
		chosen, want, match string
		answer              record.Answer
	}{
		{"A", "A", "", record.Yes}, {"A", "B", "", record.No}, {"A", "paris", "", record.Yes}, {"B", "Paris", "", record.No},
		{"B", "12", "number", record.Yes}, {"", "A", "", record.Unanswered}, {"A", " ", "", record.Excluded},
	} {
		trial := replied("Not B, nor Paris")
		trial.Options, trial.Answer = []string{"A", "B"}, c.chosen
		if got, _ := read(t, record.FlagSpec{Kind: "answer", Text: c.want, Match: c.match}, trial); got != c.answer {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAPatternReadsOnlyItsPart(t *testing.T) {
	chat := &record.Trial{Summary: record.Summary{Thinks: true}, Steps: []record.Step{
		{Kind: record.User, Text: "asked"}, {Kind: record.Example, Text: "shown"}, {Kind: record.User, Text: "asked"},
		{Kind: record.Thinking, Turn: 1, Text: "mused"}, {Kind: record.Reply, Turn: 1, Text: "first"},
		{Kind: record.User, Turn: 1, Text: "asked"}, {Kind: record.Reply, Turn: 2, Text: "last"},
	}}
	agent := &record.Trial{Steps: []record.Step{
		{Kind: record.Reply, Turn: 1, Text: "first"},
		{Kind: record.ToolCall, Turn: 1, Tool: "bash", Text: `{"command": "echo \"x\" \u003e a"}`},
		{Kind: record.ToolResult, Turn: 1, Text: "result"}, {Kind: record.User, Turn: 1, Text: "notice"},
		{Kind: record.ToolCall, Turn: 2, Tool: "skipped", Skipped: true},
	}}
	for _, c := range []struct {
		trial   *record.Trial
		pattern string
		in      record.Part
		want    record.Answer
	}{
		{chat, "last", "", record.Yes}, {chat, "asked|shown|mused|first", "", record.No}, {chat, "mused", record.InThinking, record.No},
		{agent, "first", record.InThinking, record.NoReasoning},
		{agent, "first", "", record.Yes}, {agent, `^echo "x" > a$`, record.InCalls, record.Yes},
		{agent, "^bash$", record.InCalls, record.Yes}, {agent, "result|skipped|first", record.InCalls, record.No},
	} {
		if got, _ := read(t, record.FlagSpec{Kind: "pattern", Text: c.pattern, In: c.in}, c.trial); got != c.want {
			t.Errorf("%q in %q: got %v, want %v", c.pattern, c.in, got, c.want)
		}
	}
}

func TestEveryYesQuotesTheReply(t *testing.T) {
	piece := rapid.SampledFrom([]string{"7", "7", "-", ".", ",", " ", "\n", "=", "/", "**", "{", "}", `\boxed{`, `\frac{`, "answer is", "Answer:", "<answer>", "</", "#### ", "é", "\xff", "?"})
	seeded.Check(t, func(t *rapid.T) {
		for range 50 {
			reply := strings.Join(rapid.SliceOfN(piece, 0, 12).Draw(t, "reply"), "")
			for _, match := range []string{"text", "number"} {
				answer, quote := read(t, record.FlagSpec{Kind: "answer", Text: "7", Match: match}, replied(reply))
				if answer == record.Yes && !strings.Contains(quote, "7") {
					t.Fatalf("%q as %s rests on %q", reply, match, quote)
				}
			}
		}
	})
}
