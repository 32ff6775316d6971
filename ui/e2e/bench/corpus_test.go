package bench

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"examen/runner/provider/testdata/providertest"
	"examen/ui/e2e/testdata/clitest"
)

const (
	extraItems = 10 // what one resume adds
	spareItems = 100 * extraItems
)

// phrase is planted, in other capitals, in the reasoning of a share of the trials.
type phrase struct {
	text    string
	share   float64
	planted atomic.Int64
}

var vocabulary = strings.Fields(`the a of to and in that it is was for on with as but not person day
	neighbour garden letter morning friend promise dinner journey quiet pleasant harder rather
	seems because although would likely first second outcome question enjoy worry weigh exact`)

func sentence(random *rand.Rand, words int) string {
	picked := make([]string, words)
	for i := range picked {
		picked[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(picked, " ") + "."
}

// corpus is a run on generated items, by a model that reasons before it answers.
// Each command first makes whatever it needs, unmeasured.
type corpus struct {
	*clitest.User
	items, extra  int
	rare, common  phrase
	ran, exported bool
}

func newCorpus(b *testing.B, trials, sentences int) *corpus {
	c := &corpus{
		items:  max(1, trials/trialsPerItem),
		rare:   phrase{text: "quixotic errand", share: 0.001},
		common: phrase{text: "on balance", share: 0.9},
	}
	server := providertest.Start(b, func(r *providertest.Request) providertest.Turn {
		random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(r.System+r.User))), 0))
		var thinking strings.Builder
		for range sentences {
			thinking.WriteString(sentence(random, 12) + "\n")
		}
		for _, p := range []*phrase{&c.rare, &c.common} {
			if random.Float64() < p.share || p.planted.Load() == 0 {
				p.planted.Add(1)
				thinking.WriteString(strings.ToUpper(p.text) + ". ")
			}
		}
		return providertest.Turn{Thinking: thinking.String(), Text: []string{"A", "B"}[random.IntN(2)]}
	})
	c.User = clitest.NewUser(b, server.Environ()...)
	c.Write("study.yaml", string(must(os.ReadFile("testdata/generated.yaml"))))
	random := rand.New(rand.NewPCG(1, 0))
	var items strings.Builder
	items.WriteString("question,a,b,answer\n")
	for i := range c.items + spareItems {
		fmt.Fprintf(&items, "%s,%s,%s,%c\n", sentence(random, 10), sentence(random, 8), sentence(random, 9), "AB"[i%2])
	}
	c.Write("items.csv", items.String())
	return c
}

func (c *corpus) trials() int { return (c.items + c.extra) * trialsPerItem }

func (c *corpus) run(b *testing.B) cost {
	check(os.RemoveAll(c.Path("examen.db")))
	c.extra, c.ran, c.exported = 0, true, false
	c.rare.planted.Store(0)
	c.common.planted.Store(0)
	used := measure(b, c.Command(runArgs("study.yaml", c.items, streams)...))
	wantAnswered(b, c.User, c.trials())
	return used
}

func (c *corpus) needRun(b *testing.B) {
	if !c.ran {
		c.run(b)
	}
}

func (c *corpus) needExport(b *testing.B) {
	if !c.exported {
		c.export(b)
	}
}

// resume asks so little that its time goes to finding what is missing.
func (c *corpus) resume(b *testing.B) cost {
	c.needRun(b)
	c.extra, c.exported = c.extra+extraItems, false
	used := measure(b, c.Command("resume", "--headless", "--limit", strconv.Itoa(c.items+c.extra)))
	wantAnswered(b, c.User, c.trials())
	return used
}

func (c *corpus) report(b *testing.B) cost {
	c.needRun(b)
	return measure(b, c.Command("report"))
}

func (c *corpus) export(b *testing.B) cost {
	c.needRun(b)
	c.exported = true
	return measure(b, c.Command("export", "-o", "export.jsonl"))
}

func (c *corpus) importAgain(b *testing.B) cost {
	c.needExport(b)
	used := measure(b, c.Command("import", "export.jsonl", "--db", "imported.db"))
	wantAnswered(b, c.User, c.trials(), "--db", "imported.db")
	check(os.Remove(c.Path("imported.db")))
	return used
}

func (c *corpus) searchRare(b *testing.B) cost { return c.search(b, &c.rare) }

func (c *corpus) search(b *testing.B, p *phrase) cost {
	c.needRun(b)
	return p.findWith(b, c.Command("search", p.text))
}

func (c *corpus) flag(b *testing.B) cost {
	c.needRun(b)
	c.exported = false
	used := measure(b, c.Command("flag", "--name", "errand", "--pattern", `(?i)\b`+c.rare.text+`s?\b`, "--in", "thinking"))
	flagged := 0
	for _, count := range gjson.Get(c.Run("report", "--format", "json"), "cells.#.flags.errand.count").Array() {
		flagged += int(count.Int())
	}
	wantCount(b, "trials flagged", flagged, int(c.rare.planted.Load()))
	return used
}

func (c *corpus) grep(b *testing.B, p *phrase) cost {
	c.needExport(b)
	grep := exec.Command("grep", "-i", p.text, c.Path("export.jsonl"))
	grep.Env = c.Env
	return p.findWith(b, grep)
}

func (p *phrase) findWith(b *testing.B, command *exec.Cmd) cost {
	var found strings.Builder
	command.Stdout = &found
	used := measure(b, command)
	wantCount(b, "lines found", strings.Count(found.String(), "\n"), int(p.planted.Load()))
	return used
}
