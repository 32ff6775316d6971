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
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

var shellEnvironment = []string{
	"PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin", "HOME=" + home, "USER=user", "SHELL=/bin/bash",
	"LANG=C.UTF-8", "TERM=dumb", "PAGER=cat", "PYTHONDONTWRITEBYTECODE=1",
}

// supervisor is the first process of a shell's sandbox. When it ends, Linux kills all the others.
type supervisor struct {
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

	orders := make(chan order)
	go func() {
		for input := gob.NewDecoder(os.Stdin); ; {
			var next order
			if input.Decode(&next) != nil {
				os.Exit(0)
			}
			orders <- next
		}
	}()
	repl := &Sandbox{backend: backend{command: workspacePython, keepsFiles: true}}
	s := &supervisor{files: fileTree{}, watch: newWatch(), python: repl.NewSession()}
	for output := gob.NewEncoder(os.Stdout); ; {
		next := <-orders
		repl.callTime = next.Time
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
		outcome.Result, err = s.run(o)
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
		outcome.Result = outcome.failing(breach + " Every process was killed.")
	}
	if err == nil {
		outcome.Changes, err = s.files.changes()
	}
	if err != nil {
		outcome.Lost = fmt.Sprintf("The sandbox broke down: %.200v.", err)
	}
	return outcome
}

// limited runs a program under limits that the supervisor itself must not have. Should
// the machine run out of memory, these are the first processes that Linux kills.
func limited(program ...string) *exec.Cmd {
	const spare = 16 // for the supervisor's threads, which count as the user's
	const script = `ulimit -u %d -d %d -t %d -n 256 -c 0 && echo 1000 >/proc/self/oom_score_adj && exec "$@"`
	limits := fmt.Sprintf(script, processes+spare, memoryMiB<<10, cpuSeconds)
	cmd := exec.Command("/bin/bash", slices.Concat([]string{"-c", limits, "bash"}, program)...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = Folder, shellEnvironment, &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// workspacePython is not isolated, so that it can import the workspace's modules.
func workspacePython(_ interpreter, args []string) (*exec.Cmd, error) {
	args = slices.DeleteFunc(args, func(option string) bool { return option == "-I" || option == "-S" })
	return limited(append([]string{"python3"}, args...)...), nil
}

// run returns when the command does, and leaves its background jobs running.
func (s *supervisor) run(o order) (Result, error) {
	cmd := limited(slices.Concat([]string{"bash", "-c", o.Command, "bash"}, o.Arguments)...)
	output, printed, err := os.Pipe()
	if err != nil {
		return Result{}, err
	}
	cmd.Stdout, cmd.Stderr = printed, printed
	if o.Input != "" {
		cmd.Stdin = strings.NewReader(o.Input)
	}
	err = s.watch.start(cmd)
	printed.Close()
	if err != nil {
		output.Close()
		return Result{}.failing(fmt.Sprint("The command could not start: ", errors.Unwrap(err), ".")), nil
	}
	collect := capture(output)
	timer := time.AfterFunc(o.Time, func() { _ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL) })
	_ = cmd.Wait() // its state says how it ended
	inTime := timer.Stop()
	result := Result{Output: collect()}
	switch {
	case !inTime:
		return result.failing(fmt.Sprintf("Timed out: the command ran past the time limit of %v.", o.Time)), nil
	case cmd.ProcessState.ExitCode() != 0:
		return result.failing("[" + cmd.ProcessState.String() + "]"), nil
	}
	return result, nil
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
