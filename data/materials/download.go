package materials

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"examen/data/textfile"
)

const (
	useData   = "pass --data DIR (or set EXAMEN_DATA) to use a copy of the data folder of the paper's repository"
	stallTime = 30 * time.Second
)

var errStalled = errors.New("the server stopped sending")

func (s Source) download(ctx context.Context, name, path string) error {
	address := strings.TrimSuffix(cmp.Or(s.BaseURL, pinnedURL), "/") + "/" + name
	body, err := s.fetch(ctx, name, address)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("cannot download %s: %w; to work offline, %s", name, err, useData)
	}
	if got := checksum(body); got != checksums[name] {
		return fmt.Errorf("%s has the SHA-256 %s, not %s, so it was not used; try again, or %s",
			address, got, checksums[name], useData)
	}
	if err := writeCached(path, body); err != nil {
		return fmt.Errorf("cannot cache %s: %w; %s", name, err, useData)
	}
	return nil
}

func (s Source) fetch(ctx context.Context, name, address string) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stallTime, func() { cancel(errStalled) })
	defer watchdog.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %d %s", address, response.StatusCode, http.StatusText(response.StatusCode))
	}

	var body bytes.Buffer
	for body.Len() <= MaxMB<<20 {
		_, err := io.CopyN(&body, response.Body, 64<<10)
		done := int64(body.Len())
		if errors.Is(err, io.EOF) {
			s.report(name, done, done)
			return body.Bytes(), nil
		}
		if err != nil {
			return nil, err
		}
		watchdog.Reset(stallTime)
		s.report(name, done, max(response.ContentLength, 0))
	}
	return nil, fmt.Errorf("larger than the limit of %d MB", MaxMB)
}

func (s Source) report(name string, done, total int64) {
	if s.Progress != nil {
		s.Progress(name, done, total)
	}
}

func writeCached(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return textfile.Write(path, func(file io.Writer) error {
		_, err := file.Write(content)
		return err
	})
}
