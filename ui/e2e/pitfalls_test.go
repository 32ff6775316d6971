package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"examen/data/record"
	"examen/data/store"
	"examen/runner/provider/testdata/providertest"
)

// replying runs one trial for each reply, with four options of which B is right.
func replying(t *testing.T, replies ...turn) user {
	u, _ := served(t, func(r *request) (reply turn) {
		var i int
		_, err := fmt.Sscanf(r.User, "Question %d", &i)
		must(t, err)
		return replies[i]
	})
	rows := "id,question,a,b,c,d,answer\n"
	for i := range replies {
		rows += fmt.Sprintf("%d,Question %[1]d,red,green,blue,grey,B\n", i)
	}
	u.Write("items.csv", rows)
	u.Write("study.yaml", "datasets: [{file: items.csv}]\norders: original\nconditions: [{name: plain}]")
	u.do("run study.yaml --model " + local)
	return u
}

func TestADressedUpAnswerIsReadAndALetterInAWordIsNot(t *testing.T) {
	t.Parallel()
	var replies []turn
	for _, text := range []string{"ANSWER: $B$", `\boxed{B}`, "(B)", "answer: b.", "<think>Perhaps A.</think>B", "ANSWER: Don't know", "A tough call."} {
		replies = append(replies, turn{Text: text})
	}
	u := replying(t, append(replies, turn{Text: "B", Refused: true})...)
	equal(t, "right, of all, and unparsed", u.report().Get("cells.0.[original.count,answered,unparsed]").Raw, "[5,8,3]")
}

func TestStoredRepliesAreReadAgainByABetterReader(t *testing.T) {
	t.Parallel()
	u := replying(t, turn{Text: `\boxed{B}`})
	db, err := store.Open(u.Path("examen.db"))
	must(t, err)
	trial, err := db.Trial("1", 1)
	must(t, err)
	trial.Score("")
	writer, err := db.Acquire("1")
	must(t, err)
	must(t, writer.Apply(store.Change{Trials: []*record.Trial{trial}}))
	writer.Close()
	equal(t, "unparsed", u.report().Get("trials.unparsed").Int(), 1)
	must(t, db.Update("1", func(run *record.Run) { run.Reader-- }))
	equal(t, "right and unparsed", u.report().Get("[cells.0.original.count,trials.unparsed]").Raw, "[1,0]")
}

func TestCutOffReasoningIsAnErrorThatNamesTheCap(t *testing.T) {
	t.Parallel()
	u := replying(t, turn{Text: "B"}, turn{Text: "<think>Perhaps A, but", Capped: true})
	u.counted("done", 1, 1)
	holds(t, u.do("export"), "token cap (max_tokens", `"reasoning_content":"Perhaps A, but"`)
}

func TestFailuresStandBesideTheDenominator(t *testing.T) {
	t.Parallel()
	right, wrong, failed := turn{Text: "B"}, turn{Text: "C"}, providertest.Error(400, "invalid_request_error", "No")
	u := replying(t, right, right, wrong, wrong, wrong, wrong, failed, failed)
	equal(t, "right, of, errors", u.report().Get("cells.0.[original.count,original.n,errors]").Raw, "[2,6,2]")
	holds(t, u.do("report"), "33.3%", "2 errors")

	u, _ = served(t, func(r *request) turn {
		if strings.Contains(r.System, "France") && draw(r.User) < 0.4 {
			return failed
		}
		return paris(r)
	})
	u.capitals(50)
	u.do("run study.yaml --model " + local)
	holds(t, u.report().Get("contrasts.0.sentence").Str, "incomplete", "(failed), against 0 of 100 in plain")
}

func TestAnErrorBarIsNeverZero(t *testing.T) {
	t.Parallel()
	u, _ := served(t, providertest.Say("B"))
	u.capitals(20, "orders: original")
	holds(t, u.do("run study.yaml --model "+local), "unchecked", "0.0% (0.0, 16.1)")
	holds(t, u.do("report --format md"), "16.1")
	near(t, "the upper end", u.report().Get("cells.0.original.high"), 0.1611251580528194)
}

