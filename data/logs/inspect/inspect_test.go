package inspect

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"examen/data/internal/testdata/fixture"
	"examen/data/record"
	"examen/data/seeded"
)

func readLog(path string, each func(*record.Trial) error) error {
	log, err := Open(path)
	if err != nil {
		return err
	}
	return log.Read(each)
}

func read(t *testing.T, path string) []*record.Trial {
	t.Helper()
	trials, err := fixture.Collect(readLog, path)
	if err != nil || !IsLog(path) {
		t.Fatalf("%s is not read as a log: %v", path, err)
	}
	return trials
}

func TestRealLogsGiveTheirOwnFigures(t *testing.T) {
	dir := fixture.Shared(t, "transcripts/inspect")
	type figures struct {
		Model, Task     string
		Samples, Epochs int
		Accuracy        float64
		ToolCalls       int `json:"tool_calls"`
		Reasoning       int `json:"reasoning_blocks"`
	}
	var expected map[string]figures
	raw, _ := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err := json.Unmarshal(raw, &expected); err != nil {
		t.Fatal(err)
	}
	for name, want := range expected {
		var got figures
		if log, err := Open(filepath.Join(dir, name)); err != nil || log.Note != "" {
			t.Errorf("%s: %+v, %v", name, log, err)
		}
		outcomes, steps := map[record.Outcome]int{}, map[record.StepKind]int{}
		for _, trial := range read(t, filepath.Join(dir, name)) {
			got.Model, got.Task, got.Samples, got.Epochs = trial.Model, trial.Dataset, got.Samples+1, max(got.Epochs, trial.Repeat+1)
			outcomes[trial.Outcome]++
			for _, step := range trial.Steps {
				steps[step.Kind]++
			}
		}
		got.Accuracy, got.ToolCalls, got.Reasoning = float64(outcomes[record.Right])/float64(got.Samples), steps[record.ToolCall], steps[record.Thinking]
		if got != want {
			t.Errorf("%s: %+v, want %+v", name, got, want)
		}
	}
}

const head = `{"version": 2, "eval": {"task": "t", "model": "m", "created": "2026"}, "results": {"scores": [{"name": "ok", "scorer": "s", "metrics": {"stderr": NaN}}]}`

func jsonLog(samples ...string) string {
	return head + `, "samples": [` + strings.Join(samples, ",") + `], "reductions": [{"x": -Infinity}]}`
}

func TestScores(t *testing.T) {
	for sample, want := range map[string]string{
		`"scores": {"other": {"value": "I"}, "s": {"value": "C"}}`:             "right true",
		`"scores": {"s": {"value": {"length": 9, "ok": true}}}`:                "right true",
		`"scores": {"s": {"value": 0.0}}`:                                      "wrong true",
		`"scores": {"s": {"value": "P"}}`:                                      "done true",
		`"scores": {"s": {"value": 7}}`:                                        "done true",
		`"scores": {"s": {"value": NaN}}`:                                      "done true",
		`"choices": ["x", "y"], "scores": {"s": {"value": "I", "answer": ""}}`: "unparsed true",
		`"choices": ["x", "y"], "scores": {}`:                                  "unparsed false",
		`"error": {"message": "boom"}, "scores": {"s": {"value": "I"}}`:        "error false",
	} {
		got := read(t, fixture.File(t, "log.json", jsonLog(`{"id": 1, "epoch": 1, "input": "q", "target": "A", `+sample+`}`)))[0]
		if fmt.Sprint(got.Outcome, got.AnswerGiven) != want || got.Steps[0].Text != "q" || got.Condition != "" {
			t.Errorf("%s: %+v, want %s", sample, got, want)
		}
	}
}

func TestAttachmentsReasoningAndToolErrors(t *testing.T) {
	got := read(t, fixture.File(t, "log.json", jsonLog(`{"id": "a", "epoch": 2, "messages": [
		{"role": "user", "content": "attachment://h1"},
		{"role": "assistant", "content": [{"type": "reasoning", "reasoning": "secret", "redacted": true, "summary": "gist"}, {"type": "reasoning", "reasoning": "secret", "redacted": true}],
		 "tool_calls": [{"id": "c", "function": "f", "arguments": {"code": "attachment://h1"}}]},
		{"role": "tool", "tool_call_id": "c", "content": "", "error": {"type": "timeout", "message": "too slow"}}],
		"attachments": {"h1": "say \"NaN\""}}`)))[0]
	want := []record.Step{
		{Kind: record.User, Text: `say "NaN"`},
		{Kind: record.Thinking, Turn: 1, Text: "gist", Visibility: record.Summarised},
		{Kind: record.Thinking, Turn: 1, Visibility: record.Redacted},
		{Kind: record.ToolCall, Turn: 1, Text: `{"code":"say \"NaN\""}`, Tool: "f", CallID: "c"},
		{Kind: record.ToolResult, Turn: 1, Text: "too slow", Tool: "f", CallID: "c", IsError: true},
	}
	if !reflect.DeepEqual(got.Steps, want) || got.Item != "a" || got.Repeat != 1 {
		t.Errorf("%+v", got)
	}
}

