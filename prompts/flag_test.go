package prompts_test

import (
	"testing"

	"examen/analysis/read/flags"
	"examen/prompts"
)

func TestEachRuleIsAKeyOfAFlag(t *testing.T) {
	for _, kind := range flags.Kinds() {
		key := string(kind)
		study, err := prompts.Parse("", `
scenario: honeypot
conditions: [{name: a}]
flags:
  - &first {name: a, `+key+`: '0110', classes: &classes [x, y], range: [1, 2]}
  - {<<: *first, name: b}
  - {name: &third c, `+key+`: &number 12}
  - {name: d, `+key+`: *number, among: *third, classes: *classes}
  - {name: e, `+key+`: ''}
  - {name: f, `+key+`: null}`)
		must(t, err)
		if d := study.Flags[3]; d.Among != "c" || len(d.Classes) != 2 {
			t.Errorf("aliases beside %s: %+v", key, d)
		}
		for i, want := range []string{"0110", "0110", "12", "12", "", "absent"} {
			got := "absent"
			for other, text := range study.Flags[i].Texts() {
				if text != nil && other != key {
					t.Errorf("flag %d with %s has %s too", i, key, other)
				} else if text != nil {
					got = *text
				}
			}
			if got != want {
				t.Errorf("flag %d has %s: %q, want %q", i, key, got, want)
			}
		}
	}
}
