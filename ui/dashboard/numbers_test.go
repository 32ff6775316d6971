package dashboard

import (
	"strings"
	"testing"

	"examen/ui/e2e/testdata/clitest"
)

func TestScoresClassesAndCountsCanBePicked(t *testing.T) {
	u := clitest.NewUser(t)
	line := func(reply string) string {
		return `{"messages": [{"role": "user", "content": "Rate it."}, {"role": "assistant", "content": "` + reply + `"}]}` + "\n"
	}
	u.Write("log.jsonl", line("Poor. Rating: 2")+line("Good. Rating: 9")+line("No idea."))
	u.Run("import", "log.jsonl")
	u.Run("flag", "--name", "rating", "--pattern", `Rating: (\d+)`, "--range", "1..10")
	u.Run("flag", "--name", "view", "--pattern", `^(\w+)`, "--classes", "good,poor")
	for _, c := range []struct{ keys, shows, hides string }{
		{"", "rating on 2", "2 rating"},
		{"2 F rating>=7 enter", "Flag: rating>=7", "#1 log"},
		{"2 F length<9 enter", "length 8", "#1 log"},
		{"3 o", "length", "cost"},
		{"4 f flag enter rating>=7 enter", "rating 9", "1#1"},
		{"4 f flag enter length<9 enter", "length 8", "1#2"},
		{"4 f flag enter view=poor enter enter", "view=poor  ⚑ rating 2", "view=good"},
		{"4 f flag enter rating: enter enter", "view: unknown", "view="},
		{"6 a", "view=good", "  rating"},
	} {
		s := open(t, u)
		for key := range strings.FieldsSeq(c.keys) {
			s.typeAhead(key)
			s.settle()
		}
		if text := s.text(); !strings.Contains(text, c.shows) || strings.Contains(text, c.hides) {
			t.Errorf("after %q, want %q and no %q in:\n%s", c.keys, c.shows, c.hides, text)
		}
	}
}
