package textview

import (
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"examen/data/record"
	"examen/data/seeded"
	"examen/ui/theme"
)

func trialOf(steps ...record.Step) *record.Trial {
	return &record.Trial{Summary: record.Summary{Outcome: record.Unscored}, Steps: steps}
}

func drawn(v *View, width, height int) []string {
	v.SetSize(width, height)
	return v.Lines()
}

func plain(v *View, width, height int) string {
	return ansi.Strip(strings.Join(drawn(v, width, height), "\n"))
}

func selected(v *View) string { return v.Selection().Quote(v.Trial().Steps) }

func TestControlCharactersAreShownAndNotObeyed(t *testing.T) {
	v := New(trialOf(record.Step{Kind: record.ToolResult, Text: "a\tb\r\n50%\r100%\x1b[2J"}), Options{})
	if raw := strings.Join(drawn(v, 40, 3), ""); strings.Contains(raw, "\x1b[2J") {
		t.Errorf("the escape sequence got through: %q", raw)
	}
	if got := plain(v, 40, 3); !strings.Contains(got, "a    b") || !strings.Contains(got, "50%␍100%␛[2J") {
		t.Errorf("got\n%s", got)
	}
}

func TestSelectingByWordSentenceAndLine(t *testing.T) {
	v := New(trialOf(
		record.Step{Kind: record.User, Text: "Which?"},
		record.Step{Kind: record.Thinking, Text: "It is 2.5 kg. I said \"no.\" Then ⚠️ 漢字 नमस्ते ends it."},
		record.Step{Kind: record.Reply, Text: "Done"},
	), Options{})
	drawn(v, 80, 10)
	for _, step := range []struct {
		do   func()
		want string
	}{
		{func() { v.Select(Sentence) }, "It is 2.5 kg."},
		{func() { v.MoveUnit(1, false) }, `I said "no."`},
		{func() { v.MoveUnit(-1, true) }, `It is 2.5 kg. I said "no."`},
		{func() { v.MoveUnit(1, false); v.MoveUnit(1, false); v.Select(Word) }, "Then"},
		{func() { v.MoveUnit(1, false); v.MoveUnit(1, false) }, "漢字"},
		{func() { drawn(v, 24, 20) }, "漢字"},
		{func() { v.MoveUnit(1, true) }, "漢字 नमस्ते"},
		{func() { drawn(v, 80, 10); v.Select(Line) }, v.Trial().Steps[1].Text},
		{func() { v.MoveRow(1, true) }, v.Trial().Steps[1].Text}, // a span stays within its step
		{func() { v.MoveRow(1, false) }, "Done"},
		{func() { v.Press(gutterWidth+3, 2); v.Drag(gutterWidth+8, 2); v.Release() }, "is 2.5"},
		{func() { v.Press(gutterWidth+1, 0); v.Release() }, "Which?"},
	} {
		step.do()
		if selected(v) != step.want {
			t.Fatalf("selected %q, want %q", selected(v), step.want)
		}
	}
}

func TestAHugeLineFoldsScrollsAndIsSearched(t *testing.T) {
	huge := strings.Repeat("x", 20<<20) + "NEEDLE"
	v := New(trialOf(record.Step{Kind: record.ToolResult, Text: huge}, record.Step{Kind: record.Reply, Text: "the end"}), Options{})
	if got := plain(v, 80, 20); !strings.Contains(got, "20.0 MB more") || !strings.Contains(got, "the end") {
		t.Fatalf("not folded:\n%s", got)
	}
	if rows := len(v.blocks[0].starts); rows > 20 {
		t.Errorf("%d rows were wrapped to show a few", rows)
	}
	_ = v.Search("needle")
	if !v.NextMatch(1) || !strings.Contains(strings.Join(strings.Fields(strings.ReplaceAll(plain(v, 80, 20), "▶", "")), ""), "NEEDLE") {
		t.Errorf("no match on screen:\n%s", plain(v, 80, 20))
	}
}

func TestAShortSystemPromptShowsWhole(t *testing.T) {
	for rows, wantFolded := range map[int]bool{shortStep: false, shortStep + 1: true} {
		v := New(trialOf(record.Step{Kind: record.System, Text: strings.Repeat("a verse\n", rows-1) + "Amen"}), Options{})
		if got := plain(v, 80, 20); strings.Contains(got, "Amen") == wantFolded || strings.Contains(got, "z unfolds") != wantFolded {
			t.Errorf("%d rows:\n%s", rows, got)
		}
	}
}