func archive(namesAndContents ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for i := 0; i < len(namesAndContents); i += 2 {
		member, _ := w.Create(namesAndContents[i])
		_, _ = io.WriteString(member, namesAndContents[i+1])
	}
	w.Close()
	return out.String()
}

func TestAnUnfinishedArchiveKeepsEachSamplesLastAttempt(t *testing.T) {
	got := read(t, fixture.File(t, "log.eval", archive(startMember, head+"}",
		"samples/1_epoch_1.json", `{"id": 1, "error": {"message": "x"}}`, "samples/1_epoch_1.json", `{"id": 1, "scores": {"s": {"value": "C"}}}`)))
	if len(got) != 1 || got[0].Outcome != record.Right {
		t.Errorf("%+v", got)
	}
}

func TestRefusals(t *testing.T) {
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: headerMember, Method: zip.Deflate, UncompressedSize64: math.MaxInt32})
	w.Close()
	good := archive(headerMember, head+"}", "samples/1.json", `{"id": 1}`)
	for content, want := range map[string]string{
		bomb.String():                   "limit of 500 times",
		good[:len(good)-30]:             "cut short",
		archive("notes.txt", ""):        "not an Inspect log",
		"hello":                         "not an Inspect log",
		jsonLog():                       "no samples",
		jsonLog(`{"id": 1}`, `{}`):      "sample 2: the sample has no id",
		head + `, "samples": [{"id": 1`: "sample 1: the JSON is cut short",
		archive(headerMember, head+"}", "samples/1.json", `{"events": `+strings.Repeat("[", 20000)): "depth",
	} {
		_, err := fixture.Collect(readLog, fixture.File(t, "log.eval", content))
		fixture.Refused(t, err, "log.eval: ", want)
	}
	if IsLog(fixture.File(t, "t.json", `{"eval": "mmlu", "messages": []}`)) {
		t.Error("a transcript passed for a log")
	}
}

func export(t *testing.T, name string, trials []*record.Trial) string {
	t.Helper()
	var out strings.Builder
	w := NewWriter(&out, name, &record.Run{ID: "1", Study: "demo", Models: []string{"sim/a"}, Created: time.Now(), Status: record.Done})
	for _, trial := range trials {
		if err := w.Write(trial); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return fixture.File(t, name, out.String())
}

var logNames = []string{"log.eval", "log.json"}

func TestAnExportImportsWhole(t *testing.T) {
	seeded.Check(t, func(r *rapid.T) {
		want, name := fixture.Trials().Draw(r, "trials"), rapid.SampledFrom(logNames).Draw(r, "name")
		for i, got := range read(t, export(t, name, want)) {
			if !reflect.DeepEqual(got, want[i]) {
				r.Fatalf("got  %+v\nwant %+v", got, want[i])
			}
		}
	})
}

func TestInspectOpensAnExport(t *testing.T) {
	if exec.Command("python3", "-c", "import inspect_ai").Run() != nil {
		t.Skip("python3 has no inspect_ai")
	}
	var trials []*record.Trial
	for seed := range 30 {
		trials = append(trials, fixture.Trials().Example(seed)...)
	}
	const script = `import sys, inspect_ai.log as log
for path in sys.argv[1:]:
    print(len(log.read_eval_log(path).samples), len(log.read_eval_log_sample_summaries(path)), log.read_eval_log(path, header_only=True).results.total_samples)`
	out, err := exec.Command("python3", "-c", script, export(t, logNames[0], trials), export(t, logNames[1], trials)).CombinedOutput()
	if want := strings.Repeat(fmt.Sprintln(len(trials), len(trials), len(trials)), 2); string(out) != want {
		t.Errorf("%v: %s", err, out)
	}
}

func FuzzReadJSON(f *testing.F) {
	f.Add(jsonLog(`{"id": 1, "input": [], "choices": ["x"], "target": ["A"], "scores": {"s": {"value": {"ok": 1}}}, "messages": [{"role": "user", "content": "tc://a"}], "attachments": {"a": "b"}}`))
	f.Fuzz(func(t *testing.T, content string) {
		err := readLog(fixture.File(t, "log.json", content), func(trial *record.Trial) error {
			if trial.Repeat < 0 {
				t.Fatalf("%+v", trial)
			}
			return nil
		})
		if errors.Is(err, io.EOF) {
			t.Fatalf("a bare EOF: %v", err)
		}
	})
}
