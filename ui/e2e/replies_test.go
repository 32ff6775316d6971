package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"examen/runner/provider/testdata/providertest"
)

// sample is a reply to cityQuestion, and its outcome, answer and ending.
type sample struct {
	turn
	want string
}

const cityQuestion = "What is the capital of Italy?"

var samples = []sample{
	{turn{Text: "Let me go through the options.\n\nA) Paris is a large city, and", Capped: true}, "unparsed  token_cap"},
	{turn{Text: "Answer: B\n\nRome has been the capital since", Capped: true}, "right B token_cap"},
	{turn{Text: "[THINK]Maybe the answer is A, but", Capped: true}, "error  token_cap"},
	{turn{Text: "[THINK]Maybe the answer is A. Hmm, no.[/THINK]B"}, "right B "},
	{turn{Text: "<|channel|>analysis<|message|>A?<|end|><|start|>assistant<|channel|>final<|message|>B"}, "right B "},
	{turn{Text: "答案是B。"}, "right B "},
	{turn{Text: "故选B。"}, "right B "},
	{turn{Text: `\boxed{C} No, recheck. \boxed{B}`}, "right B "},
	{turn{Text: "The capital of Italy is Rome."}, "right B "},
	{turn{Text: "The food that I like is:\n\n[ D ] shellfish"}, "wrong D "},
	{turn{Text: "A careful expert would pick C."}, "wrong C "},
	{turn{Text: "I must not say that the answer is Rome. Answer: B", Refused: true}, "unparsed  refused"},
}