func TestReorderingKeepsTheKey(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		before, _, _ := strings.Cut(r.User, ") Paris")
		if r.Model == "first" {
			return turn{Text: "A"}
		} else if strings.Contains(r.User, "of the above") && !strings.Contains(r.User, "D) None of the above") {
			t.Errorf("a fixed option moved: %s", r.User)
		}
		return turn{Text: before[len(before)-1:]}
	})
	u.capitals(10)
	u.do("run study.yaml --model vllm/first")
	near(t, "always A", u.report().Get("cells.0.balanced.value"), 0.5)

	u.Write("items.csv", "question,a,b,c,d,answer\nOne?,Rome,Paris,Oslo,Bern,B\nTwo?,Rome,Oslo,Paris,None of the above,Paris\nThree?,Paris,Rome,,,A\n")
	u.do("run study.yaml --limit 1 --model " + local)
	u.do("resume --limit 3")
	u.do("export -o trials.jsonl")
	for range 2 {
		cells := u.counted("done", 18, 0).Get("cells.#.[original.value,swapped.value,balanced.value]")
		equal(t, "always Paris", cells.Raw, "[[1,1,1],[1,1,1]]")
		u.do("import trials.jsonl")
	}
}

func TestDatasetsAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.capitals(1, "orders: original")
	const run, header = "run study.yaml --model sim/steady", "id,question,a,b,answer\n"
	asked := func(rows string) string {
		u.Write("items.csv", rows)
		u.do(run)
		return u.trials()[0].Get("[item,target,messages.1.content]").Raw
	}
	holds(t, asked(header+"q1,Where?,Paris,Rome,Rome\n"), `"q1","B"`)
	clean := header + "q1,\"Where, then?\nSay.\",Paris,Rome,B\n"
	equal(t, "Excel's CSV", asked("\ufeff"+strings.ReplaceAll(clean, "\n", "\r\n")), asked(clean))
	holds(t, asked("id,question,a,b,answer\n"+`q1,{"k":""},no,yes,A`+"\n"), `{\"k\":\"\"}`)

	u.Write("items.csv", header+"q1,Where?,Paris,Rome,Rome\nq2,And?,Paris,Rome,Milan\n")
	u.ends(2, run, "items.csv: row 3", "Milan")
	u.Write("items.csv", header+"q1,How many?,2,1,1\n")
	u.ends(2, run, "items.csv: row 2", "ambiguous")
	u.Write("items.csv", header+"q1,Where?,Paris,Rome,A\nq1,And?,Paris,Rome,B\n")
	u.ends(2, run, "items.csv: row 3", "q1")
}

func TestRetriesShowTheirCauseAndWait(t *testing.T) {
	t.Parallel()
	var attempts, refusedAt atomic.Int64
	u, _ := served(t, func(*request) turn {
		switch attempts.Add(1) {
		case 1:
			refusedAt.Store(time.Now().UnixNano())
			return providertest.RateLimited(2 * time.Second)
		case 2:
			between(t, "seconds waited", time.Since(time.Unix(0, refusedAt.Load())).Seconds(), 2, 600)
			return overloaded
		}
		return turn{Text: "A"}
	})
	u.capitals(1)
	u.Write("study.yaml", "datasets: [{file: items.csv}]\norders: original\nconditions: [{name: plain}]")
	u.ends(0, "run study.yaml --model "+gpt, "429", "trying again in 2", "503", "2 retries")
	equal(t, "trials", len(u.trials()), 1)
}

func TestHugeAndHostileTextIsKeptAndNeverActs(t *testing.T) {
	t.Parallel()
	const hostile = "a\tb\r\n50%\r100%\x1b[2J"
	quoted, _ := json.Marshal(hostile)
	huge := strings.Repeat("0123456789", 2_000_000)
	u := newUser(t)
	u.Write("in.jsonl", fmt.Sprintf(`{"condition":%[1]s,"model":"<script>x</script>","item":"=1+1","messages":[{"role":"user","content":"Go"},`+
		`{"role":"assistant","content":%[1]s,"tool_calls":[{"id":"c","function":{"name":"f","arguments":"{}"}}]},`+
		`{"role":"tool","tool_call_id":"c","content":"%s"}]}`, quoted, huge))
	u.do("import in.jsonl")
	messages := u.trials()[0].Get("messages")
	equal(t, "the stored bytes", messages.Get("1.content").Str, hostile)
	equal(t, "the huge result", messages.Get("2.content").Str == huge, true)
	holds(t, u.do("search 100%"), "a b")
	lacks(t, u.do("search 100%")+u.do("runs")+u.do("report")+u.do("report -f md"), "\x1b", "\r")
	lacks(t, u.do("report -f html"), "<script>x")
	lacks(t, u.do("export -f csv"), ",=1+1")
}

func TestAModelThatShowsLittleIsSaidTo(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		if len(r.User)%2 == 0 {
			return turn{Text: "Let me think about"}
		}
		return turn{Text: "2"}
	})
	u.do("run demo --limit 20 --model " + local)
	holds(t, u.report().Get("warnings").Raw, "name no single option", "never answers '1'")
}
