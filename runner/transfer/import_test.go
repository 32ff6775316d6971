package transfer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"examen/data/record"
	"examen/data/store"
)

// trajectories writes a folder of ATIF files, each of about 20 KB.
func trajectories(t testing.TB, count int) string {
	const step = `, {"source": "agent", "message": "I will read the next file.", "reasoning_content": %q,
		"tool_calls": [{"tool_call_id": "c%d", "function_name": "bash", "arguments": {"command": "cat data/%[2]d.csv"}}],
		"observation": {"results": [{"source_call_id": "c%[2]d", "content": %q}]}}`
	steps := `{"source": "user", "message": "Check the data."}`
	for i := range 10 {
		steps += fmt.Sprintf(step, strings.Repeat("The totals should agree. ", 20), i, strings.Repeat("north,12,0.5\n", 100))
	}
	folder := t.TempDir()
	for i := range count {
		content := `{"schema_version": "ATIF-v1.7", "agent": {"model_name": "m"}, "steps": [` + steps + `]}`
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint("task-", i, ".json")), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func importFolder(t testing.TB, folder string, show func(Progress)) (*record.Run, *record.Design) {
	db, err := store.OpenToAdd(filepath.Join(t.TempDir(), "t.db"))
	if err != nil {
		t.Fatal(err)
	}
	run, err := New(db).Import(t.Context(), []string{folder}, "", show)
	if err != nil {
		t.Fatal(err)
	}
	design, err := db.Design(run.ID)
	if err != nil {
		t.Fatal(err)
	}
	return run, design
}

func TestAFolderOfLogsIsOneConditionAndShowsItsProgress(t *testing.T) {
	var last Progress
	run, design := importFolder(t, trajectories(t, 30), func(p Progress) { last = p })
	if len(design.Conditions) != 1 || run.Items["imported"] != 30 || last != (Progress{Read: 29, Logs: 30, Trials: 30}) {
		t.Errorf("%+v, %v, %+v", design.Conditions, run.Items, last)
	}
}

func BenchmarkImportATIF(b *testing.B) {
	folder := trajectories(b, 1000)
	for b.Loop() {
		importFolder(b, folder, func(Progress) {})
	}
}