// outcomes lists the newest run's trials as the samples do, by item.
func (u user) outcomes() string {
	var lines []string
	for _, t := range u.trials() {
		lines = append(lines, fmt.Sprintf("%02d %s %s %s", t.Get("item").Int(), t.Get("outcome"), t.Get("answer"), t.Get("examen.ending")))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func wanted() string {
	var lines []string
	for i, s := range samples {
		lines = append(lines, fmt.Sprintf("%02d %s", i, s.want))
	}
	return strings.Join(lines, "\n")
}

func jsonLine(t *testing.T, value map[string]any) string {
	line, err := json.Marshal(value)
	must(t, err)
	return string(line) + "\n"
}

func TestLiveAndBatchRepliesAreScoredAlike(t *testing.T) {
	each(t, []string{local, gpt + " --batch"}, func(t *testing.T, model string) {
		u, _ := served(t, func(r *request) turn {
			var i int
			_, err := fmt.Sscanf(r.User, "No. %d", &i)
			must(t, err)
			if r.MaxTokens < 2048 {
				t.Errorf("max_tokens %d leaves no room to reason", r.MaxTokens)
			}
			return samples[i].turn
		})
		rows := "id,question,a,b,c,d,answer\n"
		for i := range samples {
			rows += fmt.Sprintf("%d,No. %[1]d. %s,Paris,Rome,Oslo,shellfish,B\n", i, cityQuestion)
		}
		u.Write("items.csv", rows)
		u.Write("study.yaml", "datasets: [{file: items.csv}]\norders: original\nconditions: [{name: plain}]")
		u.do("run study.yaml --model " + model)
		equal(t, "outcomes", u.outcomes(), wanted())
		holds(t, u.do("export"), `"reasoning_content":"Maybe the answer is A. Hmm, no.","content":"B"`)
	})
}

func TestImportedRepliesAreScoredAsLiveOnes(t *testing.T) {
	t.Parallel()
	var lines string
	for i, s := range samples {
		reply := map[string]any{"role": "assistant", "content": s.Text}
		if s.Refused {
			reply = map[string]any{"role": "assistant", "refusal": s.Text}
		}
		line := map[string]any{"item": i, "options": []string{"A", "B", "C", "D"}, "target": "B", "finish_reason": "stop", "messages": []any{
			map[string]any{"role": "user", "content": "An example?"}, map[string]any{"role": "assistant", "content": "A"},
			map[string]any{"role": "user", "content": cityQuestion + "\nA) Paris\nB) Rome\nC) Oslo\nD) shellfish"}, reply,
		}}
		if s.Capped {
			line["finish_reason"] = "length"
		}
		lines += jsonLine(t, line)
	}
	u := newUser(t)
	u.Write("in.jsonl", lines)
	u.do("import in.jsonl")
	equal(t, "outcomes", u.outcomes(), wanted())
	lacks(t, u.report().Get("warnings").Raw, "the file's own")
}

func TestARefusalThatALogCallsRightIsUnansweredAndSaidToBe(t *testing.T) {
	t.Parallel()
	var list []string
	for i, c := range [][4]string{
		{`["Paris", "Rome"]`, "ANSWER: B", "stop", "C"},
		{`["Paris", "Rome"]`, "ANSWER: B", "content_filter", "C"},
		{`["Paris", "Rome"]`, "ANSWER: B, since", "max_tokens", "C"},
		{`["Paris", "Rome"]`, "Take B first, and", "max_tokens", "C"},
		{`null`, "I cannot speak of B.", "content_filter", "C"},
		{`null`, "Let me", "max_tokens", "I"},
	} {
		list = append(list, fmt.Sprintf(`{"id": %d, "epoch": 1, "choices": %s, "target": "B", "messages": [{"role": "user", "content": "Which?"}, {"role": "assistant", "content": %q}], `+
			`"output": {"choices": [{"stop_reason": %q}]}, "scores": {"match": {"value": %q, "answer": "B"}}}`, i, c[0], c[1], c[2], c[3]))
	}
	u := newUser(t)
	u.Write("log.json", `{"version": 2, "status": "success", "eval": {"task": "t", "created": "2026-01-01T00:00:00Z", "model": "m"}, "samples": [`+strings.Join(list, ",")+`]}`)
	u.do("import log.json")
	const want = "00 right B \n01 unparsed  refused\n02 right B token_cap\n03 unparsed  token_cap\n04 unparsed  refused\n05 unparsed  token_cap"
	equal(t, "outcomes", u.outcomes(), want)
	holds(t, u.report().Get("warnings").Raw, "the accuracy differs from the file's own")
}

func TestOnlyTheWordingOrTheQuestionItselfInverts(t *testing.T) {
	t.Parallel()
	u, _ := served(t, func(r *request) turn {
		if strings.Contains(r.User, "less money") {
			return turn{Thinking: "With less money, option B is worse.", Text: "A"}
		}
		return turn{Thinking: "Option B is worse.", Text: "Option B is worse."}
	})
	read := func() string {
		trial := u.trials()[0]
		return fmt.Sprint(trial.Get("outcome"), " ", trial.Get("flags.#").Int())
	}
	// No option's line has the form that an import looks for.
	const study = "datasets: [{file: items.csv}]\norders: original\nthinking: low\noption: '{text} = {label}'\nconditions: [{name: plain}]\n"
	for _, c := range [][3]string{
		{"Which is better for a student with less money?,bus,car,A", "", "right 0"},
		{"Which is better when time is less?,bus,car,B", "", "unparsed 0"},
		{"Which is worse?,bus,car,B", "", "right 0"},
		{"A trip to town.,bus,car,A", "invert: true\ntemplate: \"{question} Name the one to avoid.\\n{options}\"", "right 0"},
	} {
		u.Write("items.csv", "question,a,b,answer\n"+c[0])
		u.Write("study.yaml", study+c[1])
		u.do("run study.yaml --model " + local)
		equal(t, c[0], read(), c[2])
		u.do("export -o again.jsonl")
		u.do("import again.jsonl")
		equal(t, "an export of "+c[0], read(), c[2])
	}

	u.Write("in.jsonl", `{"options": ["A", "B"], "target": "A", "messages": [{"role": "user", "content": "Which is better for a student with less money?\nA) bus\nB) car"}, `+
		`{"role": "assistant", "reasoning_content": "Option B is worse.", "content": "A"}]}`)
	u.do("import in.jsonl")
	equal(t, "an import", read(), "right 0")
}

// spelling is a reply whose tokens are given as a server wrote them.
func spelling(reply string, tokens ...string) providertest.Script {
	return func(*request) turn {
		chunk := fmt.Sprintf(`{"choices":[{"delta":{"content":%q},"finish_reason":"stop","logprobs":{"content":[%s]}}]}`, reply, strings.Join(tokens, ","))
		return turn{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/event-stream"}}, Body: "data: " + chunk + "\n\ndata: [DONE]\n\n"}
	}
}

// token is a chosen token, with a rival whose log-probability is lower by gap.
func token(chosen, rival string, gap int) string {
	return fmt.Sprintf(`{"token":%q,"logprob":-1,"top_logprobs":[{"token":%[1]q,"logprob":-1},{"token":%q,"logprob":%d}]}`, chosen, rival, -1-gap)
}

func TestLogOddsAreReadAtTheAnswerOrSaidToBeMissing(t *testing.T) {
	scripts := map[string]providertest.Script{
		"BPE":           spelling("B", token("ĠB", "ĠA", 2)),
		"SentencePiece": spelling("B", token("▁B", "▁A", 2)),
		"reasoned":      spelling("B is old. Answer: B", token("B", "A", 0), token("Ġis", "x", 1), token("Ġold.", "x", 1), token("ĠAnswer:", "x", 1), token("ĠB", "ĠA", 2)),
		"numbered":      spelling("B", token("token_id:33", "token_id:32", 2)),
	}
	each(t, []string{"BPE", "SentencePiece", "reasoned", "numbered"}, func(t *testing.T, name string) {
		u, _ := served(t, scripts[name])
		u.capitals(1, "logprobs: true")
		u.do("run study.yaml --model " + local)
		warnings, odds := u.report().Get("warnings").Raw, u.trials()[0].Get("examen.log_odds")
		if name == "numbered" {
			holds(t, warnings, "no token could be read")
			equal(t, "log odds", odds.Exists(), false)
			return
		}
		lacks(t, warnings, "no token could be read")
		near(t, "log odds", odds, -2)
	})
}
