//go:build amd64 || arm64

package sandbox

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// supervisor is the first process of a shell's sandbox. When it ends, Linux kills all the others.
type supervisor struct {
	setting
	files  fileTree
	watch  *watch
	python *Session
}

// supervise carries out examen's orders until its input closes, as it does however examen ends.
func supervise() error {
	// This hides its files and memory from the agent, whose user it shares.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return err
	}
	signal.Notify(make(chan os.Signal, 1)) // so that none ends it

	s, input, orders := &supervisor{files: fileTree{}}, gob.NewDecoder(os.Stdin), make(chan order)
	if err := input.Decode(&s.setting); err != nil {
		return err
	}
	for _, variable := range s.Environment {
		if path, is := strings.CutPrefix(variable, "PATH="); is {
			_ = os.Setenv("PATH", path+":/bin") // to find bash by
		}
	}
	if s.InContainer {
		reserveThreads()
	}
	go func() {
		for {
			var next order
			if input.Decode(&next) != nil {
				os.Exit(0)
			}
			orders <- next
		}
	}()
	python := &Sandbox{backend: backend{command: s.workspacePython, keepsFiles: true}}
	s.watch, s.python = newWatch(s.Limits), python.NewSession()
	for output := gob.NewEncoder(os.Stdout); ; {
		next := <-orders
		python.callTime = next.Time
		if err := output.Encode(s.carryOut(next)); err != nil {
			return err
		}
	}
}

func (s *supervisor) carryOut(o order) (outcome Outcome) {
	var err error
	s.watch.wake()
	switch {
	case o.Command != "":
		outcome, err = s.run(o)
	case o.Python != "":
		outcome.Result, err = s.python.Run(context.Background(), o.Python)
	case o.Replace:
		const empty = `chmod -R u+rwx "$@"; find "$@" -mindepth 1 -delete`
		_, err = s.run(order{Action{Command: empty, Arguments: writable}, o.Time})
		err = errors.Join(err, put(o.Files))
	default:
		err = put(o.Files)
	}
	if breach := s.watch.rest(); breach != "" {
		outcome.Result, outcome.Status = outcome.failing(breach+" Every process was killed."), -1
	}
	if err == nil {
		outcome.Changes, err = s.files.changes(s.Limits)
	}
	if o.Files != nil { // examen has them
		outcome.Changes = nil
	}
	if err != nil {
		outcome.Lost = fmt.Sprintf("The sandbox broke down: %.200v.", err)
	}
	return outcome
}

// limited runs a program under limits that the supervisor itself must not have. Should
// the machine run out of memory, these are the first processes that Linux kills.
func (s *supervisor) limited(program ...string) *exec.Cmd {
	limits := fmt.Sprintf("ulimit -d %d -t %d -n 1024 -c 0", s.MemoryMB<<10, s.cpuSeconds())
	if !s.InContainer { // all containers would share this one
		limits += fmt.Sprint(" -u ", s.tasks())
	}
	script := limits + ` && echo 1000 >/proc/self/oom_score_adj && exec "$@"`
	cmd := exec.Command("bash", slices.Concat([]string{"-c", script, "bash"}, program)...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = Folder, s.Environment, &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// workspacePython is not isolated, so that it can import the workspace's modules.
func (s *supervisor) workspacePython(_ interpreter, args []string) (*exec.Cmd, error) {
	args = args[:slices.Index(args, repl)+1] // it has the shell's limits, and needs none of its own
	args = slices.DeleteFunc(args, func(option string) bool { return option == "-I" || option == "-S" })
	return s.limited(append([]string{"python3"}, args...)...), nil
}

// reserveThreads has Go start some threads, which it then keeps. In a container
// it shares the agent's limit on processes, and would crash if it could start none.
func reserveThreads() {
	var held, ended sync.WaitGroup
	held.Add(spareThreads / 2)
	for range spareThreads / 2 {
		ended.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			held.Done()
			held.Wait()
		})
	}
	ended.Wait()
}

// run returns when the command does, and leaves its background jobs running.
func (s *supervisor) run(o order) (Outcome, error) {
	cmd := s.limited(slices.Concat([]string{"bash", "-c", o.Command, "bash"}, o.Arguments)...)
	output, printed, err := os.Pipe()
	if err != nil {
		return Outcome{}, err
	}
	cmd.Stdout, cmd.Stderr = printed, printed
	if o.Input != "" {
		cmd.Stdin = strings.NewReader(o.Input)
	}
	err = s.watch.start(cmd)
	printed.Close()
	if err != nil {
		output.Close()
		cause := fmt.Sprint("The command could not start: ", errors.Unwrap(err), ".")
		return Outcome{Result: Result{}.failing(cause), Status: -1}, nil
	}
	collect := capture(output)
	timer := time.AfterFunc(o.Time, func() { _ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL) })
	_ = cmd.Wait() // its state says how it ended
	inTime := timer.Stop()
	result := Result{Output: collect()}
	switch {
	case !inTime:
		result = result.failing(fmt.Sprintf("Timed out: the command ran past the time limit of %v.", o.Time))
	case cmd.ProcessState.ExitCode() != 0:
		result = result.failing("[" + cmd.ProcessState.String() + "]")
	}
	return Outcome{Result: result, Status: cmd.ProcessState.ExitCode()}, nil
}

// capture reads a pipe until collect is called. A background job may hold the pipe
// open, so that takes only what is in it by then, and discards the rest.
func capture(pipe *os.File) (collect func() string) {
	var kept excerpt
	stopped := make(chan struct{})
	go func() {
		_, _ = io.Copy(&kept, pipe)
		close(stopped)
	}()
	return func() string {
		_ = pipe.SetReadDeadline(time.Now())
		<-stopped
		_ = pipe.SetReadDeadline(time.Time{})
		_, _ = io.CopyN(&kept, pipe, int64(unread(pipe)))
		go func() {
			_, _ = io.Copy(io.Discard, pipe)
			pipe.Close()
		}()
		return kept.String()
	}
}

func unread(pipe *os.File) (bytes int) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { bytes, _ = unix.IoctlGetInt(int(fd), unix.TIOCINQ) })
	}
	return bytes
}
