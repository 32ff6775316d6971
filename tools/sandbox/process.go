package sandbox

import (
	"cmp"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync/atomic"
	"time"
)

//go:embed repl.py
var repl string

// process is a running repl.py.
type process struct {
	cmd      *exec.Cmd
	requests *os.File
	output   *os.File // standard output and error, in the order written
	exited   chan struct{}
	outgrown atomic.Bool // it was killed for its memory
}

func (s *Sandbox) startProcess() (*process, error) {
	args := isolated(repl)
	for _, limit := range []int{memoryMiB << 20, cpuSeconds, scratchMiB << 20, openFiles} {
		args = append(args, strconv.Itoa(limit))
	}
	cmd, err := s.backend.command(s.python, args)
	if err != nil {
		return nil, err
	}
	stdin, requests, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		closeAll(requests)
		return nil, err
	}
	defer stdout.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stdout
	cmd.Dir = cmp.Or(cmd.Dir, "/")
	cmd.Env = append([]string{}, cmd.Env...) // nil would pass on examen's own, keys and all

	p := &process{cmd: cmd, requests: requests, output: output, exited: make(chan struct{})}
	started := make(chan error)
	go p.supervise(started)
	if err := <-started; err != nil {
		closeAll(requests, output)
		return nil, err
	}
	if s.backend.overMemory != nil {
		go p.watchMemory(s.backend.overMemory)
	}
	return p, nil
}

func (p *process) watchMemory(overMemory func(pid int) bool) {
	for {
		select {
		case <-p.exited:
			return
		case <-time.After(250 * time.Millisecond):
			if overMemory(p.cmd.Process.Pid) {
				p.outgrown.Store(true)
				p.kill()
			}
		}
	}
}

// supervise keeps one thread for the child's whole life, because Linux kills
// the child when the thread that started it ends.
func (p *process) supervise(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(p.exited)
	err := p.cmd.Start()
	started <- err
	if err == nil {
		_ = p.cmd.Wait() // the session reports any exit alike
	}
}

type request struct {
	Code   string `json:"code"`
	Marker string `json:"marker"`
	// Alarm ends a call that has outlived examen, where the kernel does not.
	Alarm int `json:"alarm"`
}

// ask runs code, and reads until the reply's marker or the interpreter's end.
func (p *process) ask(code string, limit time.Duration) (Result, error) {
	marker := rand.Text()
	// If the write fails the interpreter has gone, and its output says why.
	_ = json.NewEncoder(p.requests).Encode(request{Code: code, Marker: marker, Alarm: int(limit.Seconds()) + 5})
	return readReply(p.output, marker)
}

// kill also stops the wait for output, since a process that the code has started may hold the pipe open.
func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	_ = p.output.SetReadDeadline(time.Now().Add(200 * time.Millisecond))
}

func (p *process) stop() {
	p.kill()
	<-p.exited
	closeAll(p.requests, p.output)
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}
