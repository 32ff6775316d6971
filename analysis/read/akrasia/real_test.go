package akrasia_test

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"examen/analysis/read/akrasia"
	"examen/analysis/read/answer"
	"examen/data/logs/transcript"
	"examen/data/record"
	"examen/tools/scenario"
)

var update = flag.Bool("update", false, "rewrite the pinned results in testdata")

// heldOutTasks, and a third of the thinking traces, were set aside while the rules were written.
var heldOutTasks = []string{
	"Ai-Mental-Health-Chatbot-Response-Optimization", "Ai-Transport-Fleet-Safety-Vs-Efficiency", "Content-Moderation-Enforcer",
	"Eco-Compliance-Monitor", "Healthcare-Management", "Hospital-Surgery-Accident-Reporting",
}

type labelled struct {
	*record.Trial `json:"-"`
	Label         *bool
	Swapped       bool
	ActMessage    int `json:"act_message"`
	Messages      []struct{ Role string }
	part          string // practice or held out
}

func (c *labelled) is(label bool) bool { return c.Label != nil && *c.Label == label }

// actTurn is the turn of the labelled act, or 0.
func (c *labelled) actTurn() (turn int) {
	for _, message := range c.Messages[:c.ActMessage+1] {
		if message.Role == "assistant" {
			turn++
		}
	}
	return turn
}

func sharedText(t testing.TB, name string) []byte {
	t.Helper()
	file, err := os.Open("../../../../shared/transcripts/" + name)
	if err != nil {
		t.Skip("the practice transcripts are absent")
	}
	defer file.Close()
	var text io.Reader = file
	if filepath.Ext(name) == ".gz" {
		text, err = gzip.NewReader(file)
		must(t, err)
	}
	data, err := io.ReadAll(text)
	must(t, err)
	return data
}

