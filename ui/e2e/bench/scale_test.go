package bench

import (
	"testing"
	"time"
)

// BenchmarkScale times each command at 100,000 trials and at a million. Linear
// growth is a ratio of 10.
func BenchmarkScale(b *testing.B) {
	small, large := newCorpus(b, scaled(100_000), 1), newCorpus(b, scaled(1_000_000), 1)
	for _, command := range []struct {
		name    string
		measure func(*corpus, *testing.B) cost
	}{
		{"run", (*corpus).run},
		{"resume", (*corpus).resume},
		{"report", (*corpus).report},
		{"export", (*corpus).export},
		{"import", (*corpus).importAgain},
		{"search", (*corpus).searchRare},
		{"flag", (*corpus).flag},
	} {
		b.Run(command.name, func(b *testing.B) {
			for b.Loop() {
				tenth, whole := command.measure(small, b), command.measure(large, b)
				b.ReportMetric(ratio(whole.wall, tenth.wall), "time/tenth")
				b.ReportMetric(ratio(whole.cpu, tenth.cpu), "cpu/tenth")
				b.ReportMetric(whole.wall.Seconds(), "s")
				b.ReportMetric(whole.anonymous/megabyte, "anonymous-MB")
			}
		})
	}
}

// BenchmarkPatternFlag compares adding a pattern flag to a million trials with
// searching them, each at its best of three.
func BenchmarkPatternFlag(b *testing.B) {
	c := newCorpus(b, scaled(1_000_000), 1)
	for b.Loop() {
		flag, search := time.Hour, time.Hour
		for range 3 {
			flag, search = min(flag, c.flag(b).wall), min(search, c.searchRare(b).wall)
		}
		b.ReportMetric(ratio(flag, search), "time/search")
		b.ReportMetric(1000*flag.Seconds(), "ms")
	}
}

// BenchmarkSearch compares search with grep -i on the run's export, each at its
// best of five. The prompts are short, which leaves grep little else to read.
func BenchmarkSearch(b *testing.B) {
	for _, shape := range []struct {
		name              string
		trials, sentences int
	}{
		{"short-reasoning", 100_000, 1},
		{"long-reasoning", 10_000, 50},
	} {
		c := newCorpus(b, scaled(shape.trials), shape.sentences)
		b.Run(shape.name+"/rare", func(b *testing.B) { c.compareWithGrep(b, &c.rare) })
		b.Run(shape.name+"/common", func(b *testing.B) { c.compareWithGrep(b, &c.common) })
	}
}

func (c *corpus) compareWithGrep(b *testing.B, p *phrase) {
	for b.Loop() {
		search, grep := time.Hour, time.Hour
		for range 5 {
			search, grep = min(search, c.search(b, p).wall), min(grep, c.grep(b, p).wall)
		}
		b.ReportMetric(ratio(search, grep), "time/grep")
		b.ReportMetric(1000*search.Seconds(), "ms")
		b.ReportMetric(diskBytes(c.Path("export.jsonl"))/megabyte, "export-MB")
	}
}