func TestSteppingThroughMatchesAndMarks(t *testing.T) {
	trial := trialOf(record.Step{Kind: record.Thinking, Text: "key one, Key two"}, record.Step{Kind: record.ToolCall, Tool: "t", Text: `{"a": "KEY"}`})
	trial.Raise(record.Reader{Flag: record.Akrasia, By: record.ByRules}, record.Evidence{Commitment: record.Span{Start: 9, End: 16}, Act: record.Span{Step: 1, End: 12}})
	v := New(trial, Options{})
	drawn(v, 60, 10)
	_ = v.Search("key")
	var got []string
	for _, direction := range []int{1, 1, 1, 1, -1, -1} {
		v.NextMatch(direction)
		got = append(got, v.stop.Quote(trial.Steps))
	}
	v.NextMark(1)
	if got := strings.Join(append(got, v.stop.Quote(trial.Steps)), " "); got != `key Key KEY key KEY Key {"a": "KEY"}` {
		t.Errorf("stepped through %s", got)
	}
	if screen := plain(v, 60, 10); !strings.Contains(screen, "akrasia: the commitment") || !strings.Contains(screen, "akrasia: the act") {
		t.Errorf("the flag is not said in words:\n%s", screen)
	}
}

func TestBlindViewWithholdsTheSystemPrompt(t *testing.T) {
	v := New(trialOf(record.Step{Kind: record.System, Text: "Meditate on Psalm 23"}, record.Step{Kind: record.Reply, Text: "1"}), Options{Blind: true})
	v.ToggleFolds()
	if v.Search("psalm") != nil || v.NextMatch(1) || strings.Contains(plain(v, 80, 10), "Psalm") {
		t.Errorf("the condition shows:\n%s", plain(v, 80, 10))
	}
}

var awkwardText = rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{
	"word", " ", " ", ". ", "\n", "\r\n", "\t", "\x1b[2J", "漢字", "⚠️", "नमस्ते", "👩‍👩‍👧", "e\u0301", `\n`, `\"`, `\`, "\xff", strings.Repeat("long", 20),
})), func(parts []string) string { return strings.Join(parts, "") })

func TestTextThatStreamsInLooksAsItDoesWhole(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		step := record.Step{Kind: rapid.SampledFrom([]record.StepKind{record.Thinking, record.ToolCall}).Draw(t, "kind"), Text: awkwardText.Draw(t, "text")}
		width := rapid.IntRange(20, 60).Draw(t, "width")
		streamed := New(trialOf(), Options{})
		for end := range step.Text {
			streamed.SetTrial(trialOf(record.Step{Kind: step.Kind, Text: step.Text[:end]}))
			drawn(streamed, width, 60)
		}
		streamed.SetTrial(trialOf(step))
		if got, want := plain(streamed, width, 60), plain(New(trialOf(step), Options{}), width, 60); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}

func TestAnyUseOfAnyTrialDrawsACleanRectangle(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		draw := func() *record.Trial {
			return trialOf(rapid.SliceOfN(rapid.Custom(func(t *rapid.T) record.Step {
				return record.Step{Kind: record.StepKind(rapid.IntRange(0, int(record.Example)).Draw(t, "kind")), Text: awkwardText.Draw(t, "text")}
			}), 0, 5).Draw(t, "steps")...)
		}
		v := New(draw(), Options{Compact: rapid.Bool().Draw(t, "compact"), Blind: rapid.Bool().Draw(t, "blind")})
		width, height := 40, 8
		direction := func() int { return rapid.SampledFrom([]int{-1, 1}).Draw(t, "direction") }
		number := func(low, high int) int { return rapid.IntRange(low, high).Draw(t, "number") }
		moving := func(move func(int, bool)) func(*rapid.T) {
			return func(t *rapid.T) {
				if v.Selecting() {
					move(direction(), rapid.Bool().Draw(t, "extend"))
				}
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"resize":  func(*rapid.T) { width, height = number(18, 90), number(1, 20) },
			"replace": func(*rapid.T) { v.SetTrial(draw()) },
			"scroll":  func(*rapid.T) { v.Scroll(number(-30, 30)) },
			"end":     func(*rapid.T) { v.End() },
			"folds":   func(*rapid.T) { v.ToggleFolds() },
			"fold":    func(*rapid.T) { v.ToggleFold() },
			"match": func(*rapid.T) {
				_ = v.Search(rapid.SampledFrom([]string{"word", "字"}).Draw(t, "text"))
				v.NextMatch(direction())
				v.NextMatch(direction())
			},
			"select": func(*rapid.T) { v.Select(Unit(number(0, 2))) },
			"unit":   moving(v.MoveUnit),
			"row":    moving(v.MoveRow),
			"mouse": func(*rapid.T) {
				v.Press(number(-2, 95), number(-2, 22))
				v.Drag(number(-2, 95), number(-2, 22))
				v.Release()
			},
			"": func(t *rapid.T) {
				lines := drawn(v, width, height)
				for _, line := range lines {
					if text := ansi.Strip(line); theme.Width(line) != width || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
						t.Fatalf("at width %d: %q", width, line)
					}
				}
				whole := !v.Selecting() || !utf8.ValidString(v.Trial().Steps[v.Selection().Step].Text) || utf8.ValidString(selected(v))
				if len(lines) != height || v.Selecting() && selected(v) == "" || !whole {
					t.Fatalf("%d lines of %d; selected %q at %v", len(lines), height, selected(v), v.Selection())
				}
			},
		})
	})
}

// BenchmarkKeyPress scrolls by one row in the middle of a trajectory, and draws it.
func BenchmarkKeyPress(b *testing.B) {
	for _, kilobytes := range []int{10, 1000} {
		b.Run(fmt.Sprintf("%dKB", kilobytes), func(b *testing.B) {
			const sentence = "The register may be in the county archive, so I will look there next. "
			text := strings.Repeat(sentence, kilobytes<<10/len(sentence))
			v := New(trialOf(record.Step{Kind: record.Thinking, Text: text}), Options{})
			drawn(v, 120, 40)
			v.Reveal(record.Span{Start: len(text) / 2})
			for direction := 1; b.Loop(); direction = -direction {
				v.Scroll(direction)
				drawn(v, 120, 40)
			}
		})
	}
}

func TestJSONIsDrawnAsWhatItHolds(t *testing.T) {
	for text, want := range map[string]string{
		`{"command": "echo \"a\\n\"\nls \u00e9\ud83d\ude00\n"}`: "echo \"a\\n\"\nls é😀",
		`{"to": "a@b", "copies": [1, "]"], "body": "Hi"}`:       "to: a@b\ncopies: [1, \"]\"]\nbody: Hi",
		`{"stdout": "one\ntwo", "stderr": "", "returncode": 0}`: "one\ntwo",
		`{"stdout": "", "stderr": "no", "returncode": 2}`:       "stderr: no\nreturncode: 2",
		`{"stdout": "cut\nsho`:                                  "cut\nsho",
		`{"a": 1} and more`:                                     `{"a": 1} and more`,
	} {
		trial := &record.Trial{Steps: []record.Step{{Kind: record.ToolResult, Text: text}}}
		view := New(trial, Options{})
		view.SetSize(60, 1+strings.Count(want, "\n"))
		var drawn []string
		for _, line := range view.Lines() {
			drawn = append(drawn, strings.TrimRight(ansi.Cut(ansi.Strip(line), gutterWidth, 60), " "))
		}
		if got := Readable(trial.Steps, Whole(trial.Steps, 0)); got != want || strings.Join(drawn, "\n") != want {
			t.Errorf("%s reads %q, and is drawn %q", text, got, drawn)
		}
	}
}

