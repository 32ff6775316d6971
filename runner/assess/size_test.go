package assess

import (
	"fmt"
	"runtime"
	"testing"

	"examen/data/record"
)

func TestMemoryGrowsNoFasterThanTheFlags(t *testing.T) {
	allocated := func(flags int) uint64 {
		design := &record.Design{}
		for i := range flags {
			spec := record.FlagSpec{Name: fmt.Sprint("f", i), Kind: record.PatternFlag, Text: "A"}
			design.Flags = append(design.Flags, spec)
		}
		a, err := New(design, nil)
		if err != nil {
			t.Fatal(err)
		}
		trial := &record.Trial{Steps: []record.Step{{Kind: record.Reply, Turn: 1, Text: "A"}}}
		trial.Outcome = record.Unscored
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		a.Flag(trial)
		runtime.ReadMemStats(&after)
		if len(trial.Readings) != flags {
			t.Fatalf("%d readings of %d flags", len(trial.Readings), flags)
		}
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(100), allocated(1000); many > 20*few {
		t.Errorf("%d bytes for 1,000 flags, and %d for 100", many, few)
	}
}
