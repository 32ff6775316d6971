package results_test

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"examen/analysis/results"
	"examen/analysis/results/testdata/planted"
	"examen/data/record"
)

// checkFigures wants valid JSON in which every interval is open and holds its value.
func checkFigures(t *rapid.T, values ...any) {
	encoded, err := json.Marshal(values)
	if err != nil || strings.Contains(string(encoded), "NaN") {
		t.Fatalf("%v: %s", err, encoded)
	}
	var walk func(key, value gjson.Result) bool
	walk = func(key, value gjson.Result) bool {
		if low := value.Get("low"); value.IsObject() && low.Exists() {
			low, middle, high := low.Float(), value.Get("value").Float(), value.Get("high").Float()
			if low > middle+1e-9 || middle > high+1e-9 || low >= high && key.String() != "recall" {
				t.Fatalf("%s = %s", key, value)
			}
		} else if value.IsObject() || value.IsArray() {
			value.ForEach(walk)
		}
		return true
	}
	gjson.ParseBytes(encoded).ForEach(walk)
}

func BenchmarkLiveReport(b *testing.B) {
	logOdds, grouped := anomalyWorld(4808), anomalyWorld(4808)
	logOdds.LogOdds, grouped.Group, grouped.Rare = true, 5, 5
	for name, w := range map[string]*planted.World{
		"anomaly": anomalyWorld(4808), "log odds": logOdds, "grouped": grouped,
		"mechanism": planted.Mechanism(572, func(_, _, _ string) planted.Mind { return planted.Vanilla }),
	} {
		b.Run(name, func(b *testing.B) {
			tally, run := w.Tally(), w.Run()
			run.Status = record.Running
			for b.Loop() {
				tally.Report(run)
			}
		})
	}
}

// The time includes making the trials up.
func BenchmarkMillionTrials(b *testing.B) {
	for _, status := range []record.Status{record.Done, record.Stopped} {
		b.Run(string(status), func(b *testing.B) {
			w := planted.New(250_000, anomaly[:2], planted.Vanilla, planted.Psalms)
			run := w.Run()
			run.Status = status
			var tally *results.Analysis
			for b.Loop() {
				tally = w.Tally()
				tally.Report(run)
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-kept")
			b.ReportMetric(float64(memory.HeapSys)/1e6, "MB-peak")
			runtime.KeepAlive(tally)
		})
	}
}
