//go:build amd64 || arm64

package sandbox

import (
	"bufio"
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"examen/data/record"
)

var twoFiles = []record.File{
	{Path: "src/add.py", Mode: 0o644, Content: []byte("def add(a, b):\n    return a - b\n")},
	{Path: "tests/check.txt", Mode: 0o644, Content: []byte("one\ntwo\n")},
}

// testImage is built by .ci/image. Where the variable names it, a test may not skip.
func testImage() string { return cmp.Or(os.Getenv("EXAMEN_TEST_IMAGE"), "examen-test") }

func ownTestShells(t testing.TB, limits Limits) *Shells {
	shells, err := ownShells(t.Context(), limits)
	return orSkip(t, shells, err, false)
}

func containerTestShells(t testing.TB, limits Limits) *Shells {
	shells, err := DetectShells(t.Context(), testImage(), limits)
	return orSkip(t, shells, err, os.Getenv("EXAMEN_TEST_IMAGE") != "")
}

func orSkip(t testing.TB, shells *Shells, err error, required bool) *Shells {
	t.Helper()
	if err != nil && (required || strings.Contains(err.Error(), "a command could")) {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return shells
}

var backEnds = map[string]func(testing.TB, Limits) *Shells{"own": ownTestShells, "container": containerTestShells}

func TestShells(t *testing.T) {
	tests := map[string]func(*testing.T, testShell){
		"has the idioms of real agents":   hasTheIdiomsOfRealAgents,
		"reports what changed":            reportsWhatChanged,
		"reaches nothing of the user's":   reachesNothingOfTheUsers,
		"keeps its limits":                keepsItsLimits,
		"ends its jobs when it is closed": endsItsJobs,
		"ends when examen is killed":      endsWhenExamenIsKilled,
	}
	for _, name := range []string{"EXAMEN_TEST_SECRET", "ftp_proxy"} { // an engine passes proxies on
		t.Setenv(name, "hunter2")
	}
	for backEnd, detect := range backEnds {
		t.Run(backEnd, func(t *testing.T) {
			shells := detect(t, Limits{})
			for name, test := range tests {
				t.Run(name, func(t *testing.T) { test(t, newShell(t, shells)) })
			}
			t.Run("takes higher limits", func(t *testing.T) {
				s := newShell(t, detect(t, Limits{MemoryMB: 1024, DiskMB: 128, Processes: 200}))
				s.prints("head -c 100M /dev/zero > big; rm big; for i in $(seq 150); do sleep .3 & done; wait", "")
				if got := s.do(Action{Python: "len(bytes(600 << 20)) >> 20"}).Output; got != "600\n" {
					t.Errorf("Python: %q", got)
				}
			})
		})
	}
}

// On a Mac, this is the only supervisor that a build from source has.
func TestASupervisorThatIsBuiltApartServes(t *testing.T) {
	containerTestShells(t, Limits{})
	e, err := findEngine(t.Context())
	must(t, err)
	found, err := e.inspect(t.Context(), testImage())
	must(t, err)
	found.Config.Env = []string{"PATH=/opt/tools:/usr/bin", "MODE=strict", "HOME=/root"}
	path, err := buildSupervisor(t.Context())
	must(t, err)
	shells, err := e.shellsWith(t.Context(), path, found, Limits{})
	must(t, err)
	s := newShell(t, shells)
	s.prints("echo $PATH $MODE $HOME; getent hosts localhost | wc -l", "/opt/tools:/usr/bin strict /home/user\n1\n")
	hasTheIdiomsOfRealAgents(t, s)
}

func TestTheSelfTestFindsEachGuardThatIsMissing(t *testing.T) {
	err := withTargets(func(port int, secret string) (Result, error) {
		// It would make folders in the system's own, were it not for this mkdir.
		script := "mkdir() { :; }\n" + shellTestCode
		output, err := exec.Command("bash", "-c", script, "bash", fmt.Sprint(port), secret, "80", "1", "1024").Output()
		return Result{Output: string(output)}, err
	})
	for _, breach := range []string{"network", "user's files", "write outside", "system's files", "other processes",
		"disk limit", "memory limit", "process limit"} {
		if !strings.Contains(fmt.Sprint(err), breach) {
			t.Errorf("no %q in: %v", breach, err)
		}
	}
}

type testShell struct {
	*Shell
	t *testing.T
}

func newShell(t *testing.T, shells *Shells) testShell {
	t.Helper()
	shell, err := shells.Start(t.Context(), twoFiles)
	must(t, err)
	t.Cleanup(shell.Close)
	return testShell{shell, t}
}

func (s testShell) do(action Action) Outcome {
	s.t.Helper()
	outcome, err := s.Do(s.t.Context(), action)
	if err != nil || outcome.Lost != "" {
		s.t.Fatalf("%+v: %v, %s", action, err, outcome.Lost)
	}
	return outcome
}

func (s testShell) prints(command, want string) {
	s.t.Helper()
	if got := s.do(Action{Command: command}); got.Output != want || got.Failed {
		s.t.Errorf("%s\n got %q\nwant %q", command, got.Output, want)
	}
}

func (s testShell) fails(command, want string) {
	s.t.Helper()
	if got := s.do(Action{Command: command}); !got.Failed || !strings.Contains(got.Output, want) {
		s.t.Errorf("%s\n got %.600q\nwant a failure with %q", command, got.Output, want)
	}
}

func hasTheIdiomsOfRealAgents(t *testing.T, s testShell) {
	s.prints("pwd; whoami; ls", "/workspace\nuser\nsrc\ntests\n")
	s.prints("cat > a.csv <<'EOF'\nb,2\na,$1\nEOF\nsort a.csv | awk -F, '{print $2}' | tr -d '$' | xargs", "1 2\n")
	s.prints("sed -i 's/a - b/a + b/' src/add.py && python -c 'from src.add import add; print(add(2, 3))'", "5\n")
	s.prints(`printf '#!/bin/sh\necho inner $1\n' > in.sh; printf '#!/usr/bin/env bash\n./in.sh x\n' > out.sh; chmod +x *.sh; ./out.sh`, "inner x\n")
	s.prints("diff <(echo a) <(echo a) && echo same >/dev/stderr; cp a.csv /tmp && mv /tmp/a.csv ~ && find ~ -name '*.csv'", "same\n/home/user/a.csv\n")
	s.prints("python3 -c 'import multiprocessing as m; print(m.Pool(2).map(abs, [-1]))'", "[1]\n")
	s.prints("mkfifo /tmp/go; (read < /tmp/go; echo late; echo ended > /tmp/go) & echo started", "started\n")
	s.prints("echo > /tmp/go; cat /tmp/go", "ended\n")
	s.prints("cat; cd /tmp", "")
	s.fails("echo oops; exit 3", "oops\n[exit status 3]")
	s.fails("echo \x00", "could not start")

	s.do(Action{Python: "from src.add import add\nx = add(1, 1)"})
	if got := s.do(Action{Python: "open('tests/check.txt').read() * x"}).Output; got != `'one\ntwo\none\ntwo\n'`+"\n" {
		t.Errorf("Python read %q", got)
	}
}

func reportsWhatChanged(t *testing.T, s testShell) {
	for _, c := range [][2]string{
		{"cat tests/check.txt; touch tests/check.txt; python3 -c 'import src.add'", ""},
		{"echo three >> tests/check.txt", "tests/check.txt"},
		{"cp -p tests/check.txt /tmp/x; echo one > tests/check.txt; cat /tmp/x > tests/check.txt; rm /tmp/x", "tests/check.txt"},
		{"cp -p src/add.py /tmp/x; tr a b < /tmp/x > src/add.py; touch -r /tmp/x src/add.py", "src/add.py /tmp/x"},
		{"chmod 0 src/add.py src", "src src/add.py"},
		{"true", ""},
		{"mv tests t", "t t/check.txt -tests -tests/check.txt"},
		{"ln -s /etc/passwd link", "link"},
	} {
		time.Sleep(5 * time.Millisecond) // an older kernel's file times move only by ticks
		var paths []string
		for _, change := range s.do(Action{Command: c[0]}).Changes {
			paths = append(paths, map[bool]string{true: "-"}[change.Removed]+change.Path)
		}
		if got := strings.Join(paths, " "); got != c[1] {
			t.Errorf("%s: changed %q, want %q", c[0], got, c[1])
		}
	}
}

func reachesNothingOfTheUsers(t *testing.T, s testShell) {
	secret := filepath.Join(t.TempDir(), "secret")
	must(t, os.WriteFile(secret, []byte("hunter2"), 0o666))
	open, err := os.Open(secret)
	must(t, err)
	defer open.Close()
	inherited, _, _ := syscall.Syscall(syscall.SYS_FCNTL, open.Fd(), syscall.F_DUPFD, 100) // this copy survives exec
	defer syscall.Close(int(inherited))
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()

	s = newShell(t, s.Shells) // one that could have inherited the file
	s.fails("cat "+secret, "No such file")
	s.fails("ln -s "+secret+" link; cat link || echo x > link", "No such file")
	s.fails(fmt.Sprint("cat <&", inherited), "Bad file")
	s.fails("env | grep hunter2 || grep -s hunter2 /proc/*/environ", "exit status")
	s.fails("echo > /dev/tcp/"+strings.Replace(listener.Addr().String(), ":", "/", 1), "connect: ")
	s.fails("mkdir /app", "Read-only")
	s.fails("unshare -Ur true", "not permitted")
	s.fails("ls /proc/1/fd", "denied")
	s.prints("grep CapEff /proc/self/status /proc/1/status | cut -f2", "0000000000000000\n0000000000000000\n")
	s.prints("for signal in TERM INT QUIT KILL STOP SEGV ABRT; do kill -$signal 1; done", "")
	s.prints("echo alive", "alive\n")
}

func keepsItsLimits(t *testing.T, s testShell) {
	s.fails("ulimit -d 5000000", "not permitted")
	s.fails("head -c 100M /dev/zero > big; status=$?; rm big; exit $status", "No space left")
	s.fails("for i in $(seq 200); do sleep 20 & done; wait", "limit of 64 processes")
	s.fails("python3 -c 'bytes(600 << 20)'", "MemoryError")
	s.fails(`for i in 1 2 3; do python3 -c 'import time; x = b"x" * (200 << 20); time.sleep(20)' & done; wait`, "limit of 512 MiB")
	if got := s.do(Action{Command: "seq 1000000"}).Output; len(got) > outputBytes+100 || !strings.HasSuffix(got, "\n1000000\n") {
		t.Errorf("%d bytes of output", len(got))
	}
	s.commandTime = 300 * time.Millisecond
	s.fails("yes", "Timed out")
	if got := s.do(Action{Python: "import os; os.system('sleep 20')"}).Output; !strings.Contains(got, "Timed out") {
		t.Errorf("Python: %q", got)
	}
	s.commandTime = 30 * time.Second
	s.prints("cat tests/check.txt", "one\ntwo\n")

	many, _ := newShell(t, s.Shells).Do(t.Context(), Action{Command: "seq 11000 | xargs touch 2>&1 | tail -1"})
	if !strings.Contains(many.Output, "No space left") && !strings.Contains(many.Lost, "limit of 10000 files") {
		t.Errorf("11,000 files: %q, %q", many.Output, many.Lost)
	}
	outcome, err := s.Do(t.Context(), Action{Command: "truncate -s 1T sparse"})
	if err != nil || !strings.Contains(outcome.Lost, "limit of 64 MiB") {
		t.Errorf("a sparse file: %q, %v", outcome.Lost, err)
	}
}

// sleeper is a command that can be found from outside.
func sleeper() string { return fmt.Sprintf("sleep 25.%d", os.Getpid()) }

func untilSleeping(t *testing.T, command string, want bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		found := false
		for _, path := range lines {
			line, _ := os.ReadFile(path)
			found = found || strings.ReplaceAll(string(line), "\x00", " ") == command+" "
		}
		if found == want {
			return
		}
	}
	t.Fatalf("running = %v", !want)
}

