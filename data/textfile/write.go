package textfile

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Write fills a file, and replaces an old one only once the new one is whole.
func Write(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".partial")
	mode := os.FileMode(0o666)
	if old, err := os.Stat(path); err == nil {
		if mode = old.Mode().Perm(); !old.Mode().IsRegular() {
			draft = path // a device or a pipe cannot be replaced
		}
	}
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return Unreadable(path, err)
	}
	out := bufio.NewWriterSize(file, 64<<10)
	if err = fill(out); err == nil {
		err = out.Flush()
	}
	if err = errors.Join(err, file.Close()); draft == path {
		return err
	} else if err != nil {
		_ = os.Remove(draft)
		return err
	}
	return os.Rename(draft, path)
}
