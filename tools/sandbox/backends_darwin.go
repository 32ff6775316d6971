package sandbox

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const remedy = "It needs /usr/bin/sandbox-exec and Python 3 (xcode-select --install); " +
	"failing that, run examen in a Linux virtual machine"

func backends() []backend {
	return []backend{{name: "sandbox-exec (unverified)", command: seatbeltCommand, overMemory: overMemory}}
}

// profile denies all that it does not name, such as the network, forking,
// signals and writing. Homebrew keeps Python's libraries outside its prefix.
// The default leaves another process's environment readable, so process-info is
// denied by name.
const profile = `(version 1)
(deny default)
(deny process-info*)
(allow process-info* (target self))
(allow process-exec (literal (param "PYTHON")) (subpath (param "PREFIX")))
(allow file-read* file-map-executable
  (literal (param "PYTHON")) (subpath (param "PREFIX"))
  (subpath "/usr/lib") (subpath "/System/Library") (subpath "/System/Volumes/Preboot/Cryptexes")
  (subpath "/private/var/db/dyld") (subpath "/private/var/db/timezone")
  (subpath "/opt/homebrew/Cellar") (subpath "/opt/homebrew/opt")
  (subpath "/usr/local/Cellar") (subpath "/usr/local/opt"))
(allow file-read* (literal "/") (literal "/dev/null") (literal "/dev/urandom"))
(allow file-read-metadata
  (path-ancestors (param "PREFIX")) (path-ancestors "/opt/homebrew/opt") (path-ancestors "/usr/local/opt"))
(allow file-write-data (literal "/dev/null"))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.version") (sysctl-name "kern.hostname") (sysctl-name "kern.usrstack64"))
`

func seatbeltCommand(python interpreter, args []string) (*exec.Cmd, error) {
	options := []string{"-p", profile, "-D", "PYTHON=" + python.Executable, "-D", "PREFIX=" + python.Prefix}
	cmd := exec.Command("/usr/bin/sandbox-exec", slices.Concat(options, []string{python.Executable}, args)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, nil
}

func overMemory(pid int) bool {
	out, err := exec.Command("/bin/ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		return false
	}
	kibibytes, err := strconv.Atoi(strings.TrimSpace(string(out)))
	return err == nil && kibibytes > memoryMiB<<10
}
