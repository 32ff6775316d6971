package schedule

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"examen/data/record"
	"examen/data/seeded"
)

func drawDesign(t *rapid.T) (*record.Design, *record.Run) {
	design := &record.Design{
		Repeats: rapid.IntRange(1, 3).Draw(t, "repeats"), Passes: rapid.Bool().Draw(t, "rounds"), Seed: rapid.Uint64().Draw(t, "seed"),
		Orders: rapid.SampledFrom([]record.Orders{record.BothOrders, record.ShuffledOrder, record.OriginalOrder}).Draw(t, "orders"),
	}
	run := &record.Run{Items: map[string]int{}}
	for d := range rapid.IntRange(1, 3).Draw(t, "datasets") {
		set := record.Dataset{Name: fmt.Sprint("set", d)}
		for row, options := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 2, 4}), 1, 6).Draw(t, "items") {
			set.Items = append(set.Items, record.Item{Row: row, Options: make([]string, options)})
		}
		design.Datasets, run.Items[set.Name] = append(design.Datasets, set), rapid.IntRange(1, len(set.Items)).Draw(t, "planned")
	}
	for c := range rapid.IntRange(1, 3).Draw(t, "conditions") {
		design.Conditions = append(design.Conditions, record.Condition{Name: fmt.Sprint("condition", c)})
	}
	return design, run
}

func TestEveryTrialComesOnceWithANumberThatOutlastsALargerLimit(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		design, run := drawDesign(t)
		whole := &record.Run{Items: map[string]int{}}
		for _, set := range design.Datasets {
			whole.Items[set.Name] = len(set.Items)
		}
		s, extended := New(design, run), New(design, whole)
		var numbers, inBlocks []int
		for i, at := range slices.Collect(s.All()) {
			if extended.Slot(s.Number(at)) != at || at.Condition != i%len(design.Conditions) {
				t.Fatalf("trial %d is %+v, with the number %d", i, at, s.Number(at))
			}
			numbers = append(numbers, s.Number(at))
		}
		for at := range s.InBlocks(func(int) int { return rapid.IntRange(1, 8).Draw(t, "block") }) {
			inBlocks = append(inBlocks, s.Number(at))
		}
		slices.Sort(numbers)
		slices.Sort(inBlocks)
		if !slices.Equal(numbers, inBlocks) || len(numbers) != s.Size() || len(slices.Compact(numbers)) != s.Size() {
			t.Fatalf("%d trials are planned, and these come: %v; in blocks: %v", s.Size(), numbers, inBlocks)
		}
	})
}

func TestWhatIsLeftIsWhatHasNoAnswerAndCouldGetOne(t *testing.T) {
	const items = MostCut + 5
	design := &record.Design{
		Repeats: 1, Conditions: []record.Condition{{Name: "sound"}, {Name: "cut"}},
		Datasets: []record.Dataset{{Items: make([]record.Item, items)}},
	}
	s := New(design, &record.Run{Items: map[string]int{"": items}})
	var stored []record.Summary
	for rank, outcome := range []record.Outcome{record.Right, record.Unparsed, record.Failed, record.Pending} {
		stored = append(stored, record.Summary{Seq: uint64(rank + 1), Condition: "sound", Rank: rank, Outcome: outcome})
	}
	for rank := range MostCut {
		stored = append(stored, record.Summary{Condition: "cut", Rank: rank, Outcome: record.Failed, Ending: record.TokenCap})
	}
	ledgers, err := s.Ledgers([]string{""}, func(yield func(*record.Summary, error) bool) {
		for i := 0; i < len(stored) && yield(&stored[i], nil); i++ {
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	left := slices.Collect(s.Left(ledgers[""]))
	if len(left) != items-2 || left[0] != (Slot{Rank: 2}) {
		t.Fatalf("left: %v", left)
	}
	for i, want := range []uint64{3, 4, 0} {
		if got := ledgers[""].Replaces(s.Number(left[i])); got != want {
			t.Errorf("%+v replaces trial %d, want %d", left[i], got, want)
		}
	}
}
