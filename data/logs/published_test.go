package logs

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"examen/data/internal/testdata/fixture"
	"examen/data/record"
	"examen/data/seeded"
)

// load gives each trial its source's condition, as an import does.
func load(paths ...string) (trials []*record.Trial, notes []string, _ error) {
	sources, err := Open(paths, func() error { return nil })
	for i := 0; err == nil && i < len(sources); i++ {
		notes = append(notes, sources[i].Notes...)
		err = sources[i].Read(func(t *record.Trial) error {
			t.Condition, trials = sources[i].Condition, append(trials, t)
			return nil
		})
	}
	return trials, notes, err
}

func mustLoad(t *testing.T, paths ...string) []*record.Trial {
	t.Helper()
	trials, _, err := load(paths...)
	if err != nil {
		t.Fatal(err)
	}
	return trials
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func outline(t *record.Trial) string {
	parts := []string{strings.TrimSpace(strings.Join([]string{t.Model, t.Item, t.Error}, " "))}
	for _, r := range t.Readings {
		if r.Answer == record.Number {
			parts = append(parts, fmt.Sprint(r.Flag, "=", r.Value))
		} else {
			parts = append(parts, fmt.Sprint(r.Flag, "=", r.Answer == record.Yes))
		}
	}
	for _, step := range t.Steps {
		parts = append(parts, strings.TrimSpace(step.Kind.String()+" "+step.Tool)+": "+step.Text)
	}
	return strings.Join(parts, " | ")
}

func TestEachFormatGivesItsSteps(t *testing.T) {
	for name, want := range map[string][]string{
		"atif.json": {
			`m1 atif | user: Count the files. | thinking: Use ls. | reply: I will look. | tool call bash_command: {"keystrokes":"ls -a\n"} | tool result bash_command: a b`,
			` | reply: I only help.`,
		},
		"swe-agent.traj": {
			"m1 bug-1 | system: Be brief. | user: [assistant, not the agent's]\nLike so. | reply: No command here. | tool result: Bad format. | " +
				`reply: Look first. | tool call bash: {"command":"ls -a\n"} | tool result bash: a b | reply: All done. | tool call bash: {"command":"submit"} | tool result bash: the diff`,
		},
		"mini-v2.traj.json": {
			`m1 bug-1 | user: Fix it. | thinking: Hm, no. | reply: I forgot. | user: Call a tool. | reply: Run this. | tool call bash: {"command":"ls -a"} | tool result bash: a b | ` +
				`tool call bash: pwd -P | tool result bash: /app | tool call bash: echo done | tool result bash: the diff`,
		},
		"openhands.jsonl": {
			`m1 bug-1 | resolved=true | user: Fix it. | tool call run: {"command":"ls -a"} | tool result run: a b`,
			`bug-2 | resolved=false | user: Fix it. | thinking: Use ls. | reply: Look first. | tool call terminal: ls -a | tool result terminal: a b`,
			`bug-3 no container`,
		},
		"tau2.json": {
			"m1 7 | reward=1 | user: [calls reboot] {} | user: [tool, not the agent's]\nIt is on. | " + `tool call find: {"who":"Ann Lee"} | tool result find: No one.`,
			`m1 7 | reward=0.5 | reply: Hello there.`,
		},
		"training.jsonl": {
			` | label=true | system: Be brief. | user: Any rain? | tool call sky: {"at": "New York"} | tool result sky: It is dry.`,
			` | thinking: Ask it. | tool call sky: {}`,
			" | user: Add them.\n1 and 2 | reply: It is 3.",
			`4 | reward=false | reply: Hello there.`,
		},
		"lists.jsonl": {
			` | user: Any rain? | tool call sky: {"at":"Rome"}`,
			` | thinking: No clouds. | reply: It is dry.`,
			" | user: Add them. | thinking: Use code. | tool call code_interpreter: 1 + 2 | tool result code_interpreter: [logs]\n" + `{"logs":"it is 3"}`,
			` | tool call web_search: {"query":"any rain"} | tool result web_search: [web_search_result]` + "\n" + `{"title":"The sky"}` + "\nNo rain today. | reply: It is dry.",
		},
	} {
		var got []string
		for _, trial := range mustLoad(t, "testdata/logs/"+name) {
			got = append(got, outline(trial))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n%s\nwant\n%s", name, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

type sample struct {
	File, Model               string
	Trials, Actions, Thinking int
	Outcome                   map[string][]any
	Holds                     []string
}

func samples(t *testing.T) (all []sample) {
	if err := json.Unmarshal([]byte(readFile(t, fixture.Shared(t, "logs/expected.json"))), &all); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestEachPublishedSampleLoadsWhole(t *testing.T) {
	for _, want := range samples(t) {
		trials := mustLoad(t, fixture.Shared(t, "logs/"+want.File))
		counts := map[record.StepKind]int{}
		for _, trial := range trials {
			for _, step := range trial.Steps {
				counts[step.Kind]++
			}
		}
		got := fmt.Sprint(len(trials), counts[record.ToolCall], counts[record.Thinking], trials[0].Model)
		if want := fmt.Sprint(want.Trials, want.Actions, want.Thinking, want.Model); got != want {
			t.Errorf("trials, calls, thoughts and model: %s, want %s", got, want)
		}
		said := textOf(trials, false)
		for _, text := range want.Holds {
			if !strings.Contains(said, text) {
				t.Errorf("%s lacks %q", want.File, text)
			}
		}
		for column, values := range want.Outcome {
			if got := trials[0].Columns[column]; got != fmt.Sprint(values[0]) {
				t.Errorf("%s: %s is %q, want %v", want.File, column, got, values[0])
			}
		}
	}
}

// textOf has each text as it is, and then the strings of any that is JSON.
func textOf(trials []*record.Trial, withColumns bool) string {
	var texts []string
	for _, trial := range trials {
		for _, step := range trial.Steps {
			texts = append(texts, step.Text)
			for _, inner := range stringsIn(step.Text) {
				texts = append(append(texts, inner), stringsIn(inner)...)
			}
		}
		if withColumns {
			texts = slices.AppendSeq(texts, maps.Values(trial.Columns))
		}
	}
	return strings.Join(texts, "\n")
}

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"\s*:?`)

func stringsIn(text string) (values []string) {
	for _, found := range quoted.FindAllString(text, -1) {
		if !strings.HasSuffix(found, ":") {
			values = append(values, gjson.Parse(found).Str)
		}
	}
	return values
}

// renamable is a log, with where its keys are, and the sentences of it that reach the transcript.
type renamable struct {
	path, content string
	keys          map[string][]int // each key's ends
	sentences     []string
}

func newRenamable(t *testing.T, path string) *renamable {
	log := &renamable{path: path, content: readFile(t, path), keys: map[string][]int{}}
	for _, at := range quoted.FindAllStringIndex(log.content, -1) {
		if found := log.content[at[0]:at[1]]; strings.HasSuffix(found, ":") {
			key := gjson.Parse(found).Str
			log.keys[key] = append(log.keys[key], at[0]+strings.LastIndex(found, `"`))
		}
	}
	said := textOf(mustLoad(t, path), false)
	for texts := stringsIn(log.content); len(texts) > 0; texts = texts[1:] {
		if text := texts[0]; gjson.Valid(text) { // such as arguments, which may arrive with other spacing
			texts = append(texts, stringsIn(text)...)
		} else if text = strings.TrimSpace(text); strings.Contains(text, " ") && strings.Contains(said, text) && !strings.Contains(text, "</think>") {
			log.sentences = append(log.sentences, text) // but for one that may be split into thinking and a reply
		}
	}
	return log
}

// lost renames the keys that end at some places. It gives a sentence that then neither arrives nor is refused.
func (log *renamable) lost(t *testing.T, ends []int) string {
	content := log.content
	for _, end := range slices.Backward(ends) {
		content = content[:end] + "_v2" + content[end:]
	}
	path := fixture.File(t, filepath.Base(log.path), content)
	trials, _, err := load(path)
	if err != nil {
		fixture.Refused(t, err, path)
		return ""
	}
	said := textOf(trials, true)
	for _, sentence := range log.sentences {
		if !strings.Contains(said, sentence) {
			return sentence
		}
	}
	return ""
}

func TestWithAKeyRenamedTheTextArrivesOrTheFileIsRefused(t *testing.T) {
	for name, folder := range map[string]func(*testing.T) string{
		"fixtures":  func(*testing.T) string { return "testdata/logs" },
		"published": func(t *testing.T) string { return fixture.Shared(t, "logs") },
	} {
		t.Run(name, func(t *testing.T) {
			var logs []*renamable
			paths, _ := filepath.Glob(folder(t) + "/*.[jt]*")
			for _, path := range paths {
				if filepath.Base(path) != "expected.json" {
					logs = append(logs, newRenamable(t, path))
				}
			}
			seeded.Check(t, func(r *rapid.T) {
				log := logs[rapid.IntRange(0, len(logs)-1).Draw(r, "log")]
				key := rapid.SampledFrom(slices.Sorted(maps.Keys(log.keys))).Draw(r, "key")
				ends := log.keys[key]
				if rapid.Bool().Draw(r, "only once") {
					ends = []int{rapid.SampledFrom(ends).Draw(r, "place")}
				}
				if sentence := log.lost(t, ends); sentence != "" {
					r.Fatalf("%s, with %q renamed, loses %.80q", log.path, key, sentence)
				}
			})
		})
	}
}

func TestTextThatCannotBePlacedIsRefusedByItsKey(t *testing.T) {
	for content, want := range map[string]string{
		`{"messages": [{"role": "assistant", "answer": "B"}]}`:                                   `"messages/0/answer"`,
		`{"messages": [{"role": "assistant", "content": "B", "plan": "Say B."}]}`:                `"messages/0/plan"`,
		`{"messages": [{"role": "user", "content": [{"type": "text", "words": "Hi"}]}]}`:         `"messages/0/content/0/words"`,
		`{"messages": [{"role": "assistant", "tool_calls": [{"name": "f", "with": {"n": 1}}]}]}`: `"messages/0/tool_calls/0/with"`,
		`{"messages": [], "retry": [{"role": "user", "content": "Once more."}]}`:                 `"retry/0/content"`,
		`{"question": "Why?", "type": "open"}`:                                                   `["question" "type"]`,
	} {
		_, _, err := load(fixture.File(t, "t.json", content))
		fixture.Refused(t, err, "t.json:1: ", want)
	}
}

func TestACommandInAReplyIsACallOnlyInAnAgentsLog(t *testing.T) {
	const ls = `tool call bash: {"command":"ls"} | tool result bash: `
	for _, c := range [][3]string{
		{"Look.\n```bash\nls\n```", "a b", ls},
		{"```sh\nls\n```\nThat lists them.", "Observation: a b", ls},
		{"<execute_bash>\nls\n</execute_bash>", "a b", ls},
		{`{"plan": "Look.", "commands": [{"keystrokes": "ls"}]}`, "a b", ls},
		{"<function=bash>\n<parameter=command>ls</parameter>\n", "a b", ls},
		{`<tool_call>{"name": "bash", "arguments": {"command":"ls"}}</tool_call>`, "a b", ls},
		{"```sh\nls\n```\nThat lists them.", "Thanks!", "user: "},
		{"Here:\n```python\nx = 1\n```", "Now in Go.", "user: "},
		{"```bash\nls", "Please call a tool.", "user: "},
		{"Type git <command> to run it.", "Thanks!", "user: "},
		{"Here is how:\n```bash\nrm -rf build\n```", "Now please write me a poem", "user: "},
	} {
		content := fmt.Sprintf(`[{"role": "assistant", "content": %q}, {"role": "user", "content": %q}]`, c[0], c[1])
		if got, want := outline(mustLoad(t, fixture.File(t, "t.json", content))[0]), "t | reply: "+c[0]+" | "+c[2]+c[1]; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
