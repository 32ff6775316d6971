package cli

import "testing"

func TestOnlyALargeHeapIsCollectedSooner(t *testing.T) {
	for liveMB, want := range map[uint64]int{0: 100, 64: 100, 80: 60, 100: 33, 4000: 33} {
		if got := growthFor(liveMB << 20); got != want {
			t.Errorf("%d MB live: growth of %d%%, want %d%%", liveMB, got, want)
		}
	}
}
