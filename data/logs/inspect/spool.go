package inspect

import (
	"io"
	"math"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// spool keeps a JSON list in a temporary file. It is compressed, since every
// sample repeats the system prompt.
type spool struct {
	file   *os.File
	packer *zstd.Encoder
}

func (s *spool) add(entry any) (err error) {
	if s.file != nil {
		_, err = io.WriteString(s.packer, ",\n")
	} else if s.file, err = os.CreateTemp("", "examen-export-*"); err == nil {
		_ = os.Remove(s.file.Name()) // where an open file can be removed, even a kill leaves nothing
		s.packer, err = zstd.NewWriter(s.file, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	}
	if err != nil {
		return err
	}
	return encode(s.packer, entry)
}

func (s *spool) writeList(w io.Writer) error {
	var entries io.Reader = strings.NewReader("")
	if s.file != nil {
		if err := s.packer.Close(); err != nil {
			return err
		}
		unpacker, err := zstd.NewReader(io.NewSectionReader(s.file, 0, math.MaxInt64))
		if err != nil {
			return err
		}
		defer unpacker.Close()
		entries = unpacker
	}
	_, err := io.Copy(w, io.MultiReader(strings.NewReader("["), entries, strings.NewReader("]")))
	return err
}

func (s *spool) discard() {
	if s.file != nil {
		s.file.Close()
		os.Remove(s.file.Name())
	}
}
