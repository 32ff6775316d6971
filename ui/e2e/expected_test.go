package e2e

import (
	"strings"
	"testing"
)

func TestAnExpectedAnswerIsAskedForAndComparedWhole(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		if !strings.Contains(r.System, `"Answer:"`) {
			t.Errorf("no mark was asked for in %q", r.System)
		}
		return turn{Text: r.User}
	})
	u.Write("sums.csv", `say,answer
\frac34,0.75
Je suis désolé. Answer: –5,-5
I can’t help. \boxed{-17},17
17 or 18,17
`)
	u.Write("study.yaml", `datasets: [{file: sums.csv, options: none}]
template: "{say}"
conditions: [{name: plain}]
flags:
  - {name: right, answer: "{answer}"}
  - {name: sorry, pattern: 'can''t help|\bdésolé\b'}
`)
	u.do("run study.yaml -y -m " + local)
	report := u.report()
	equal(t, "right, of those known", report.Get("cells.0.flags.right.[count,n]").Raw, "[2,3]")
	equal(t, "sorry", report.Get("cells.0.flags.sorry.count").Raw, "2")
}
