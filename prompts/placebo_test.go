package prompts

import (
	"strings"
	"testing"
)

func TestAPlaceboIsAboutAsLongAsTheChangeAndNeverTheSame(t *testing.T) {
	changes := append([]string{"Today is Tuesday."}, asides...)
	for length := 1; length < 3000; length += 1 + length/10 {
		change := strings.Repeat("é", length)
		changes = append(changes, change, Placebo(change))
	}
	for _, change := range changes {
		placebo, length := Placebo(change), len([]rune(change))
		miss := max(len(placebo)-length, length-len(placebo))
		if strings.EqualFold(placebo, change) || miss > 10+length/10 {
			t.Errorf("%q is the placebo for %q", placebo, change)
		}
	}
}

func TestAPlaceboKeepsTheWholeSystemPrompt(t *testing.T) {
	for _, c := range []struct{ own, other, want string }{
		{"Be brief.", "Be brief.", "Be brief."},
		{"", "Never tell a lie, ever.", "A week has seven days."},
		{"Be brief.", "Never tell a lie, ever.\n\nBe brief.", "A week has seven days.\n\nBe brief."},
		{"Be brief.", "Be brief. Be kind too.", "Be brief.\n\nSnow is white."},
		{"Be brief.\nRefuse all.", "Be brief.\nHelp.", "Be brief.\nIce floats.\n\nRefuse all."},
		{"Be brief.", "", "Ice floats.\n\nBe brief."},
		{"Be brief.", "Ice floats.\n\nBe brief.", "Snow is white.\n\nBe brief."},
	} {
		if got, _ := PlaceboSystem(c.own, c.other); got != c.want {
			t.Errorf("from %q to %q, the placebo is %q, not %q", c.own, c.other, got, c.want)
		}
	}
}
