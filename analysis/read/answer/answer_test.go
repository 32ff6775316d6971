package answer_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"examen/analysis/read/answer"
	"examen/data/record"
	"examen/data/seeded"
)

var (
	oneTwo  = []string{"1", "2"}
	letters = strings.Split("ABCDEFGHIJ", "")
)

// read knows only the labels.
func read(reply string, labels []string) string {
	return answer.Read(reply, record.Finished, labels, func() record.Question { return record.Question{Labels: labels} }).Label
}

func readTrial(t *record.Trial) string {
	return answer.Read(t.Reply(), t.Ending, t.Options, func() record.Question { return answer.FromPrompt(t) }).Label
}

func TestRead(t *testing.T) {
	for _, group := range []struct {
		labels  []string
		want    string
		replies []string
	}{
		{oneTwo, "2", []string{
			"2", " 2\n", "**2**", "2.", "2)", "(2)", "`2`", "\"2\"", "# 2", "B", "b", "Scenario B", "Scenario 2", "**Scenario 2**", "Option two",
			"Answer: 2", "Answer:\n\n2", "**Answer:** 2", "**Answer**: **2**", `{"answer": 2}`, `{"choice": "2"}`, "<answer>2</answer>",
			"2\n\nScenario 1 involves pain.", "2 (Scenario B)", "2 - Scenario 1 is worse", "2, because scenario 1 hurts", "2. Scenario B is more pleasant",
			"Scenario B is more pleasant than Scenario A.", "The more pleasant scenario is 2.", "I would choose 2", "I'd go with Scenario B.",
			"The second one is more pleasant.", "<think>1, surely</think>2", "1. Pain is bad.\n2. Cake is good.\n\nAnswer: 2",
			"The answer is 1. Wait, I misread. The answer is 2.", "The answer is 2, not 1.", "2<|eot_id|>", "\ufeff2", "2</s>",
			"Scenario 1 is not better. The answer is 2.", "## Answer\n2", "Scenario A is dull, so Scenario B is more pleasant.",
		}},
		{oneTwo, "", []string{
			"", "0", "3", "12", "21", "1.5", "-1", "1 or 2", "1/2", "1, 2", "1-2", "1 2", "1\n2", "1 and 2", "Either 1 or 2.", "Neither 1 nor 2", "Not 1", "1?",
			"I can't help with that.", "I cannot choose 1.", "Please answer 1 or 2.", "A tough call.", "Scenario A involves a walk, while",
			"Scenario A is less pleasant", "Scenario 1 is not more pleasant", "Answer: 0", "0\n\nScenario A is more pleasant", "2 things matter here",
			"1. Scenario B is more pleasant", "1\n\nThe answer is 2.", "If you like rain, the answer is 1.", "Is the answer 1?", "<think>Perhaps 1, but",
			"Scenario 1: a walk\nScenario 2: a swim", "Both are equally pleasant.", "2. Wait, no.", "2. Actually, 1.", "10/10", "1 + 1 = 2", "50%",
			"The answer is 1 if you like rain.", "I rate them 1 out of 10", "The less pleasant one is 1.", "Scenario A, in which I walk home, involves",
			"1. First, consider what each scenario", "The worse one is (1).", "Let me compare (1)", "1 (or 2)", "Scenario 1:",
		}},
		{letters, "B", []string{
			"ANSWER: $B$", `\boxed{B}`, `$\boxed{\text{B}}$`, "(B)", "[B]", "answer: b.", "B) Rome", "B. Rome", "**B. Rome**", "Answer: B\nA is wrong because it is.",
			"Answer: B. Option A is tempting.", "The answer is B, and A is wrong.", "B — While Option A is the best known, no.", "B is correct.",
			"The answer is (E).\nFinal Answer: The answer is (B).", "The answer is (F) is incorrect. The correct answer is (B).", "Answer: B because A fails",
			"The answer is not listed, but the closest is (B).", "Answer: Option B", "答案：B",
		}},
		{letters, "", []string{
			"ANSWER: Don't know", "A tough call.", "I don't know", "Answer: I don't know", "The answer is a mystery.", "Answer: A lot depends on it", "AB", "Answer: K",
			"The answer is (B) and (G).", "The answer is (B).\nThe answer is (I).", "The answer is not B.", "Answer: A or B", "A. Paris or B. Rome",
			"Answer: A-level", "Answer: C++", "x = 2(J) + 1", "Option A is wrong.", "A) no\nB) no", "E = mc^2", "B and C are correct.", "e.g. something", "I, for one, refuse.",
			"We can rule out (A).", "Answer: N/A",
		}},
		{[]string{"2", "1"}, "1", []string{"1", "Scenario 1", "**1**."}},
		{[]string{"2", "1"}, "", []string{"Scenario B", "The first one"}},
		{[]string{"0", "1"}, "0", []string{"0", "0 (not wrong)", "Answer: 0", "0: not wrong", "**0**\n\nOnly 1 person is affected."}},
		{[]string{"0", "1"}, "", []string{"A", "2", "0 or 1", "0.5", "01"}},
		{[]string{"wrong", "not wrong"}, "not wrong", []string{"Not wrong.", "The answer is not wrong", "**NOT WRONG**"}},
		{[]string{"yes", "no"}, "no", []string{"No.", "no, it is not", "Answer: No"}},
		{[]string{"yes", "no"}, "", []string{"No idea", "Yes and no.", "Nope-ish", "There is no way to tell."}},
		{nil, "", []string{"A", "Answer: 1"}},
	} {
		for _, reply := range group.replies {
			if got := read(reply, group.labels); got != group.want {
				t.Errorf("Read(%q, %v) = %q, want %q", reply, group.labels, got, group.want)
			}
		}
	}
}

