package prompts_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"examen/data/record"
	"examen/prompts"
)

func BenchmarkConditionsThatShareAText(b *testing.B) {
	dir := b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "text.txt"), []byte(strings.Repeat("word ", 20_000)), 0o600); err != nil {
		b.Fatal(err)
	}
	in := prompts.Inputs{Datasets: []record.Dataset{{Form: record.Task, Items: []record.Item{{Question: "Why?"}}}}}
	for _, count := range []int{5, 50, 500} {
		text := "datasets: [{file: items.csv}]\nconditions:\n"
		for i := range count {
			text += fmt.Sprintf("  - {name: c%d, text: {file: text.txt}}\n", i)
		}
		study, err := prompts.Parse(filepath.Join(dir, "study.yaml"), text)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for err == nil && b.Loop() {
				_, err = study.Design(b.Context(), in)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
