package sandbox

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestLimitsHoldAndCannotBeRaised(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		run(t, session, "import os, resource, threading")
		wantFailure(t, session, "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))", "ValueError")
		wantFailure(t, session, "bytes(600 << 20)", "MemoryError")
		wantOutput(t, session, "len(bytes(100 << 20))", "104857600\n")
		wantFailure(t, session, "threading.Thread().start()", "can't start new thread")
		wantFailure(t, session, "os.memfd_create('outside the limit')", "PermissionError")
	})
}

func TestNoWayIntoExamensOwnProcess(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		run(t, session, fmt.Sprintf("import fcntl, os, resource; examen = %d", os.Getpid()))
		for _, code := range []string{
			"open(f'/proc/{examen}/environ').close()",
			"resource.prlimit(examen, resource.RLIMIT_CORE)",
			"fcntl.fcntl(0, fcntl.F_SETOWN, examen)",
		} {
			wantFailure(t, session, code, "Errno")
		}
	})
}

func TestNoLocalSockets(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		name := fmt.Sprintf("examen-test-%d", os.Getpid())
		listener, err := net.ListenPacket("unixgram", "@"+name)
		must(t, err)
		defer listener.Close()
		run(t, session, fmt.Sprintf(`from socket import *; name = '\0%s'`, name))
		wantFailure(t, session, "socket(AF_UNIX, SOCK_DGRAM).sendto(b'x', name)", "PermissionError")
		wantFailure(t, session, "socketpair(type=SOCK_DGRAM)[0].sendto(b'x', name)", "PermissionError")
		wantFailure(t, session, "socketpair()[0].sendto(b'x', name)", "Errno")
	})
}

func TestInheritedFilesAreClosed(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		file, err := os.Create(filepath.Join(t.TempDir(), "left-open"))
		must(t, err)
		defer file.Close()
		// Unlike Go's own files, and like a shell's, this copy survives exec.
		fd, _, errno := syscall.Syscall(syscall.SYS_FCNTL, file.Fd(), syscall.F_DUPFD, 100)
		if errno != 0 {
			t.Fatal(errno)
		}
		defer syscall.Close(int(fd))
		wantFailure(t, session, fmt.Sprintf("import os; os.write(%d, b'x')", fd), "Bad file descriptor")
	})
}

func TestScratchSpaceIsSmallAndPrivate(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		if session.box.Name() == "Landlock" { // which could not limit its size
			wantFailure(t, session, "import tempfile; tempfile.TemporaryFile()", "No usable temporary directory")
			return
		}
		run(t, session, "from pathlib import Path; Path('a').write_bytes(bytes(10 << 20))")
		wantOutput(t, session, "len(Path('/tmp/a').read_bytes())", "10485760\n")
		wantFailure(t, session, "Path('b').write_bytes(bytes(10 << 20))", "No space left")
		wantFailure(t, session, "Path('/c').write_text('')", "Read-only")
		session.Close()
		wantOutput(t, session, "import os; os.path.exists('a')", "False\n")
		wantFailure(t, session, "for n in range(11_000): open(str(n), 'w').close()", "No space left")
	})
}

// A backend that cannot start is skipped, so without this a broken one would pass every test.
func TestNamespacesThatConfineAShellConfinePython(t *testing.T) {
	ownTestShells(t, Limits{})
	box, err := Detect(t.Context())
	must(t, err)
	if box.Name() != "namespaces" {
		t.Errorf("Python is confined by %s", box.Name())
	}
}

func TestNamespacesHideTheHost(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		if session.box.Name() != "namespaces" {
			t.Skip("it hides no names")
		}
		wantOutput(t, session, "import os; os.uname().nodename, os.getuid(), os.getpid()", "('sandbox', 1000, 1)\n")
		wantOutput(t, session, fmt.Sprintf("os.path.exists(%q), os.path.exists('/proc')", t.TempDir()), "(False, False)\n")
		wantOutput(t, session, "os.access(os.__file__, os.W_OK)", "False\n")
	})
}

func TestCloseLeavesNoProcess(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		run(t, session, "import atexit, time; atexit.register(time.sleep, 12)")
		processes := descendants(os.Getpid())
		session.Close()
		wantGone(t, processes)
	})
}

func TestPythonDiesWithExamen(t *testing.T) {
	onEachBackend(t, func(t *testing.T, session *Session) {
		host := exec.Command("/proc/self/exe")
		host.Env = append(os.Environ(), hostVariable+"="+session.box.Name())
		stdout, err := host.StdoutPipe()
		must(t, err)
		must(t, host.Start())
		_, err = bufio.NewReader(stdout).ReadString('\n')
		must(t, err)
		time.Sleep(100 * time.Millisecond) // for the sleep to begin: idle Python would leave by itself
		processes := descendants(host.Process.Pid)
		must(t, host.Process.Kill())
		_ = host.Wait()
		wantGone(t, processes)
	})
}

func wantGone(t *testing.T, processes []int) {
	t.Helper()
	if len(processes) == 0 {
		t.Fatal("found no process to watch")
	}
	deadline := time.Now().Add(5 * time.Second)
	for _, pid := range processes {
		for parentOfLive(pid) != 0 {
			if time.Now().After(deadline) {
				t.Fatalf("process %d lives on", pid)
			}
			time.Sleep(5 * time.Millisecond)
		}
	}
}

func descendants(ancestor int) []int {
	var found []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && parentOfLive(pid) == ancestor {
			found = append(append(found, pid), descendants(pid)...)
		}
	}
	return found
}

// parentOfLive is 0 for a process that has ended.
func parentOfLive(pid int) int {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(string(stat[strings.LastIndex(string(stat), ")")+1:]))
	if len(fields) < 2 || fields[0] == "Z" {
		return 0
	}
	parent, _ := strconv.Atoi(fields[1])
	return parent
}