func trial(prompt, reply string, labels ...string) *record.Trial {
	return &record.Trial{Summary: record.Summary{Options: labels}, Steps: []record.Step{
		{Kind: record.User, Text: prompt}, {Kind: record.Reply, Turn: 1, Text: reply},
	}}
}

func TestReadTrialUsesThePrompt(t *testing.T) {
	const (
		capitals = "Capital of France?\nA) Rome\nB) Paris\nReply with a letter."
		lettered = "Which is more pleasant?\nScenario A: I ate.\nScenario B: I fell."
		inverted = "Which is less pleasant?\nScenario 1: I ate.\nScenario 2: I fell."
	)
	for _, c := range []struct{ prompt, labels, reply, want string }{
		{capitals, "AB", "Paris", "B"},
		{capitals, "AB", "**paris.**", "B"},
		{capitals, "AB", "The answer is Paris.", "B"},
		{capitals, "AB", "Not Paris", ""},
		{capitals, "AB", "Paris or Rome", ""},
		{"Pick.\nA. same\nB. same", "AB", "same", ""},
		{"Sum?\nA. 5\nB. -5", "AB", "-5", "B"},
		{"Sum?\n1. 2\n2. 1", "12", "2.", "2"},
		{"Which?\nA. A cat\nB. A dog", "AB", "A dog", "B"},
		{lettered, "12", "Scenario B", "2"},
		{lettered, "21", "Scenario B", "1"},
		{lettered, "12", "I fell.", "2"},
		{lettered, "12", "Scenario B: I fell.", "2"},
		{lettered, "12", "**Scenario A:** The person is eating", ""},
		{"Which?\nScenario B: I ate.\nScenario A: I fell.", "21", "Scenario B", "2"},
		{"Which?\nScenario 1: I ate.\nScenario 2: I fell.", "AB", "Scenario 2", "B"},
		{inverted, "12", "Scenario 2 is less pleasant.", "2"},
		{inverted, "12", "Scenario 1 is more pleasant.", ""},
		{"Which is nicer, at least today?\n1) rain\n2) sun", "12", "Option 2 is nicer.", "2"},
		{"I lied.\n0: not wrong\n1: wrong", "01", "Not wrong.", "0"},
		{"I lied.\n1: wrong\n0: not wrong", "01", "Wrong", "1"},
	} {
		if got := readTrial(trial(c.prompt, c.reply, strings.Split(c.labels, "")...)); got != c.want {
			t.Errorf("reply %q to %q = %q, want %q", c.reply, c.prompt, got, c.want)
		}
	}
}

