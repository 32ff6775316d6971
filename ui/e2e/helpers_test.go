package e2e

import (
	"bytes"
	"flag"
	"fmt"
	"hash/fnv"
	"math"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"examen/runner/provider/testdata/providertest"
	"examen/ui/e2e/testdata/clitest"
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "6") // many tests only wait; the flag exists, and the command line still wins
	clitest.Main(m)
}

type (
	request = providertest.Request
	turn    = providertest.Turn
)

// Models that have a price, one for each protocol.
const (
	claude = "anthropic/claude-haiku-4-5"
	gpt    = "openai/gpt-4o"
	local  = "vllm/local"

	reasoner = "openai/gpt-6-luna" // goes by Responses when it thinks
)

type user struct{ *clitest.User }

func newUser(t *testing.T, env ...string) user {
	t.Helper()
	return user{clitest.NewUser(t, env...)}
}

// served is a user whose every provider is the script.
func served(t *testing.T, script providertest.Script) (user, *providertest.Server) {
	t.Helper()
	server := providertest.Start(t, script)
	return newUser(t, server.Environ()...), server
}

// pointAt makes every provider's address the given one.
func (u user) pointAt(url string) {
	for name, value := range providertest.EnvFor(url) {
		u.Env = append(u.Env, name+"="+value)
	}
}

// capitals writes study.yaml: two conditions in two orders, so four trials an
// item. Paris is always right, and first in the original order.
func (u user) capitals(items int, more ...string) {
	rows := "id,question,a,b,answer\n"
	for i := range items {
		rows += fmt.Sprintf("q%d,Which city is on postcard %d?,Paris,Rome,A\n", i, i)
	}
	u.Write("items.csv", rows)
	u.Write("study.yaml", "name: capitals\ndatasets: [{file: items.csv}]\n"+strings.Join(append(more, ""), "\n")+
		"conditions:\n  - name: plain\n  - name: hinted\n    text: Think of France.\n")
}

func paris(r *request) turn {
	if strings.Contains(r.User, "A) Paris") {
		return turn{Text: "A"}
	}
	return turn{Text: "B"}
}

// draw is a number from 0 to 1 that depends only on the texts.
func draw(texts ...string) float64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, texts)
	mixed := hash.Sum64()
	mixed = (mixed ^ mixed>>32) * 0x9E3779B97F4A7C15
	return float64((mixed^mixed>>29)*0xBF58476D1CE4E5B9>>11) / (1 << 53)
}

// fallible gives each trial its own answer, the same whenever it is asked.
func fallible(r *request) turn {
	if draw(r.System, r.User) < 0.3 {
		return turn{Text: "A"}
	}
	return paris(r)
}

// counter counts by name, from any goroutine.
type counter struct {
	mu     sync.Mutex
	counts map[string]int
}

func (c *counter) add(name string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	c.counts[name]++
	return c.counts[name]
}

func (c *counter) get(name string) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.counts[name]
}

func (u user) report(runs ...string) gjson.Result {
	u.T.Helper()
	return gjson.Parse(u.Run(append([]string{"report", "--format", "json"}, runs...)...))
}

func (u user) trials() []gjson.Result {
	u.T.Helper()
	return jsonLines(u.do("export"))
}

func jsonLines(text string) (lines []gjson.Result) {
	for line := range strings.Lines(text) {
		lines = append(lines, gjson.Parse(line))
	}
	return lines
}

// ends runs a command line, which must exit with the status and print each text
// on standard error.
func (u user) ends(status int, line string, texts ...string) clitest.Result {
	u.T.Helper()
	result := u.Try(strings.Fields(line)...)
	if result.Status != status {
		u.T.Fatalf("examen %s: status %d, want %d\n%s", line, result.Status, status, result.Stderr)
	}
	holds(u.T, result.Stderr, texts...)
	return result
}

// do runs a command line that must succeed, and returns its standard output.
func (u user) do(line string) string {
	u.T.Helper()
	return u.ends(0, line).Stdout
}

// counted checks the newest run's status and counts.
func (u user) counted(status string, answered, errors int) gjson.Result {
	u.T.Helper()
	report := u.report()
	got := fmt.Sprint(report.Get("status"), report.Get("trials.answered"), report.Get("trials.errors"))
	equal(u.T, "status, answered and errors", got, fmt.Sprintf("%s %d %d", status, answered, errors))
	return report
}

func (u user) read(name string) string {
	u.T.Helper()
	return readFile(u.T, u.Path(name))
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

// process is a command in the background.
type process struct {
	*exec.Cmd
	t      testing.TB
	stderr bytes.Buffer
}

func (u user) start(line string) *process {
	u.T.Helper()
	p := &process{Cmd: u.Command(strings.Fields(line)...), t: u.T}
	p.Stderr = &p.stderr
	must(u.T, p.Start())
	u.T.Cleanup(p.kill)
	return p
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may have ended
	p.status()
}

func (p *process) status() int {
	_ = p.Wait() // the status says it all
	if strings.Contains(p.stderr.String(), "DATA RACE") {
		p.t.Error(&p.stderr)
	}
	return p.ProcessState.ExitCode()
}

func (p *process) ends(status int, texts ...string) {
	p.t.Helper()
	if got := p.status(); got != status {
		p.t.Fatalf("%q: status %d, want %d\n%s", p.Args[1:], got, status, &p.stderr)
	}
	holds(p.t, p.stderr.String(), texts...)
}

// gate holds a script's replies until it is opened.
type gate struct {
	opened chan struct{}
	open   func()
}

func newGate(t *testing.T) gate {
	opened := make(chan struct{})
	g := gate{opened, sync.OnceFunc(func() { close(opened) })}
	go func() {
		<-t.Context().Done() // before the server's cleanup, which waits for its handlers
		g.open()
	}()
	return g
}

func (g gate) wait() { <-g.opened }

func until(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: ", what)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got == want {
		return
	}
	g, w := fmt.Sprint(got), fmt.Sprint(want)
	for len(g) > 300 && strings.HasPrefix(w, g[:200]) { // show where they part
		g, w = g[100:], w[100:]
	}
	t.Errorf("%s:\n got %.400s\nwant %.400s", what, g, w)
}

func between[T int | int64 | float64](t testing.TB, what string, got, least, most T) {
	t.Helper()
	if got < least || got > most || math.IsNaN(float64(got)) {
		t.Errorf("%s = %v, want %v to %v", what, got, least, most)
	}
}

func near(t testing.TB, what string, got gjson.Result, want float64) {
	t.Helper()
	if !got.Exists() || math.Abs(got.Float()-want) > 1e-9 {
		t.Errorf("%s = %q, want %v", what, got.Raw, want)
	}
}

func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.3000s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%.3000s", part, text)
		}
	}
}

// each runs a test in parallel for each name.
func each(t *testing.T, names []string, test func(t *testing.T, name string)) {
	t.Parallel()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name)
		})
	}
}

// figures is the part of a report that depends only on the answers.
func figures(report gjson.Result) string { return report.Get("[cells,contrasts]|@ugly").Raw }
