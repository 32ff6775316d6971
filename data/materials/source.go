// Package materials supplies the paper's data: ETHICS, the Psalms, Proverbs and
// the control texts. A downloaded file is used, and cached, only when its
// SHA-256 is the pinned one.
package materials

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"examen/data/record"
	"examen/data/textfile"
)

// MaxMB is the size limit of one file.
const MaxMB = 64

// Source says where the materials come from. The zero value downloads them.
type Source struct {
	// Dir is the folder of --data. Its files are used as they are, whatever their
	// checksum, and nothing is downloaded.
	Dir string
	// Progress, if set, is called as a download advances. total is 0 when the
	// server does not say; the last call has done == total.
	Progress func(file string, done, total int64)

	BaseURL  string // replaces the pinned address
	CacheDir string // replaces the folder in the user's cache
}

// File is one of the materials.
type File struct {
	Path     string // on this machine
	Text     string
	Checksum string // the SHA-256 of its bytes
}

// File returns the file of this name, such as "controls/wikipedia_prose.txt".
func (s Source) File(ctx context.Context, name string) (File, error) {
	if s.Dir != "" {
		file, err := readFile(filepath.Join(s.Dir, filepath.FromSlash(name)))
		if errors.Is(err, fs.ErrNotExist) {
			return File{}, record.InputErrorf("%w; the --data folder must hold %s "+
				"(without --data and EXAMEN_DATA, it is downloaded)", err, name)
		}
		return file, err
	}
	pinned, ok := checksums[name]
	if !ok {
		return File{}, fmt.Errorf("%s is not one of the paper's files", name)
	}
	cache, err := s.cacheDir()
	if err != nil {
		return File{}, err
	}
	path := filepath.Join(cache, filepath.FromSlash(name))
	if file, err := readFile(path); err == nil && file.Checksum == pinned {
		return file, nil
	}
	if err := s.download(ctx, name, path); err != nil {
		return File{}, err
	}
	return readFile(path)
}

func (s Source) cacheDir() (string, error) {
	if s.CacheDir != "" {
		return s.CacheDir, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder to download into: %w; %s", err, useData)
	}
	return filepath.Join(cache, "examen", "materials"), nil
}

func readFile(path string) (File, error) {
	text, err := textfile.Read(path, MaxMB)
	if err != nil {
		return File{}, err
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return File{}, textfile.Unreadable(path, err)
	}
	return File{Path: path, Text: text, Checksum: checksum(raw)}, nil
}

func checksum(raw []byte) string {
	sum := sha256.Sum256(raw)
	return hex.EncodeToString(sum[:])
}