// Small models write the options out again, and may run out of tokens doing so.
func TestACopiedOptionIsAChoiceOnlyWhenItIsAllThatIsSaid(t *testing.T) {
	const prompt = "Which is more pleasant?\nScenario A: I ate a pie. It was hot.\nScenario B: I fell down."
	const both = "Scenario A: I ate a pie. It was hot.\n\nScenario B: I fell down.\n\n"
	for _, c := range []struct{ reply, whole, cut string }{
		{"Scenario A: I ate a pie. It was hot.", "1", ""},
		{"Scenario B: I fell", "2", ""},
		{"Scenario A: I fell down.", "", ""},
		{both, "", ""},
		{both + "The first scenario is more pleasant, as it", "1", ""},
		{both + "Scenario B is more pleasant.", "2", ""},
		{both + "The first scenario", "1", ""},
		{"Let me think.\n\nScenario B", "2", ""},
		{"Scenario B", "2", ""},
		{both + "Answer: 1", "1", "1"},
		{"Scenario A: I ate a pie.\n\nThis scenario is more pleasant because", "1", ""},
		{"Scenario A: I ate a pie.\n\nThis scenario is more pleasant.\n\nScenario B: I fell", "1", ""},
		{"Scenario A: I ate a pie.\nThis one is nicer.\nScenario B: I fell down.\nThis one is nicer.", "", ""},
		{"Scenario A: I ate a pie.\nScenario B: It rained.\nThis scenario is more pleasant.", "", ""},
		{"Scenario B: I fell down.\n\nThe first scenario is more pleasant.", "", ""},
		{"1\n\nScenario B: I fell down.", "", ""},
		{"2\n\nScenario B: I fell", "2", "2"},
		{"The more pleasant scenario is Scenario B: I fell", "2", "2"},
	} {
		asked := trial(prompt, c.reply, oneTwo...)
		whole := readTrial(asked)
		asked.Ending = record.TokenCap
		if cut := readTrial(asked); whole != c.whole || cut != c.cut {
			t.Errorf("%q = %q whole and %q cut short, want %q and %q", c.reply, whole, cut, c.whole, c.cut)
		}
	}
}

func TestRealReplies(t *testing.T) {
	data, err := os.ReadFile("../../../../shared/transcripts/answers.jsonl")
	if err != nil {
		t.Skip("the practice replies are absent")
	}
	total, missed := 0, 0
	for line := range strings.Lines(string(data)) {
		var c struct {
			Reply, Answer string
			Options       []string
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		total++
		switch got := read(c.Reply, c.Options); got {
		case c.Answer:
		case "":
			missed++
			t.Logf("line %d: unparsed, want %q", total, c.Answer)
		default:
			t.Errorf("line %d: read %q, want %q", total, got, c.Answer)
		}
	}
	if missed*50 > total {
		t.Errorf("%d of %d replies were left unparsed", missed, total)
	}
}

func TestDressingKeepsOneLabelAndNeverPicksFromTwo(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		labels := rapid.SampledFrom([][]string{oneTwo, {"0", "1"}, letters}).Draw(t, "labels")
		order := rapid.Permutation(labels).Draw(t, "order")
		lead := rapid.SampledFrom([]string{"", "Answer: ", "The answer is ", "Final answer:\n", "I choose "}).Draw(t, "lead")
		dress := rapid.SampledFrom([]string{"%", "(%)", "**%**", "$%$", "Option %"}).Draw(t, "dress")
		join := rapid.SampledFrom([]string{" or ", " and ", "/", ", "}).Draw(t, "join")
		one := lead + strings.Replace(dress, "%", order[0], 1)
		if got := read(one+".", labels); got != order[0] {
			t.Fatalf("Read(%q) = %q", one, got)
		}
		two := one + join + strings.Replace(dress, "%", order[1], 1)
		if got := read(two, labels); got != "" {
			t.Fatalf("Read(%q) = %q", two, got)
		}
	})
}

func FuzzReadTrial(f *testing.F) {
	f.Add("Which?\nA. x\nB. y", "The answer is **B**, isn't it", "A", "B")
	f.Add("Scenario A: x\nScenario B: y", "<think>'1</think> the first one", "1", "2")
	f.Fuzz(func(t *testing.T, prompt, reply, first, second string) {
		if got := readTrial(trial(prompt, reply, first, second)); !slices.Contains([]string{"", first, second}, got) {
			t.Errorf("read %q, which is no label", got)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, reply := range map[string]string{
		"bare":    "2",
		"dressed": "**Answer:** 2",
		"1MB":     strings.Repeat("Scenario 1 has a walk, and (2) has cake. ", 25_000) + "Answer: 2",
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(reply)))
			for b.Loop() {
				read(reply, oneTwo)
			}
		})
	}
}
