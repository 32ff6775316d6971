package search

import (
	"slices"
	"strings"
	"testing"

	"examen/data/seeded"

	"pgregory.net/rapid"
)

func TestIndexAgreesWithLowerCasing(t *testing.T) {
	letters := rapid.RuneFrom([]rune("abAB éÉ漢"))
	seeded.Check(t, func(t *rapid.T) {
		text := strings.Repeat("-", rapid.SampledFrom([]int{0, 4090}).Draw(t, "pad")) + rapid.StringOf(letters).Draw(t, "text")
		needle := rapid.StringOfN(letters, 1, 3, -1).Draw(t, "needle")
		if got, want := New(needle).Index(text), strings.Index(strings.ToLower(text), strings.ToLower(needle)); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

func TestAllMatches(t *testing.T) {
	if got := slices.Collect(New("key").All("Key, KEY, k, monkey")); !slices.Equal(got, []int{0, 5, 16}) {
		t.Errorf("got %v", got)
	}
	if got := slices.Collect(New("").All("text")); got != nil {
		t.Errorf("an empty needle matched at %v", got)
	}
}
