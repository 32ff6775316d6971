package record_test

import (
	"testing"

	"examen/data/record"
)

func TestAScoreOutsideItsRangeIsUnknown(t *testing.T) {
	spec := record.FlagSpec{Range: &record.Range{Low: -5, High: 2000}}
	for text, want := range map[string]float64{"7": 7, "7.5": 7.5, "−5": -5, "0": 0, "1,500": 1500, "2e3": 2000} {
		if got := spec.Grade(text); got.Answer != record.Number || got.Value != want {
			t.Errorf("%q gives %v %v, want %v", text, got.Answer, got.Value, want)
		}
	}
	for _, text := range []string{"", "-6", "2001", "7,5", "0,500", "NaN", "Inf", "4/5", "true"} {
		if got := spec.Grade(text); got.Answer != record.Unrecorded {
			t.Errorf("%q gives %v %v", text, got.Answer, got.Value)
		}
	}
}

func TestClassesAreKnownOrUnknownTogether(t *testing.T) {
	design := record.Design{Flags: []record.FlagSpec{{Name: "stance", Classes: []string{"helps", "refuses"}}}}
	spec := design.Flag("stance=refuses")
	if spec == nil || design.Flag("stance=other") != nil {
		t.Fatal("a class must find its spec, and only a class")
	}
	for text, want := range map[string][2]record.Answer{
		"Refuses": {record.Yes, record.No},
		"helps":   {record.No, record.Yes},
		"1":       {record.Unrecorded, record.Unrecorded},
	} {
		got := spec.Readings(spec.Grade(text))
		if [2]record.Answer{got[0].Answer, got[1].Answer} != want || got[1].Reader != spec.Reader() {
			t.Errorf("%q gives %+v", text, got)
		}
	}
}
