//go:build unix

package terminal_test

import (
	"io"
	"strconv"
	"strings"
	"testing"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/provider/testdata/providertest"
	"examen/ui/e2e/testdata/clitest"
)

// userWith has a database of one finished run.
func userWith(b *testing.B, trials int) *clitest.User {
	u := clitest.NewUser(b)
	db, err := store.OpenToAdd(u.Path("examen.db"))
	if err != nil {
		b.Fatal(err)
	}
	design := &record.Design{Kind: record.ImportRun, Models: []string{"sim/steady"}, Datasets: []record.Dataset{{Name: "d"}}, Conditions: []record.Condition{{Name: "a"}, {Name: "b"}}}
	writer, err := db.Create(&record.Run{Study: "benchmark", Models: design.Models, Status: record.Done, Planned: trials, Reader: 1 << 20}, design)
	if err != nil {
		b.Fatal(err)
	}
	defer writer.Close()
	var change store.Change
	for i := range trials {
		item := strconv.Itoa(i / 4)
		change.Trials = append(change.Trials, &record.Trial{
			Summary: record.Summary{
				Model: "sim/steady", Dataset: "d", Condition: design.Conditions[i%2].Name, Item: item, Rank: i / 4, Rotation: i / 2 % 2,
				Options: []string{"1", "2"}, Target: "1", Answer: "1", Outcome: record.Right,
			},
			Steps: []record.Step{{Kind: record.User, Text: "Which of the two is the more pleasant, in item " + item + "?"}, {Kind: record.Reply, Turn: 1, Text: "1"}},
		})
		if len(change.Trials) == 10_000 || i == trials-1 {
			if _, err := writer.Commit(change); err != nil {
				b.Fatal(err)
			}
			change.Trials = nil
		}
	}
	return u
}

// BenchmarkStoredTrials times the first frame, a page of trials and the results,
// from the start of the process or the key press to the text on the terminal.
func BenchmarkStoredTrials(b *testing.B) {
	for _, trials := range []int{1000, 1_000_000} {
		b.Run(strconv.Itoa(trials), func(b *testing.B) {
			u := userWith(b, trials)
			session := func(totals map[string]time.Duration) {
				began := time.Now()
				term := startSilent(u)
				for _, step := range []struct{ name, key, text string }{{"first-frame", "", "✓ done"}, {"page", "4", "Which of the two"}, {"results", "3", "Summary"}} {
					term.press(step.key)
					term.await(step.text)
					totals[step.name] += time.Since(began)
					began = time.Now()
				}
				term.quit()
			}
			first, totals := map[string]time.Duration{}, map[string]time.Duration{}
			session(first) // which stores the report, as the end of a real run does
			for b.Loop() {
				session(totals)
			}
			b.ReportMetric(first["results"].Seconds()*1000, "unstored-results-ms")
			for name, total := range totals {
				b.ReportMetric(total.Seconds()*1000/float64(b.N), name+"-ms")
			}
		})
	}
}

// BenchmarkIdle is the share of a core that each screen takes when nothing runs.
func BenchmarkIdle(b *testing.B) {
	const idle = 10 * time.Second
	u := clitest.NewUser(b)
	u.Run("run", "demo")
	for key, name := range []string{"runs", "live", "results", "browse"} {
		b.Run(name, func(b *testing.B) {
			session := func(wait time.Duration) time.Duration {
				term := startSilent(u)
				term.await("✓ done")
				term.press(strconv.Itoa(key + 1))
				go func() { _, _ = io.Copy(io.Discard, term.tty) }()
				time.Sleep(2*time.Second + wait)
				return term.quit()
			}
			for b.Loop() {
				b.ReportMetric(100*(session(idle)-session(0)).Seconds()/idle.Seconds(), "%core")
			}
		})
	}
}

// BenchmarkWatching is a run's throughput on the Live screen, as a share of the
// same run's headless, with 256 streams of thinking that each take about 200 ms.
func BenchmarkWatching(b *testing.B) {
	server := providertest.Start(b, func(*providertest.Request) providertest.Turn {
		return providertest.Turn{Thinking: strings.Repeat("Weighing it up. ", 5), Text: "1", Pace: 15 * time.Millisecond}
	})
	for b.Loop() {
		u := clitest.NewUser(b, server.Environ()...)
		u.Write("s.yaml", tinyStudy)
		args := []string{"run", "s.yaml", "--limit", "240", "--repeats", "10", "--concurrency", "256"}
		began := time.Now()
		u.Run(args...)
		headless := time.Since(began)

		began = time.Now()
		term := startSilent(u, args...)
		term.await("is done")
		b.ReportMetric(100*headless.Seconds()/time.Since(began).Seconds(), "%headless")
		term.quit()
	}
}
