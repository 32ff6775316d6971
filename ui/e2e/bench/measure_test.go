package bench

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	megabyte     = 1e6
	samplePeriod = 10 * time.Millisecond
)

// cost is what a command and its descendants used.
type cost struct {
	began     time.Time
	wall, cpu time.Duration
	memory
}

// memory is in bytes. Resident memory counts the pages of mapped files, such as
// the database, which the system may drop at will; anonymous memory does not.
type memory struct{ resident, anonymous float64 }

// measure runs a command that must succeed. It samples memory, because the peak
// in a child's rusage starts from that of its parent.
func measure(b *testing.B, command *exec.Cmd) cost {
	b.Helper()
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		b.Skip("process trees are read from Linux's /proc")
	}
	var stderr bytes.Buffer
	command.Stderr = &stderr
	c := cost{began: time.Now()}
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for samples := time.Tick(samplePeriod); ; {
		select {
		case <-samples:
			now := treeMemory(strconv.Itoa(command.Process.Pid))
			c.memory = memory{max(c.resident, now.resident), max(c.anonymous, now.anonymous)}
		case err := <-ended:
			c.wall, c.cpu = time.Since(c.began), command.ProcessState.UserTime()+command.ProcessState.SystemTime()
			if err != nil {
				b.Fatalf("%s: %v\n%s", command, err, &stderr)
			}
			return c
		}
	}
}

// treeMemory ignores errors: any process may end while it is being read.
func treeMemory(pid string) (total memory) {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	total = memory{statusBytes(string(status), "VmRSS:"), statusBytes(string(status), "RssAnon:")}
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			used := treeMemory(child)
			total = memory{total.resident + used.resident, total.anonymous + used.anonymous}
		}
	}
	return total
}

func statusBytes(status, field string) float64 {
	_, rest, _ := strings.Cut(status, field)
	number, _, _ := strings.Cut(rest, "kB")
	kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(number), 64)
	return kilobytes * 1024
}

// diskBytes is the size of a file, or of all those in a folder.
func diskBytes(path string) (total float64) {
	check(filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			total += float64(must(entry.Info()).Size())
		}
		return err
	}))
	return total
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }
