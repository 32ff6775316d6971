package bench

import (
	"bytes"
	"encoding/gob"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"

	"examen/runner/provider/testdata/providertest"
)

// bodies keeps each request as a tail under its head, which holds the system
// prompt, so that a whole study fits in a few megabytes.
type bodies struct {
	mu    sync.Mutex
	tails map[string][]string
}

func (k *bodies) keep(r *providertest.Request) providertest.Turn {
	cut := strings.Index(r.Body, `{"role":"user"`)
	k.mu.Lock()
	defer k.mu.Unlock()
	k.tails[r.Body[:cut]] = append(k.tails[r.Body[:cut]], strings.Clone(r.Body[cut:]))
	return providertest.Turn{Text: "1"}
}

// BenchmarkOverhead runs the whole anomaly study, and then has a bare net/http
// loop send the same bytes.
func BenchmarkOverhead(b *testing.B) {
	items := scaled(ethicsItems)
	trials := items * trialsPerItem
	for b.Loop() {
		sent := bodies{tails: map[string][]string{}}
		server := providertest.Start(b, sent.keep)
		u := ethicsUser(b, server.Environ()...)
		examen := measure(b, u.Command(runArgs("anomaly", items, streams)...))
		wantCount(b, "requests from examen", server.Requests(), trials)
		wantAnswered(b, u, trials)

		var requests bytes.Buffer
		check(gob.NewEncoder(&requests).Encode(sent.tails))
		measure(b, exec.Command("go", "build", "-o", u.Path("bare"), "./testdata/bare"))
		loop := exec.Command(u.Path("bare"), server.URL+string(providertest.Chat), strconv.Itoa(streams))
		loop.Stdin = &requests
		bare := measure(b, loop)
		wantCount(b, "requests from the bare loop", server.Requests()-trials, trials)

		b.ReportMetric(ratio(examen.cpu, bare.cpu), "cpu/bare")
		b.ReportMetric(float64(examen.cpu.Microseconds())/float64(trials), "cpu-µs/trial")
		b.ReportMetric(float64(bare.cpu.Microseconds())/float64(trials), "bare-cpu-µs/trial")
		b.ReportMetric(examen.resident/megabyte, "resident-MB")
		b.ReportMetric(examen.anonymous/megabyte, "anonymous-MB")
		b.ReportMetric(diskBytes(u.Path("examen.db"))/float64(trials), "file-B/trial")
	}
}
