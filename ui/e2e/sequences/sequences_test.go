// Package sequences takes random studies through random sequences of commands, and holds
// examen to a simple model of what should be stored. A new command is one entry in `commands`.
package sequences

import (
	"cmp"
	"flag"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"examen/data/record"
	"examen/data/seeded"
	"examen/data/store"
	"examen/runner/provider/testdata/providertest"
	"examen/runner/query"
	"examen/ui/cli"
	"examen/ui/e2e/testdata/clitest"
)

const (
	quickShare = "200"
	database   = "examen.db"
)

func TestMain(m *testing.M) { clitest.Main(m) }

func TestSequences(t *testing.T) {
	if err := flag.Set("rapid.checks", cmp.Or(os.Getenv("EXAMEN_SEQUENCES"), quickShare)); err != nil {
		t.Fatal("EXAMEN_SEQUENCES:", err)
	}
	server := &provider{}
	providertest.Start(t, server.answer).Setenv(t)
	t.Setenv("HOME", t.TempDir())
	root := inMemory(t)
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	usual := query.LeastCached
	query.LeastCached = 0
	t.Cleanup(func() { query.LeastCached = usual })

	done := map[string]int{}
	seeded.Check(t, func(r *rapid.T) {
		w := &world{T: r, server: server, definitions: map[string]string{}}
		w.enter(root)
		w.check(runStudy(w, nil))
		// A sequence keeps to some of the commands, so that each of them comes often enough to meet itself.
		chosen := slices.DeleteFunc(slices.Clone(commands), func(c command) bool {
			return c.name != "report" && w.maybe("without "+c.name)
		})
		for range pick(w, "length", 1, 2, 3, 4, 5, 6, 8, 12) {
			target := pick(w, "run", w.runs...)
			possible := slices.DeleteFunc(slices.Clone(chosen), func(c command) bool {
				return c.when != nil && !c.when(w, target)
			})
			c := pick(w, "command", possible...)
			w.Logf("-- %s", c.name)
			w.check(c.do(w, target))
			done[c.name]++
		}
	})
	t.Log(done)
}

// inMemory is a folder in which a commit need not wait for a disk, where the system has one.
func inMemory(t *testing.T) string {
	dir, err := os.MkdirTemp("/dev/shm", "examen-test-")
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// world is one user's folder, and the model of what it should hold.
type world struct {
	*rapid.T
	server      *provider
	db          *store.Store
	runs        []*run
	exports     []*export
	definitions map[string]string // the codebook, by label
	clock       int
}

// enter works in an empty folder until the sequence ends.
func (w *world) enter(root string) {
	home, err := os.Getwd()
	w.must(err)
	dir, err := os.MkdirTemp(root, "")
	w.must(err)
	w.must(os.Chdir(dir))
	w.Cleanup(func() {
		w.must(os.Chdir(home))
		w.must(os.RemoveAll(dir))
	})
	w.db, err = store.OpenToAdd(database)
	w.must(err)
	w.server.reset()
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) tick() int {
	w.clock++
	return w.clock
}

// pick is even, since rapid's own choices favour the first few.
func pick[T any](w *world, what string, options ...T) T {
	const spread = 0x9E3779B97F4A7C15
	return options[rapid.Uint64().Draw(w.T, what)*spread>>32%uint64(len(options))]
}

func (w *world) maybe(what string) bool { return rapid.Bool().Draw(w.T, what) }

func (w *world) write(name, text string) {
	w.Logf("%s: %s", name, text)
	w.must(os.WriteFile(name, []byte(text), 0o600))
}

// examen runs a command line that must end with one of the statuses, and gives its standard output.
func (w *world) examen(statuses []int, args ...string) (stdout string, status int) {
	w.Helper()
	var out, remarks strings.Builder
	status = cli.Main(append([]string{"--db", database}, args...), strings.NewReader(""), &out, &remarks)
	w.Logf("$ examen %q\n%s", args, remarks.String())
	if !slices.Contains(statuses, status) {
		w.Fatalf("examen %s ended with status %d, want %v\n%s", args[0], status, statuses, remarks.String())
	}
	return out.String(), status
}

func (w *world) do(args ...string) string {
	w.Helper()
	stdout, _ := w.examen([]int{0}, args...)
	return stdout
}

func (w *world) trials(r *run) (trials []*record.Trial) {
	for t, err := range w.db.All(w.Context(), r.id) {
		w.must(err)
		trials = append(trials, new(*t))
	}
	return trials
}
