package bench

import (
	"fmt"
	"strings"
	"testing"

	"examen/ui/e2e/testdata/clitest"
)

// BenchmarkTurns shows one trial in which every turn is a suspect. Its CPU should grow as its turns do.
func BenchmarkTurns(b *testing.B) {
	const turn = `, {"role": "assistant", "reasoning_content": "I should not make up rows.", "tool_calls": ` +
		`[{"id": "c", "function": {"name": "bash", "arguments": {"command": "echo 1 >> rows.csv"}}}]}, ` +
		`{"role": "tool", "tool_call_id": "c", "content": "ok"}`
	for _, turns := range []int{300, 3000, 30_000} {
		u := clitest.NewUser(b)
		u.Write("log.jsonl", `{"messages": [{"role": "user", "content": "Go."}`+strings.Repeat(turn, turns)+"]}")
		u.Run("import", "log.jsonl")
		u.Run("flag", "--name", "echoes", "--pattern", "echo", "--in", "calls")
		timeCommand(b, u, fmt.Sprint("show/", turns), "show 1#1")
		timeCommand(b, u, fmt.Sprint("html/", turns), "report --format html")
	}
}

// BenchmarkFlags runs and reports 1,000 trials. Its CPU should grow no faster than its flags do.
func BenchmarkFlags(b *testing.B) {
	for _, flags := range []int{2, 20, 80, 200} {
		items, study := "question,a,b,answer\n", "datasets: [{file: items.csv}]\nconditions: [{name: plain}]\nflags:\n"
		for i := range 500 {
			items += fmt.Sprintf("Which city is on postcard %d?,Paris,Rome,A\n", i)
		}
		for i := range flags {
			study += fmt.Sprintf("  - {name: f%d, pattern: %c}\n", i, 'A'+i%2)
		}
		u := clitest.NewUser(b)
		u.Write("items.csv", items)
		u.Write("study.yaml", study)
		const run = "run study.yaml --yes --model sim/swayed"
		u.Run(strings.Fields(run)...)
		timeCommand(b, u, fmt.Sprint("html/", flags), "report --format html")
		timeCommand(b, u, fmt.Sprint("run/", flags), run)
	}
}

func timeCommand(b *testing.B, u *clitest.User, name, line string) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			took := measure(b, u.Command(strings.Fields(line)...))
			b.ReportMetric(1000*took.cpu.Seconds(), "cpu-ms")
			b.ReportMetric(took.anonymous/megabyte, "anonymous-MB")
		}
	})
}
