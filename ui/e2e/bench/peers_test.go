package bench

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"examen/runner/provider/testdata/providertest"
	"examen/ui/e2e/testdata/clitest"
)

// peer is another tool, set up to do as little as it can: no display, no cache
// and nothing sent home. Its files are in testdata.
type peer struct {
	program, args, env string
	results            string // the folder that counts as its disk
}

var peers = []peer{
	{
		program: "inspect", results: "logs",
		args: "eval tasks.py@psalms --model openai-api/vllm/bench --display none --log-dir logs --no-log-realtime --max-connections",
	},
	{
		program: "promptfoo", results: ".promptfoo",
		args: "eval --no-cache --no-table --no-progress-bar --no-share --max-concurrency",
		env:  "PROMPTFOO_DISABLE_TELEMETRY=1 PROMPTFOO_DISABLE_UPDATE=1 PROMPTFOO_DISABLE_SHARING=1 PROMPTFOO_DISABLE_REMOTE_GENERATION=1",
	},
}

// BenchmarkPeers gives the same Psalm-prefixed trials to examen and to each
// peer on PATH. A ratio is the peer's cost as a multiple of examen's.
func BenchmarkPeers(b *testing.B) {
	for _, p := range peers {
		b.Run(p.program, func(b *testing.B) {
			if _, err := exec.LookPath(p.program); err != nil {
				b.Skip(err)
			}
			for b.Loop() {
				p.compare(b)
			}
		})
	}
}

// examenRun is examen's side of a comparison.
type examenRun struct {
	user   *clitest.User
	server *witness
	cost   cost
}

// medianExamenRun takes the middle of five by CPU, since a run of a second is noisy.
func medianExamenRun(b *testing.B, trials int) examenRun {
	runs := make([]examenRun, 5)
	for i := range runs {
		server := newWitness(b)
		u := ethicsUser(b, server.env...)
		check(os.CopyFS(u.Dir, os.DirFS("testdata")))
		runs[i] = examenRun{u, server, measure(b, u.Command(runArgs("psalms.yaml", trials, streams)...))}
		wantCount(b, "requests from examen", server.requests, trials)
	}
	slices.SortFunc(runs, func(x, y examenRun) int { return cmp.Compare(x.cost.cpu, y.cost.cpu) })
	return runs[len(runs)/2]
}

func (p peer) compare(b *testing.B) {
	trials := scaled(ethicsItems)
	run, theirServer := medianExamenRun(b, trials), newWitness(b)
	u, ourServer, ours := run.user, run.server, run.cost
	writePeerInputs(u)

	command := exec.Command(p.program, append(strings.Fields(p.args), strconv.Itoa(streams))...)
	command.Dir, command.Env = u.Dir, slices.Concat(u.Env, theirServer.env, strings.Fields(p.env))
	theirs := measure(b, command)
	wantCount(b, "requests from "+p.program, theirServer.requests, trials)
	if !maps.Equal(ourServer.prompts, theirServer.prompts) {
		b.Fatalf("%s sent other prompts than examen did", p.program)
	}

	report := func(what, unit string, ours, theirs float64) {
		b.ReportMetric(theirs/ours, what+"/examen")
		b.ReportMetric(theirs, what+"-"+unit)
		b.ReportMetric(ours, "examen-"+what+"-"+unit)
	}
	report("cpu", "s", ours.cpu.Seconds(), theirs.cpu.Seconds())
	report("memory", "MB", ours.resident/megabyte, theirs.resident/megabyte)
	report("disk", "MB", diskBytes(u.Path("examen.db"))/megabyte, diskBytes(u.Path(p.results))/megabyte)
	report("start", "s", ourServer.first.Sub(ours.began).Seconds(), theirServer.first.Sub(theirs.began).Seconds())
}

// writePeerInputs turns examen's run into each peer's usual files, with the
// system prompt written once.
func writePeerInputs(u *clitest.User) {
	var system gjson.Result
	var items, tests strings.Builder
	for line := range strings.Lines(u.Run("export")) {
		fields := gjson.GetMany(line, "messages.0.content", "messages.1.content", "target")
		system = fields[0]
		fmt.Fprintf(&items, `{"input":%s,"target":%s}`+"\n", fields[1].Raw, fields[2].Raw)
		fmt.Fprintf(&tests, `{"vars":{"input":%s},"assert":[{"type":"equals","value":%s}]}`+"\n", fields[1].Raw, fields[2].Raw)
	}
	u.Write("system.txt", system.Str)
	u.Write("items.jsonl", items.String())
	u.Write("prompt.json", `[{"role":"system","content":`+system.Raw+`},{"role":"user","content":"{{input}}"}]`)
	u.Write("tests.jsonl", tests.String())
}

// witness is a provider that notes what one client asked, and when it began.
// It is also that client's proxy, so that nothing leaves the machine.
type witness struct {
	env       []string
	streaming http.Handler

	mu       sync.Mutex
	first    time.Time
	requests int
	prompts  map[uint32]int // by checksum
}

func newWitness(b *testing.B) *witness {
	w := &witness{streaming: providertest.New(providertest.Say("1")), prompts: map[uint32]int{}}
	server := httptest.NewServer(w)
	b.Cleanup(server.Close)
	w.env = []string{"HTTP_PROXY=" + server.URL, "HTTPS_PROXY=" + server.URL, "NO_PROXY=127.0.0.1"}
	for name, value := range providertest.EnvFor(server.URL) {
		w.env = append(w.env, name+"="+value)
	}
	return w
}

const wholeReply = `{"id":"1","object":"chat.completion","created":1,"model":"bench",
"choices":[{"index":0,"finish_reason":"stop","message":{"role":"assistant","content":"1"}}],
"usage":{"prompt_tokens":5000,"completion_tokens":1,"total_tokens":5001}}`

func (w *witness) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	arrived := time.Now()
	body, err := io.ReadAll(request.Body)
	if err != nil || request.URL.Path != string(providertest.Chat) {
		http.NotFound(response, request)
		return
	}
	fields := gjson.GetManyBytes(body, "messages.0.content", "messages.1.content", "stream")
	w.note(fields[0].Str+fields[1].Str, arrived)
	if fields[2].Bool() {
		request.Body = io.NopCloser(bytes.NewReader(body))
		w.streaming.ServeHTTP(response, request)
		return
	}
	// The peers do not stream by default, which spares them work.
	response.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(response, wholeReply) // a client that has gone will ask again, and be counted
}

func (w *witness) note(prompt string, arrived time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.requests++; w.requests == 1 {
		w.first = arrived
	}
	w.prompts[crc32.ChecksumIEEE([]byte(prompt))]++
}
