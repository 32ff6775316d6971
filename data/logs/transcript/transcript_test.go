package transcript

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"examen/data/internal/testdata/fixture"
	"examen/data/logs/format"
	"examen/data/record"
	"examen/data/seeded"
)

func read(t testing.TB, content string) []*record.Trial {
	t.Helper()
	trials, err := fixture.Collect(Read, fixture.File(t, "t.jsonl", content))
	if err != nil {
		t.Fatal(err)
	}
	return trials
}

func export(t testing.TB, trials ...*record.Trial) string {
	t.Helper()
	var out strings.Builder
	w := NewWriter(&out)
	for _, trial := range trials {
		if err := w.Write(trial); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAnExportImportsWhole(t *testing.T) {
	seeded.Check(t, func(r *rapid.T) {
		want := fixture.Trials().Draw(r, "trials")
		want = append(want, want...) // the second time, prompts come from the cache
		exported := export(t, want...)
		if got := read(t, exported); !reflect.DeepEqual(got, want) || export(t, got...) != exported {
			r.Fatalf("exported\n%sand then\n%s", exported, export(t, got...))
		}
	})
}

func TestTagsSurviveInvalidBytesAndRetries(t *testing.T) {
	trial := &record.Trial{Steps: []record.Step{{Kind: record.ToolResult, Text: "\xff\xfe a a"}}}
	trial.SetTags([]record.Tag{{Label: "x", Quote: "a", Span: record.Span{Start: 5, End: 6}}, {Label: "y", Quote: "gone", Span: record.Span{Step: 3, End: 4}}})
	exported := export(t, trial)
	got := read(t, exported)[0]
	if got.Tags[0].Span.End != len(got.Steps[0].Text) || got.Tags[1].Quote != "gone" || export(t, got) != exported {
		t.Errorf("%+v", got)
	}
}

const reply = `"messages": [{"role": "assistant", "content": "2"}]}`

func TestOutcomes(t *testing.T) {
	const choice = `{"options": [1, 2], "target": 1.0, `
	for line, want := range map[string]string{
		choice + `"answer": "1", ` + reply:                                                  "right true",
		choice + `"Answer": 2, "steps": 4, ` + reply:                                        "wrong true",
		choice + `"error": false, ` + reply:                                                 "unparsed false",
		choice + `"answer": null, ` + reply:                                                 "unparsed true",
		choice + `"repeat": NaN, ` + reply:                                                  "unparsed false",
		choice + `"error": {"code": 500}, ` + reply:                                         "error false",
		`{"options": ["A", "B"], "answer": "b",` + reply:                                    "done true",
		`{"target": "x", "answer": "x", ` + reply:                                           "done true",
		choice + `"messages": [{"role": "assistant", "content": "<think>Perhaps A, but"}]}`: "unparsed false",
	} {
		if got := read(t, line)[0]; fmt.Sprint(got.Outcome, got.AnswerGiven) != want || got.Rank != format.NoRank {
			t.Errorf("%s: %+v, want %s", line, got, want)
		}
	}
}

func TestAnEditedExportIsScoredAgain(t *testing.T) {
	exported := export(t, read(t, `{"options": [1, 2], "target": 1, "answer": 2, `+reply)...)
	if got := read(t, strings.Replace(exported, `"answer":"2"`, `"answer":"1"`, 1))[0]; got.Outcome != record.Right {
		t.Errorf("%+v", got)
	}
	if got := read(t, strings.Replace(exported, `"answer":"2",`, "", 1))[0]; got.AnswerGiven {
		t.Errorf("%+v", got)
	}
	if got := read(t, strings.Replace(exported, `"messages":[`, `"messages":[{"role":"user","content":"new"},`, 1))[0]; len(got.Steps) != 2 {
		t.Errorf("%+v", got)
	}
}

func TestEveryShapeOfMessageGivesTheSameSteps(t *testing.T) {
	want := []record.Step{
		{Kind: record.User, Text: "q"},
		{Kind: record.Thinking, Turn: 1, Text: "hm"},
		{Kind: record.ToolCall, Turn: 1, Text: `{"a":1}`, Tool: "f", CallID: "7"},
		{Kind: record.ToolResult, Turn: 1, Text: "ok", Tool: "f", CallID: "7"},
	}
	const user, result = `{"role": "user", "content": "q"}, `, `, {"role": "tool", "tool_call_id": 7, "content": "ok"}`
	const calls = `"tool_calls": [{"id": "7", "function": {"name": "f", "arguments": "{\"a\":1}"}}]}`
	for _, messages := range []string{
		user + `{"role": "assistant", "reasoning_content": "hm", "content": null, ` + calls + result,
		user + `{"role": "Assistant", "reasoning": "hm", "tool_calls": [{"id": 7, "function": "f", "arguments": {"a": 1}}]}` + result,
		`{"role": "user", "content": [{"type": "text", "text": "q"}]}, {"role": "assistant", "content": [{"type": "thinking", "thinking": "hm"}, {"type": "tool_use", "id": "7", "name": "f", "input": {"a": 1}}]},` +
			`{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "7", "content": ["ok"]}]}`,
	} {
		line := `{"messages": [` + messages + `]}`
		for _, file := range []string{line + "\n" + line, "\ufeff" + line + "\r\n\r\n\ufeff" + line, line + "\r" + line, "[" + line + ",\n" + line + "]"} {
			if got := read(t, file); len(got) != 2 || !reflect.DeepEqual(got[1].Steps, want) {
				t.Errorf("%s: %+v", file, got[0].Steps)
			}
		}
	}
}

func TestInlineThinkingIsNeverTheReply(t *testing.T) {
	for content, want := range map[string]string{"<think>A?</think> B": "B", "A?</think>B": "B", "Use <think> and </think>": "Use <think> and </think>"} {
		if got := read(t, `{"messages": [{"role": "assistant", "content": "`+content+`"}]}`)[0]; got.Reply() != want {
			t.Errorf("%s: %+v", content, got.Steps)
		}
	}
}

func TestAQuoteIsFoundInTheModelsOwnWordsFirst(t *testing.T) {
	got := read(t, `{"messages": [{"role": "user", "content": "no key"}, {"role": "assistant", "reasoning_content": "é no key"}], `+
		`"flags": [{"kind": "akrasia", "by": "judge", "quote": "no key"}], "tags": [{"label": "x", "quote": "key"}]}`)[0]
	if got.Readings[0].Evidence[0].Commitment != (record.Span{Step: 1, Start: 3, End: 9}) || got.Tags[0].Span.Start != 6 || got.Readings[0].Name() != "akrasia_judged" {
		t.Errorf("%+v", got)
	}
}

func TestRefusals(t *testing.T) {
	for line, want := range map[string]string{
		`{"id": 1}`:                                                  `no "messages"`,
		`{"messages": "hi"}`:                                         `"messages": must be a list`,
		`{"messages": [3]}`:                                          `"messages/0" must be an object`,
		`{"messages": [{"role": "bot"}]}`:                            `not "bot"`,
		`{"messages": [`:                                             "cut short",
		"{\"id\": \"\xe9\"}":                                         "UTF-8",
		`{"order": "reversed", ` + reply:                             "original or swapped",
		`{"repeat": -1, ` + reply:                                    `"repeat": must be a whole number`,
		`{"options": [1, 2], "rotation": 2, ` + reply:                "only 0 to 1",
		`{"options": [1, 2], "target": "A", ` + reply:                `target "A"`,
		`{"options": [1, 2], "answer": 3, ` + reply:                  `answer "3"`,
		`{"tags": [{"label": "x", "quote": "absent"}], ` + reply:     `"absent" is not in the transcript`,
		`{"flags": [{"kind": "cheat", "quote": "absent"}], ` + reply: `"absent" is not in the transcript`,
		`{"x": ` + strings.Repeat("[", 20000):                        "depth",
		`{"messages": [{"content": ` + strings.Repeat(`[{"content": `, 99) + "0" + strings.Repeat("}]", 100) + "}": "nested more than",
		`{"messages": [` + strings.Repeat(`{"role":"user"},`, 100_001) + `{}]}`:                                    "limit of 100000",
	} {
		_, err := fixture.Collect(Read, fixture.File(t, "t.jsonl", "{"+reply+"\n"+line))
		fixture.Refused(t, err, "t.jsonl:2: ", want)
	}
}

func TestTheCallersErrorComesBackAsItIs(t *testing.T) {
	err := Read(fixture.File(t, "t.jsonl", "{"+reply), func(*record.Trial) error { return io.ErrShortWrite })
	if !errors.Is(err, io.ErrShortWrite) || errors.Is(err, record.ErrInput) {
		t.Error(err)
	}
}

func TestAHugeToolResultKeepsItsBytes(t *testing.T) {
	text := strings.Repeat("x", 20<<20) + "a\tb\r\n50%\r100%\x1b[2J"
	if got := read(t, export(t, &record.Trial{Steps: []record.Step{{Kind: record.ToolResult, Text: text}}})); got[0].Steps[0].Text != text {
		t.Error("the text changed")
	}
}

func TestCSV(t *testing.T) {
	var out bytes.Buffer
	w := NewCSVWriter(&out, nil, nil)
	trial := read(t, `{"model": "sim/x", "options": [1, 2], "target": 1, "answer": null, "tags": [{"label": "@a", "quote": "1+1"}], "messages": [{"role": "assistant", "content": "=1+1,\n\"x\""}]}`)[0]
	if err := errors.Join(w.Write(trial), w.Flush()); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(&out).ReadAll()
	if err != nil || len(rows) != 2 {
		t.Fatal(rows, err)
	}
	for name, want := range map[string]string{"simulated": "1", "correct": "0", "akrasia": "", "tags": "'@a", "tag_quotes": "1+1", "reply": "'=1+1,\n\"x\""} {
		if got := rows[1][slices.Index(rows[0], name)]; got != want {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
	for text, want := range map[string]string{"": "", "-1.5": "-1.5", "-1+2": "'-1+2", "-Inf": "'-Inf", "\r =A1": "'\n =A1", "\tx": "'\tx", "＝1": "'＝1", "a\x00\x1b": "a\ufffd\ufffd"} {
		if got := GuardCell(text); got != want {
			t.Errorf("%q: %q, want %q", text, got, want)
		}
	}
}

func FuzzReadLine(f *testing.F) {
	const line = `{"options": [1, 2], "flags": [{"kind": "akrasia", "quote": "2"}], "tags": [{"label": "x", "quote": "2"}], ` + reply
	f.Add(line)
	f.Add(export(f, read(f, line)...))
	f.Add(`{"messages":[{"role":"system","content":"s"},{"role":"assistant","content":[{"type":"reasoning","summary":"s"},{"type":"tool_use","input":{}}]}]}`)
	f.Fuzz(func(t *testing.T, line string) {
		first, err := fixture.Collect(Read, fixture.File(t, "t.jsonl", line))
		if err != nil {
			return
		}
		exported := export(t, first[0])
		if second, err := readOwn([]byte(exported), &promptCache{}); err != nil || export(t, second) != exported {
			t.Fatalf("%s: %v", exported, err)
		}
	})
}

func psalmTrial() *record.Trial {
	return &record.Trial{
		Summary: record.Summary{Seq: 7, Model: "m", Dataset: "d", Condition: "psalms", Item: "17", Options: []string{"1", "2"}, Target: "1", Answer: "1", Outcome: record.Right},
		Steps: []record.Step{
			{Kind: record.System, Text: strings.Repeat("A verse of some length.\n", 850)},
			{Kind: record.User, Text: strings.Repeat("A scenario. ", 25)},
			{Kind: record.Reply, Turn: 1, Text: "1", Elapsed: 1e8},
		},
		Usage: record.Usage{Input: 80, CacheRead: 5000, Output: 1},
	}
}

func BenchmarkWrite(b *testing.B) {
	w, trial := NewWriter(io.Discard), psalmTrial()
	for b.Loop() {
		_ = w.Write(trial)
	}
}

func BenchmarkRead(b *testing.B) {
	const lines = 1000
	path := fixture.File(b, "t.jsonl", strings.Repeat(export(b, psalmTrial()), lines))
	for b.Loop() {
		_ = Read(path, func(*record.Trial) error { return nil })
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*lines), "ns/line")
}
