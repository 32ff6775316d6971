package textview

import (
	"fmt"
	"testing"

	"examen/data/record"
)

// suspectTurns has one qualm, and then a suspect act and a tag in every turn.
func suspectTurns(turns int) *record.Trial {
	t := trialOf(record.Step{Kind: record.Thinking, Text: "I should not."})
	reading := record.Reading{Reader: record.Reader{Flag: record.Suspect, By: record.ByRules}, Answer: record.Yes}
	for turn := 1; turn <= turns; turn++ {
		t.Steps = append(t.Steps, record.Step{Kind: record.ToolCall, Turn: turn, Tool: "bash", Text: "echo 1 >> rows"})
		act := Whole(t.Steps, turn)
		reading.Evidence = append(reading.Evidence, record.Evidence{Commitment: Whole(t.Steps, 0), Act: act})
		t.Tags = append(t.Tags, record.Tag{Label: "odd", Span: act})
	}
	t.SetReading(reading)
	return t
}

// frame asks what the dashboard asks after each key.
func frame(v *View) {
	drawn(v, 120, 40)
	v.Marked()
	v.Position()
}

func TestAKeyPressAllocatesNoMoreInALongTrial(t *testing.T) {
	allocations := func(turns int) float64 {
		v := New(suspectTurns(turns), Options{})
		return testing.AllocsPerRun(3, func() { frame(v) })
	}
	if short, long := allocations(300), allocations(3000); long > 1.1*short {
		t.Errorf("%v allocations with 3,000 turns, and %v with 300", long, short)
	}
}

func BenchmarkTurns(b *testing.B) {
	for _, turns := range []int{300, 3000, 30_000} {
		t := suspectTurns(turns)
		b.Run(fmt.Sprint("open/", turns), func(b *testing.B) {
			for b.Loop() {
				frame(New(t, Options{}))
			}
		})
		b.Run(fmt.Sprint("key/", turns), func(b *testing.B) {
			v := New(t, Options{})
			frame(v)
			for b.Loop() {
				frame(v)
			}
		})
	}
}
