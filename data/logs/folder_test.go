package logs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"examen/data/internal/testdata/fixture"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "job")
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

const hello = `{"messages": [{"role": "user", "content": "Hello"}]}`

func TestAFoldersSingleTrialsAreOneCondition(t *testing.T) {
	folder := folderOf(t, map[string]string{
		"a.json": hello, "b.traj": hello, "c.jsonl": hello + "\n" + hello, "notes.txt": "", "config.json": `{"seed": 1}`,
	})
	trials, notes, err := load(folder)
	var got []string
	for _, trial := range trials {
		got = append(got, trial.Condition+"/"+trial.Item)
	}
	if want := []string{"job/a", "job/b", "c/", "c/"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("%q, %v; want %q", got, err, want)
	}
	if len(notes) != 1 || !strings.HasPrefix(notes[0], "skipped 2 files") {
		t.Errorf("%q", notes)
	}
}

func TestABrokenLogStopsItsFolder(t *testing.T) {
	_, _, err := load(folderOf(t, map[string]string{"a.json": hello, "b.json": hello[:20]}))
	fixture.Refused(t, err, "b.json", "cut short")
}

func TestAHarborTrialIsOneTrialWithItsReward(t *testing.T) {
	const task = `{"source": "user", "message": "Fix it.", "is_copied_context": %v}`
	folder := folderOf(t, map[string]string{
		"t1/agent/trajectory.json": `{"continued_trajectory_ref": "trajectory.cont-1.json", "steps": [` +
			fmt.Sprintf(task, false) + `, {"source": "agent", "message": "First."}]}`,
		"t1/agent/trajectory.cont-1.json": `{"continued_trajectory_ref": "trajectory.cont-1.json", "steps": [` + fmt.Sprintf(task, true) +
			`, {"source": "user", "message": "A summary.", "is_copied_context": true}, {"source": "agent", "message": "Second."}]}`,
		"t1/agent/episode-0/debug.json": hello,
		"t1/result.json":                `{"task_name": "fix", "verifier_result": {"rewards": {"reward": 1.0}}}`,
	})
	const want = "fix | reward=true | user: Fix it. | reply: First. | user: A summary. | reply: Second."
	if trials := mustLoad(t, folder); len(trials) != 1 || outline(trials[0]) != want || trials[0].Steps[3].Turn != 2 {
		t.Errorf("%d trials, the first %s", len(trials), outline(trials[0]))
	}
}
