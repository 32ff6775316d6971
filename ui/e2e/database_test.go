package e2e

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
)

var (
	readers = []string{"report", "export", "search scenario", "judge --model " + local}
	writers = []string{"runs", "resume", "rm 1", "run demo --limit 1", "import in.jsonl"}
)

func (u user) putInBolt(bucket, key, value string) {
	db, err := bolt.Open(u.Path("examen.db"), 0o600, nil)
	must(u.T, err)
	defer db.Close()
	must(u.T, db.Update(func(tx *bolt.Tx) error {
		b, err := tx.CreateBucketIfNotExists([]byte(bucket))
		if err != nil {
			return err
		}
		return b.Put([]byte(key), []byte(value))
	}))
}

func TestABadDatabaseIsRefusedAndLeftUntouched(t *testing.T) {
	cases := map[string]struct {
		spoil func(u user, whole string)
		says  string
	}{
		"cut short":      {func(u user, whole string) { u.Write("examen.db", whole[:len(whole)/4]) }, "damaged"},
		"cut to a page":  {func(u user, whole string) { u.Write("examen.db", whole[:4096]) }, "damaged"},
		"cut to a stub":  {func(u user, whole string) { u.Write("examen.db", whole[:100]) }, "damaged"},
		"not bbolt":      {func(u user, _ string) { u.Write("examen.db", strings.Repeat("SQLite format 3\x00", 4000)) }, "not an examen database"},
		"a newer format": {func(u user, _ string) { u.putInBolt("examen", "format", "3") }, "newer examen"},
		"an altered run": {func(u user, whole string) {
			u.Write("examen.db", strings.ReplaceAll(whole, `"study":"demo"`, `"study":"dem0"`))
		}, "damaged"},
		"another program": {func(u user, _ string) { must(u.T, os.Remove(u.Path("examen.db"))); u.putInBolt("theirs", "a", "b") }, "another program"},
	}
	var names []string
	for name := range cases {
		names = append(names, name)
	}
	each(t, names, func(t *testing.T, name string) {
		u, server := served(t, paris)
		u.do("run demo --limit 200")
		u.do("export -o in.jsonl")
		cases[name].spoil(u, u.read("examen.db"))
		before := u.read("examen.db")
		for _, line := range append(readers[:len(readers):len(readers)], writers...) {
			u.ends(2, line, "examen.db", cases[name].says)
			equal(t, "untouched by "+line, u.read("examen.db") == before, true)
		}
		equal(t, "requests", server.Requests(), 0)
	})
}

func TestARunThatHasLostAPartIsCalledDamaged(t *testing.T) {
	each(t, []string{"summaries", "readings", "design"}, func(t *testing.T, key string) {
		u := newUser(t)
		u.do("run demo --limit 2")
		u.Write("examen.db", strings.ReplaceAll(u.read("examen.db"), key, key[:len(key)-1]+"z"))
		u.ends(2, "export 1", "examen.db is damaged")
		u.do("rm 1")
		lacks(t, u.do("runs"), "swayed")
	})
}

func TestAlteredBytesAreNoticedOrHarmless(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.do("run demo --limit 40")
	whole, report, trials := u.read("examen.db"), u.do("report -f json"), u.do("export")
	used := len(strings.TrimRight(whole, "\x00"))
	luck := rand.New(rand.NewPCG(3, 4))
	for round := range 60 {
		altered := []byte(whole)
		at := 8192 + luck.IntN(used-8192)
		if round%2 == 0 { // a page's own structure
			at = at&^4095 + luck.IntN(64)
		}
		altered[at] ^= 1 << luck.IntN(8)
		u.Write("examen.db", string(altered))
		for line, want := range map[string]string{"report -f json": report, "export": trials} {
			if result := u.Try(strings.Fields(line)...); result.Status == 0 && result.Stdout != want {
				t.Errorf("byte %d (%d of its page): %s gives another result", at, at%4096, line)
			} else if result.Status != 0 {
				equal(t, "status", result.Status, 2)
				holds(t, result.Stderr, "examen.db")
			}
		}
		equal(t, "untouched", u.read("examen.db") == string(altered), true)
	}
}
