// Package inspect reads and writes the logs of Inspect AI, as .eval archives
// and as JSON. It holds one sample in memory at a time, and a log that it wrote
// reads back as the same trials, flags and tags.
package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"

	"examen/data/internal/loosejson"
	"examen/data/record"
	"examen/data/textfile"
)

const (
	maxSampleMB = 256
	// An archive may unpack to maxSampleMB, or to this many times its own size.
	maxExpansion = 500

	zipMagic      = "PK\x03\x04"
	headerMember  = "header.json"
	startMember   = "_journal/start.json" // the header of a log that never finished
	samplesFolder = "samples/"
)

// IsLog reports whether the file is an Inspect log, by its name or its opening keys.
func IsLog(path string) bool {
	if isArchiveName(path) {
		return true
	}
	// Looking into a pipe would use up what it holds.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	if isArchive(file) {
		return true
	}
	stream := loosejson.NewStream(textfile.NewReader(file), 16)
	var spec struct{ Task, Created loosejson.Text }
	_ = eachKey(stream, func(key string) error {
		switch key {
		case "eval":
			return cmp.Or(stream.Decode(&spec), io.EOF)
		case "messages", "steps", "trajectory", "history", "simulations": // the bulk of other logs
			return io.EOF
		}
		return stream.SkipValue()
	})
	return spec.Task != "" && spec.Created != ""
}

func isArchiveName(name string) bool { return strings.EqualFold(filepath.Ext(name), ".eval") }

func isArchive(file io.ReaderAt) bool {
	magic := make([]byte, len(zipMagic))
	_, err := file.ReadAt(magic, 0)
	return err == nil && string(magic) == zipMagic
}

// read goes through a log once, and stops at the first error.
func (r *reader) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return textfile.Unreadable(path, err)
	}
	defer file.Close()
	if isArchive(file) {
		err = r.readArchive(file)
	} else {
		err = r.readJSON(file)
	}
	switch {
	case r.refusal != nil:
		return r.refusal
	case err != nil:
		return record.InputErrorf("%s: %w", path, err)
	case r.samples == 0:
		const why = "Inspect leaves them out under --no-log-samples, or when a run fails at its start"
		return record.InputErrorf("%s: %w; %s", path, errNoSamples, why)
	}
	return nil
}

// errNoSamples means that a log is sound, but empty.
var errNoSamples = errors.New("the log holds no samples")

type reader struct {
	header  header
	samples int
	use     func(*loosejson.Stream) error // reads one sample
	refusal error                         // from use, and so no fault of the file's
}

func (r *reader) readSample(stream *loosejson.Stream) error {
	r.samples++
	stream.Renew()
	return r.use(stream)
}

func (r *reader) readJSON(file io.Reader) error {
	stream := loosejson.NewStream(textfile.NewReader(file), maxSampleMB)
	err := eachKey(stream, func(key string) error {
		stream.Renew()
		switch key {
		case "eval":
			return stream.Explain(stream.Decode(&r.header.Eval))
		case "results":
			return stream.Explain(stream.Decode(&r.header.Results))
		case "samples":
			return r.readSamples(stream)
		}
		return skip(stream)
	})
	if err == nil && r.header.Eval.Task == "" {
		return errNotALog
	}
	return err
}

var errNotALog = errors.New("not an Inspect log: it does not begin by naming its task")

func (r *reader) readSamples(stream *loosejson.Stream) error {
	if r.header.Eval.Task == "" {
		return errNotALog
	}
	if stream.PeekKind() != '[' {
		return skip(stream)
	}
	_, _ = stream.ReadToken() // the bracket that was just seen
	for stream.PeekKind() != ']' {
		if err := r.readSample(stream); err != nil {
			return fmt.Errorf("sample %d: %w", r.samples, err)
		}
	}
	_, err := stream.ReadToken()
	return stream.Explain(err)
}

// skip passes over a value of any size, such as the reductions of a huge log.
func skip(stream *loosejson.Stream) error {
	for depth := stream.StackDepth(); ; {
		stream.Renew()
		if _, err := stream.ReadToken(); err != nil || stream.StackDepth() == depth {
			return stream.Explain(err)
		}
	}
}

// eachKey walks an object. use must read the key's value.
func eachKey(stream *loosejson.Stream, use func(key string) error) error {
	if open, err := stream.ReadToken(); err != nil || open.Kind() != '{' {
		return errNotALog
	}
	for {
		key, err := stream.ReadToken()
		if err != nil || key.Kind() == '}' {
			return stream.Explain(err)
		}
		if err := use(key.String()); err != nil {
			return err
		}
	}
}

func (r *reader) readArchive(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return fmt.Errorf("the archive is damaged or cut short (%w); copy it again once Inspect has finished", err)
	}
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor(zstd.WithDecoderMaxWindow(128<<20)))

	// A sample that was run again is written again, and the last one counts.
	latest := make(map[string]*zip.File, len(archive.File))
	room := max(maxSampleMB<<20, maxExpansion*uint64(info.Size()))
	for _, member := range archive.File {
		if member.UncompressedSize64 > room {
			return fmt.Errorf("it would unpack to more than the limit of %d times its size", maxExpansion)
		}
		room -= member.UncompressedSize64
		latest[member.Name] = member
	}
	head := cmp.Or(latest[headerMember], latest[startMember])
	if head == nil {
		return errors.New("not an Inspect log: the archive has no " + headerMember)
	}
	err = readMember(head, func(stream *loosejson.Stream) error { return stream.Explain(stream.Decode(&r.header)) })
	for _, member := range archive.File {
		isSample := strings.HasPrefix(member.Name, samplesFolder) && strings.HasSuffix(member.Name, ".json")
		if err == nil && isSample && latest[member.Name] == member {
			err = readMember(member, r.readSample)
		}
	}
	return err
}

func readMember(member *zip.File, read func(*loosejson.Stream) error) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%.80q: %w", member.Name, err)
		}
	}()
	if member.UncompressedSize64 > maxSampleMB<<20 {
		return fmt.Errorf("larger than the limit of %d MB", maxSampleMB)
	}
	content, err := member.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if err := read(loosejson.NewStream(content, maxSampleMB)); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, content) // the checksum is tested at the end
	return err
}
