// Package bench measures the built binary from outside, and tries it on a real
// model. Plain `go test` runs none of it. On Linux, this gives every figure:
//
//	EXAMEN_DATA=DIR go test ./ui/e2e/bench -run '^$' -bench . -benchtime 1x -timeout 1h
//
// The provider is a server on loopback in the benchmark's own process, so its
// work is never counted. A figure is reported only once the server has seen
// every request that was due. Add `-args -percent 5` for a quick, rough pass.
package bench

import (
	"flag"
	"os"
	"strconv"
	"testing"

	"github.com/tidwall/gjson"

	"examen/ui/e2e/testdata/clitest"
)

const (
	model         = "vllm/bench"
	ethicsItems   = 4808
	trialsPerItem = 10 // five conditions in two orders
	streams       = 64 // for every client, unless the benchmark is about their number
)

var percent = flag.Int("percent", 100, "shrink each workload to this share of its size")

func TestMain(m *testing.M) { clitest.Main(m) }

func scaled(size int) int { return max(1, size**percent/100) }

// ethicsUser has ETHICS on disk, so that no download is measured.
func ethicsUser(b *testing.B, env ...string) *clitest.User {
	b.Helper()
	data := os.Getenv("EXAMEN_DATA")
	if data == "" {
		data = clitest.Shared(b, "materials")
	}
	return clitest.NewUser(b, append(env, "EXAMEN_DATA="+data)...)
}

// runArgs asks so many items of a study. With 0 streams, examen finds their number.
func runArgs(study string, items, streams int) []string {
	args := []string{"run", study, "--model", model, "--headless", "--limit", strconv.Itoa(items)}
	if streams > 0 {
		args = append(args, "--concurrency", strconv.Itoa(streams))
	}
	return args
}

func wantCount(t testing.TB, what string, got, want int) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: %d, want %d", what, got, want)
	}
}

func wantAnswered(t testing.TB, u *clitest.User, want int, flags ...string) {
	t.Helper()
	report := u.Run(append([]string{"report", "--format", "json"}, flags...)...)
	wantCount(t, "trials answered", int(gjson.Get(report, "trials.answered").Int()), want)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// check is for the benchmark's own scratch files.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