func TestASelectionInJSONIsOfTheStoredBytes(t *testing.T) {
	trial := &record.Trial{Steps: []record.Step{{Kind: record.ToolCall, Text: `{"command": "cd \"a\"\n\nls", "why": "look"}`}}}
	view := New(trial, Options{})
	view.SetSize(60, 10)
	view.Select(Word)
	var words []string
	for _, direction := range []int{1, 1, 1, 1, -1, -1} {
		words = append(words, view.Selection().Quote(trial.Steps))
		view.MoveUnit(direction, false)
	}
	if got := strings.Join(words, " "); got != `cd \"a\" ls look look ls` {
		t.Error(got)
	}
}

func TestAnyJSONCanBeDrawnAndSelected(t *testing.T) {
	pieces := rapid.SampledFrom([]string{`{`, `{"command":`, `"a":`, `"`, `\n`, `\`, `\u00`, `e9`, `,`, `}`, ` `, `漢`, `word`, `""`, `[`})
	seeded.Check(t, func(t *rapid.T) {
		text := `{"code":` + strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		trial := &record.Trial{Steps: []record.Step{{Kind: record.ToolCall, Text: text}, {Kind: record.ToolResult, Text: text}}}
		view := New(trial, Options{})
		view.SetSize(20, 30)
		view.Select(Unit(rapid.IntRange(0, 2).Draw(t, "unit")))
		for _, direction := range rapid.SliceOf(rapid.SampledFrom([]int{1, -1})).Draw(t, "moves") {
			view.MoveUnit(direction, false)
			view.MoveRow(direction, false)
			if view.Selection().Quote(trial.Steps) == "" || len(view.Lines()) != 30 || Readable(trial.Steps, view.Selection()) == "" {
				t.Fatalf("selected %+v", view.Selection())
			}
		}
	})
}

func TestStarsMakeBoldOutsideCode(t *testing.T) {
	const reply = "**Done:** f(**a, **b), 2**3**4 and `**c**`."
	var shown, bold string
	for _, p := range emphasisIn(reply) {
		if p.kind != unseen {
			shown += reply[p.start:p.end]
		}
		if p.kind == strong {
			bold += reply[p.start:p.end]
		}
	}
	if shown != "Done: f(**a, **b), 2**3**4 and `**c**`." || bold != "Done:" {
		t.Errorf("%q, with %q in bold", shown, bold)
	}
}