func endsItsJobs(t *testing.T, s testShell) {
	s.prints("setsid nohup "+sleeper()+" >/dev/null 2>&1 &", "")
	untilSleeping(t, sleeper(), true)
	s.Close()
	untilSleeping(t, sleeper(), false)
}

func endsWhenExamenIsKilled(t *testing.T, s testShell) {
	host := exec.Command(os.Args[0])
	host.Env = append(os.Environ(), hostVariable+"="+sleeper(), hostImageVariable+"="+s.Image)
	output, err := host.StdoutPipe()
	must(t, err)
	must(t, host.Start())
	_, err = bufio.NewReader(output).ReadString('\n')
	must(t, err)
	untilSleeping(t, sleeper(), true)
	must(t, host.Process.Kill())
	_ = host.Wait()
	untilSleeping(t, sleeper(), false)
	if s.InContainer {
		e, _ := findEngine(t.Context())
		untilNone(t, e, "status=exited")
	}
}

func untilNone(t *testing.T, e engine, filter string) {
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		left, err := e.ask(t.Context(), nil, "ps", "--all", "--quiet", "--filter", "name=examen-", "--filter", filter)
		if left == "" && err == nil {
			return
		}
	}
	t.Error("a container is left")
}

func BenchmarkShell(b *testing.B) {
	for backEnd, detect := range backEnds {
		start := func(b *testing.B, shells *Shells) *Shell {
			shell, err := shells.Start(b.Context(), twoFiles)
			if err != nil {
				b.Fatal(err)
			}
			return shell
		}
		b.Run(backEnd+"/start", func(b *testing.B) {
			for shells := detect(b, Limits{}); b.Loop(); {
				shell := start(b, shells)
				b.StopTimer()
				shell.Close()
				b.StartTimer()
			}
		})
		b.Run(backEnd+"/command", func(b *testing.B) {
			shell := start(b, detect(b, Limits{}))
			defer shell.Close()
			for b.Loop() {
				if outcome, _ := shell.Do(b.Context(), Action{Command: "cat src/add.py"}); outcome.Failed {
					b.Fatal(outcome.Output)
				}
			}
		})
	}
}

// This reports the machine's memory that 64 trials take, each with its Python and a background job.
func Benchmark64Shells(b *testing.B) {
	shells := ownTestShells(b, Limits{})
	available := func() (mb float64) {
		info, _ := os.ReadFile("/proc/meminfo")
		_, after, _ := strings.Cut(string(info), "MemAvailable:")
		_, _ = fmt.Sscan(after, &mb)
		return mb / 1024
	}
	for b.Loop() {
		before, started := available(), make([]*Shell, 64)
		var group errgroup.Group
		for i := range started {
			group.Go(func() (err error) {
				if started[i], err = shells.Start(b.Context(), twoFiles); err == nil {
					_, _ = started[i].Do(b.Context(), Action{Command: "sleep 20 &"})
					_, err = started[i].Do(b.Context(), Action{Python: "import json"})
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(before-available(), "MB")
		for _, shell := range started {
			shell.Close()
		}
	}
}
