//go:build amd64 || arm64

package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// watch limits what all of a sandbox's processes use together, which Linux will
// not do for an ordinary user. It also reaps orphans.
type watch struct {
	limits  Limits
	mu      sync.Mutex
	command int  // whose exit is awaited elsewhere
	busy    bool // an action is under way
	breach  string
	woken   chan struct{}
}

func newWatch(limits Limits) *watch {
	w := &watch{limits: limits, woken: make(chan struct{}, 1)}
	go func() {
		for range w.woken {
			for goesOn := true; goesOn; goesOn = w.check() {
				time.Sleep(50 * time.Millisecond)
			}
		}
	}()
	return w
}

func (w *watch) wake() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.busy = true
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

func (w *watch) start(cmd *exec.Cmd) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	err := cmd.Start()
	if err == nil {
		w.command = cmd.Process.Pid
	}
	return err
}

// rest ends an action, and says which limit has been passed since the last one, if any.
func (w *watch) rest() (breach string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	breach, w.breach, w.busy, w.command = w.breach, "", false, 0
	return breach
}

// check reports whether there is still anything to watch.
func (w *watch) check() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	var threads, pages int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, _ := strconv.Atoi(entry.Name())
		if pid <= 1 || pid != w.command && reaped(pid) {
			continue
		}
		itsThreads, itsPages := usageOf(pid)
		threads, pages = threads+itsThreads, pages+itsPages
	}
	switch {
	case threads > w.limits.Processes:
		w.killAll(fmt.Sprintf("More than the limit of %d processes were running.", w.limits.Processes))
	case pages*os.Getpagesize() > w.limits.MemoryMB<<20:
		w.killAll(fmt.Sprintf("More than the limit of %d MiB of memory was in use.", w.limits.MemoryMB))
	}
	return w.busy || threads > 0
}

func (w *watch) killAll(breach string) {
	w.breach = breach
	_ = unix.Kill(-1, unix.SIGKILL) // all that this namespace holds
}

func reaped(pid int) bool {
	ended, _ := unix.Wait4(pid, nil, unix.WNOHANG, nil)
	return ended == pid
}

// usageOf looks at every thread, since the first of them may have ended, and then shows no memory.
func usageOf(pid int) (threads, pages int) {
	folder := fmt.Sprintf("/proc/%d/task/", pid)
	tasks, _ := os.ReadDir(folder)
	for _, task := range tasks {
		sizes, _ := os.ReadFile(folder + task.Name() + "/statm")
		if fields := strings.Fields(string(sizes)); len(fields) > 1 {
			resident, _ := strconv.Atoi(fields[1])
			pages = max(pages, resident)
		}
	}
	return len(tasks), pages
}
