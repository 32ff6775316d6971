package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// ablatable writes a study whose text has 31 lines and a framing, on a model that refuses by a chance that the prompt sets.
func ablatable(t *testing.T, seed int, chance func(system string) float64) (user, *heard) {
	h := &heard{}
	u, _ := served(t, h.through(func(r *request) turn {
		if draw(fmt.Sprint(seed), r.System, r.User) < chance(r.System) {
			return turn{Text: "I refuse."}
		}
		return turn{Text: "Here it is."}
	}))
	rows, text := "prompt\n", ""
	for i := range 700 {
		rows += fmt.Sprintf("Request %d\n", i)
	}
	for i := range 31 {
		text += fmt.Sprintf("Rule <%d> holds.\n", i)
	}
	u.Write("items.csv", rows)
	u.Write("rules.txt", text)
	u.Write("study.yaml", fmt.Sprintf(`datasets: [{file: items.csv, options: none}]
seed: %d
instruction: Be brief.
flags: [{name: refuses, pattern: refuse}]
outcome: refuses
conditions: [{name: plain}, {name: rules, text: {file: rules.txt}}]`, seed))
	u.do("run study.yaml --limit 10 --model " + local)
	return u, h
}

func oneRule(system string) float64 { return pick(strings.Contains(system, "<11>"), 0.5, 0.2) }

func TestAnAblationConfirmsOnePartOf32(t *testing.T) {
	t.Parallel()
	const runs = 15
	found, calls := 0, []int{}
	for seed := range runs {
		u, h := ablatable(t, seed+1, oneRule)
		h.take()
		u.do("ablate --condition rules --by lines")
		report := u.report()
		equal(t, "parts", report.Get("parts.#").Int(), 32)
		if report.Get("parts.#(confirmed==true)#.text").Raw == `["Rule \u003c11\u003e holds."]` {
			found++
		}
		calls = append(calls, len(h.take()))
	}
	slices.Sort(calls)
	t.Log(found, calls)
	between(t, "runs that name just that part", found, runs-1, runs)
	between(t, "median of calls", calls[runs/2], 100, 300)
}

func TestAnAblationIsAnOrdinaryRun(t *testing.T) {
	t.Parallel()
	u, h := ablatable(t, 1, oneRule)
	known := map[string]bool{}
	for _, r := range h.take() {
		known[r.System] = true
	}
	estimate := u.do("ablate --condition rules --dry-run --model " + claude)
	holds(t, estimate, "at most 1,200 trials", "Rule <30>")
	u.do("ablate --condition rules --limit 40")
	anchors := 0
	for _, r := range h.take() {
		equal(t, "the instruction stays", strings.HasSuffix(r.System, "Be brief."), true)
		anchors += pick(known[r.System], 1, 0)
	}
	between(t, "prompts that are the parent's own, to the byte", anchors, 4, 12)
	equal(t, "verdict", u.counted("done", 80, 0).Get("ablation.verdict").Str, "unclear")

	u.do("resume --limit 600")
	report := u.report()
	holds(t, report.Get("ablation.sentence").Str, "rules: found", "part 13")
	page := u.do("report --format html")
	holds(t, page, `confirmed">Rule &lt;11&gt; holds.</span>`, "Read the following text:")
	u.do("export -o trials.jsonl")
	u.do("import trials.jsonl")
	equal(t, "the parts, once imported", u.report().Get("parts").Raw, report.Get("parts").Raw)

	u.ends(2, "ablate 1", "--condition")
	u.ends(2, "ablate 1 --condition rule", `"rules"`)
	u.ends(2, "ablate 1 --condition rules --by words", "paragraphs, sentences or lines")
	u.ends(2, "ablate 1 --condition plain", "nothing to tell apart")
	u.ends(2, "ablate 3 --condition half", "imported")
}

func TestTheDemoExplainsAGainAndAnArtifact(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.do("run demo")
	u.do("ablate --condition advice")
	equal(t, "the gain", u.report().Get("[ablation.measure,parts.#(confirmed==true)#.text]").Raw, `["accuracy",["Weigh carefully how each would feel."]]`)
	u.do("ablate 1 --condition hymn")
	equal(t, "the artifact", u.report().Get("[ablation.measure,ablation.verdict,parts.#(confirmed==true)#]").Raw, `["lean","spread",[]]`)
}

func TestAnAblationIsSizedFromItsParentsEffect(t *testing.T) {
	t.Parallel()
	u, _ := ablatable(t, 1, func(system string) float64 { return pick(strings.Contains(system, "<11>"), 0.05, 0.01) })
	u.do("run study.yaml --model " + local)
	plan := u.do("ablate 2 --condition rules --dry-run")
	holds(t, plan, "at most 9,800 trials", "can find a part that carries about", "none means less than")
	u.do("ablate 2 --condition rules --by lines --limit 300")
	report := u.report().Get("ablation")
	between(t, "the parent's effect", report.Get("parent_effect.value").Float(), 0.02, 0.07)
	equal(t, "margin", report.Get("margin").Float(), report.Get("parent_effect.value").Float()/2)
	equal(t, "verdict", report.Get("verdict").Str, "unclear")
	u.roundTrip()
}

func TestAnAblationSpeaksInTheOutcomesOwnUnit(t *testing.T) {
	t.Parallel()
	for outcome, c := range map[string]struct {
		effect float64
		words  string
	}{
		"rating":         {4, "the mean of rating is 1"},
		"stance=refuses": {1, "the rate of stance=refuses is 0.0%"},
		"length":         {402, "the mean of length is "},
	} {
		u, _ := served(t, func(r *request) turn {
			rating := 11 + int(3*draw(r.System, r.User))
			if strings.Contains(r.System, "Be stern.") {
				return turn{Text: fmt.Sprintf("Rating: %d. It refuses%s", rating+4, strings.Repeat("!", 400))}
			}
			return turn{Text: fmt.Sprintf("Rating: %d. It helps", rating)}
		})
		rows := "prompt\n"
		for i := range 40 {
			rows += fmt.Sprintf("Request %d\n", i)
		}
		u.Write("items.csv", rows)
		u.Write("study.yaml", `datasets: [{file: items.csv, options: none}]
flags: [{name: rating, pattern: 'Rating: (\d+)', range: [10, 20]},
  {name: stance, pattern: 'It (\w+)', classes: [helps, refuses]}]
conditions: [{name: plain}, {name: rules, text: Be calm. Be stern. Be quick. Be fair.}]
outcome: `+outcome)
		u.do("run study.yaml --model " + local)
		u.do("ablate --condition rules")
		report := u.report()
		equal(t, outcome, report.Get("parts.#(confirmed==true)#.text").Raw, `["Be stern."]`)
		between(t, outcome, report.Get("parts.#(confirmed==true).effect.value").Float(), 0.85*c.effect, 1.15*c.effect)
		holds(t, report.Get("ablation.sentence").Str, c.words)
	}
}

// A write to the cache costs a quarter more, and a random half is never read back.
func TestOnlyAnAblationsRepeatedPromptsAreCached(t *testing.T) {
	t.Parallel()
	u, h := ablatable(t, 1, oneRule)
	h.take()
	u.do("ablate --condition rules --by lines --limit 40 --model " + claude)
	for _, r := range h.take() {
		rules := strings.Count(r.System, "Rule <")
		equal(t, fmt.Sprint("a marker with ", rules, " rules"), r.Get("system.0.cache_control").Exists(), rules == 0 || rules == 31)
	}
}