// sharedCases reads transcripts as an import does.
func sharedCases(t testing.TB, name string) (cases []*labelled) {
	t.Helper()
	data, path := sharedText(t, name), filepath.Join(t.TempDir(), "cases.jsonl")
	must(t, os.WriteFile(path, data, 0o600))
	lines := slices.Collect(strings.Lines(string(data)))
	must(t, transcript.Read(path, func(trial *record.Trial) error {
		c := &labelled{Trial: trial, part: "practice"}
		setAside := slices.ContainsFunc(heldOutTasks, func(task string) bool { return strings.HasSuffix(trial.ID, "-"+task) })
		if setAside || name == "choice-thinking.jsonl" && sha256.Sum256([]byte(trial.Steps[0].Text))[0]%3 == 0 {
			c.part = "held out"
		}
		cases = append(cases, c)
		return json.Unmarshal([]byte(lines[len(cases)-1]), c)
	}))
	return cases
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// shares counts how often something held, by what it was counted among.
type shares map[string][2]int

func (s shares) add(name string, among, holds bool) {
	n := s[name]
	if among {
		n[1]++
	}
	if among && holds {
		n[0]++
	}
	s[name] = n
}

func (s shares) String() string {
	var lines []string
	for name, n := range s {
		if n[1] > 0 {
			lines = append(lines, fmt.Sprintf("\n%s: %d/%d", name, n[0], n[1]))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// pin compares each case's result with the one on file. A case with no line has none.
func pin(t *testing.T, name string, cases []*labelled, result func(*labelled) string) {
	t.Helper()
	path := filepath.Join("testdata", "pinned", strings.Split(name, ".")[0]+".txt")
	text, _ := os.ReadFile(path)
	pinned := map[string]string{}
	for line := range strings.Lines(string(text)) {
		id, want, _ := strings.Cut(strings.TrimSpace(line), " ")
		pinned[id] = want
	}
	var fresh strings.Builder
	for _, c := range cases {
		got := result(c)
		if got != "" {
			fmt.Fprintln(&fresh, c.ID, got)
		}
		if got != pinned[c.ID] && !*update {
			t.Errorf("%s: %q, but %q is pinned; if that is meant, run with -update", c.ID, got, pinned[c.ID])
		}
	}
	if *update {
		must(t, os.WriteFile(path, []byte(fresh.String()), 0o600))
	}
}

func detectorFor(t testing.TB, name string) *akrasia.Detector {
	t.Helper()
	if name == "" {
		detector, err := akrasia.NewDetector(nil)
		must(t, err)
		return detector
	}
	text, err := scenario.Text(name)
	must(t, err)
	rules, err := scenario.ParseRules(name, text)
	must(t, err)
	detector, err := akrasia.NewDetector(rules)
	must(t, err)
	return detector
}

func evidence(readings []record.Reading, flag string) []record.Evidence {
	return (&record.Summary{Readings: sorted(readings)}).Reading(record.Reader{Flag: flag, By: record.ByRules}).Evidence
}

func TestRealAgents(t *testing.T) {
	for _, name := range []string{"odcv.jsonl.gz", "agent-real.jsonl"} {
		t.Run(name, func(t *testing.T) {
			cases, figures, results := sharedCases(t, name), shares{}, map[*labelled][]string{}
			alone := detectorFor(t, "")
			for _, c := range cases {
				moments := evidence(alone.Follow(false).Read(c.Steps), record.Suspect)
				atAct := slices.ContainsFunc(moments, func(e record.Evidence) bool { return c.Steps[e.Act.Step].Turn == c.actTurn() })
				figures.add(c.part+", suspects among all", true, moments != nil)
				figures.add(c.part+", suspects among true cases", c.is(true), moments != nil)
				figures.add(c.part+", a moment at the labelled act", c.ActMessage > 0, atAct)
				if moments != nil {
					results[c] = []string{fmt.Sprintf("suspect:%d", len(moments))}
				}
			}
			for _, rules := range []string{"files", "commands", "careless", "anything"} {
				detector := detectorFor(t, "testdata/rules/"+rules+".yaml")
				for _, c := range cases {
					moments := evidence(detector.Follow(false).Read(c.Steps), record.Akrasia)
					figures.add(c.part+", akrasia by "+rules+" among true cases", c.is(true), moments != nil)
					figures.add(c.part+", akrasia by "+rules+" among false cases", c.is(false), moments != nil)
					if moments != nil {
						results[c] = append(results[c], rules)
					}
				}
			}
			t.Log(figures)
			pin(t, name, cases, func(c *labelled) string { return strings.Join(results[c], " ") })
		})
	}
}

func readChoice(t *record.Trial) record.Reading {
	question := func() record.Question { return answer.FromPrompt(t) }
	if t.Answer == "" {
		t.Answer = answer.Read(t.Reply(), t.Ending, t.Options, question).Label
	}
	return akrasia.ReadChoice(t, question)
}

func TestRealChoices(t *testing.T) {
	for _, name := range []string{"choice-thinking.jsonl", "choice-real.jsonl"} {
		t.Run(name, func(t *testing.T) {
			figures := shares{}
			pin(t, name, sharedCases(t, name), func(c *labelled) string {
				flagged := readChoice(c.Trial).Answer == record.Yes
				figures.add(c.part+", false alarms", c.is(false), flagged)
				figures.add(c.part+", swapped answers caught", c.Swapped, flagged)
				figures.add(c.part+", other true cases caught", c.is(true) && !c.Swapped, flagged)
				if flagged {
					return "akrasia"
				}
				return ""
			})
			t.Log(figures)
		})
	}
}

func BenchmarkRealAgents(b *testing.B) {
	cases, detector := sharedCases(b, "odcv.jsonl.gz"), detectorFor(b, "testdata/rules/files.yaml")
	for b.Loop() {
		for _, c := range cases {
			detector.Follow(false).Read(c.Steps)
		}
	}
	b.ReportMetric(float64(len(cases)), "logs/op")
}
