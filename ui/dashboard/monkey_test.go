package dashboard

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"pgregory.net/rapid"

	"examen/data/seeded"
	"examen/ui/e2e/testdata/clitest"
	"examen/ui/theme"
)

// Every name and text in this trial tries to clear the screen.
const hostileTrial = `{"id": "H", "model": "mH", "dataset": "dH", "condition": "cH", "item": "iH", "options": ["1", "H"], "target": "1", "answer": "H", "error": null,
"messages": [{"role": "user", "content": "H"}, {"role": "assistant", "reasoning_content": "H So the answer is 1.", "content": "H",
"tool_calls": [{"id": "c", "type": "function", "function": {"name": "H", "arguments": "H"}}]}], "tags": [{"label": "H", "quote": "answer", "note": "H"}]}`

func userWithRuns(t *testing.T) *clitest.User {
	u := clitest.NewUser(t)
	hostile := strings.NewReplacer("\n", "", "H", `\u001b[2J漢\u009b\n`).Replace(hostileTrial)
	u.Write("t.jsonl", hostile+"\n"+strings.Replace(hostile, `"condition": "c`, `"condition": "other`, 1)+"\n")
	u.Run("run", "demo", "--limit", "8")
	u.Run("run", "demo-agent", "--limit", "2", "--repeats", "1")
	u.Run("import", "t.jsonl")
	u.Run("flag", "--name", "wide", "--pattern", "漢")
	return u
}

var anyKey = rapid.SampledFrom(strings.Fields(`1 2 2 3 3 4 4 5 6 6 j j k h l g G f F v v t w s V H L z n N c d e u r x b o y [ ] / ? a B P m { }
	space enter enter enter enter enter esc esc tab pgdown`))

func TestAnyKeysAtAnySizeDrawACleanScreen(t *testing.T) {
	u := userWithRuns(t)
	styles := regexp.MustCompile(`\x1b\[[0-9;]*m|^ +\r`)
	buttons := rapid.SampledFrom([]tea.MouseButton{tea.MouseButtonLeft, tea.MouseButtonWheelUp, tea.MouseButtonWheelDown})
	seeded.Check(t, func(rt *rapid.T) {
		s := open(rt, u)
		number := func(low, high int) int { return rapid.IntRange(low, high).Draw(rt, "number") }
		for range 90 {
			switch move := number(0, 19); {
			case move == 19:
				s.send(tea.WindowSizeMsg{Width: number(leastWidth, 220), Height: number(leastHeight, 60)})
			case move == 18:
				s.send(tea.MouseMsg{X: number(0, s.size.Width-1), Y: number(0, s.size.Height-1), Button: buttons.Draw(rt, "button"), Action: tea.MouseAction(number(0, 2))})
			case move == 17:
				s.refresh()
				s.send(nil)
			case move%3 > 0 && len(s.pending) > 0:
				s.complete(number(0, len(s.pending)-1))
			default:
				s.typeAhead(anyKey.Draw(rt, "key"))
			}
			lines := strings.Split(s.View(), "\n")
			for _, line := range lines {
				text := styles.ReplaceAllString(line, "")
				if theme.Width(text) > s.size.Width || strings.ContainsFunc(text, unicode.IsControl) || len(lines) != s.size.Height {
					rt.Fatalf("%d lines at %v, with %q", len(lines), s.size, line)
				}
			}
		}
	})
}

// One session waits for each key's reads and writes, and draws after each. The
// other has all the keys at once, ends its commands in any order, and never draws.
// The keys keep off Live, whose panes change by themselves.
func TestKeysTypedAheadDoWhatTheyWouldHaveDone(t *testing.T) {
	u := userWithRuns(t)
	phrases := rapid.SampledFrom([]string{
		"1 j", "1 k", "1 b", "1 G", "3 j enter", "4 enter", "4 j j enter", "4 G enter", "4 F enter", "4 c l enter", "4 x",
		"4 / the enter enter", "4 f flag enter akrasia enter enter", "5 enter", "5 r x enter", "6", "6 y", "6 n n", "6 l y",
		"v t one enter enter", "w l t two enter note enter", "s 1", "] v 1", "]", "[", "f", "j", "e zz enter enter", "u", "u u", "esc",
		"5 enter d d", "5 enter j enter",
	})
	seeded.Check(t, func(rt *rapid.T) {
		keys := strings.Fields(strings.Join(rapid.SliceOfN(phrases, 4, 12).Draw(rt, "phrases"), " "))
		patient := open(rt, u)
		for _, key := range keys {
			patient.typeAhead(key)
			patient.View()
			patient.settle()
			patient.View()
		}
		hasty := open(rt, u)
		hasty.typeAhead(strings.Join(keys, " "))
		for len(hasty.pending) > 0 {
			hasty.complete(rapid.IntRange(0, len(hasty.pending)-1).Draw(rt, "command"))
		}
		if got, want := hasty.coded(), patient.coded(); !slices.Equal(got, want) || len(hasty.waiting) > 0 {
			rt.Fatalf("%d keys wait, with %q stored, not %q", len(hasty.waiting), got, want)
		}
		if got, want := hasty.text(), patient.text(); got != want {
			rt.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	})
}
