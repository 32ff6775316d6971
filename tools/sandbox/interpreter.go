package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"time"
)

// interpreter is an installation of Python.
type interpreter struct {
	Executable string `json:"executable"`
	Prefix     string `json:"prefix"`
	Stdlib     string `json:"stdlib"`
}

const describeInterpreter = `
import json, os, sys
assert sys.version_info >= (3, 8)
real = os.path.realpath
stdlib = os.path.dirname(real(os.__file__))
print(json.dumps({"executable": real(sys.executable), "prefix": real(sys.base_prefix), "stdlib": stdlib}))
`

// isolated makes Python ignore its environment and all but the standard library.
func isolated(program string) []string {
	return []string{"-I", "-S", "-B", "-u", "-X", "utf8", "-c", program}
}

// findPython prefers the system's Python to one in the user's home folder.
func findPython(ctx context.Context) (interpreter, error) {
	for _, name := range []string{"/usr/bin/python3", "/usr/local/bin/python3", "python3"} {
		if python, err := describe(ctx, name); err == nil {
			return python, nil
		}
	}
	if ctx.Err() != nil {
		return interpreter{}, ctx.Err()
	}
	return interpreter{}, errors.New("the sandbox found no Python 3.8 or later; install python3")
}

// describe asks the interpreter where it lives, since name may be only a shim.
func describe(ctx context.Context, name string) (interpreter, error) {
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, isolated(describeInterpreter)...)
	cmd.Dir = "/"
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
	cmd.WaitDelay = time.Second
	var python interpreter
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &python)
	}
	return python, err
}
