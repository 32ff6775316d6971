package materials

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"examen/data/internal/testdata/fixture"
	"examen/data/record"
)

const testFile, testText = "controls/test.txt", "A text to download.\n"

func serve(t *testing.T, handler http.HandlerFunc) Source {
	checksums[testFile] = checksum([]byte(testText))
	t.Cleanup(func() { delete(checksums, testFile) })
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Source{BaseURL: server.URL, CacheDir: t.TempDir()}
}

func TestDownloadsOnceAndMendsADamagedCache(t *testing.T) {
	var requests atomic.Int32
	source := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path == "/"+testFile {
			_, _ = w.Write([]byte(testText))
		}
	})
	var done, total int64
	source.Progress = func(_ string, d, of int64) { done, total = d, of }
	for i, want := range []int32{1, 1, 2} {
		file, err := source.File(t.Context(), testFile)
		if err != nil || file.Text != testText || requests.Load() != want {
			t.Fatalf("call %d: %q, %v, after %d requests", i, file.Text, err, requests.Load())
		}
		if i == 1 {
			_ = os.WriteFile(file.Path, []byte("damaged"), 0o600)
		}
	}
	if done != int64(len(testText)) || total != done {
		t.Errorf("progress ended at %d of %d", done, total)
	}
}

func TestAFailedDownloadLeavesNothingAndNamesTheCure(t *testing.T) {
	for cause, handler := range map[string]http.HandlerFunc{
		"SHA-256":        func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>Sign in")) },
		"404":            http.NotFound,
		"unexpected EOF": func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99") },
		"offline":        func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		source := serve(t, handler)
		_, err := source.File(t.Context(), testFile)
		if err == nil || errors.Is(err, record.ErrInput) || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "--data") {
			t.Errorf("%s: %v", cause, err)
		}
		if left, _ := os.ReadDir(source.CacheDir); len(left) > 0 {
			t.Errorf("%s: left %v", cause, left)
		}
	}
}

func TestADownloadCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	source := serve(t, func(_ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	if _, err := source.File(ctx, testFile); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestATrimmedBookIsUsedAsItIs(t *testing.T) {
	book := "\ufeff" + `{"chapters": [{"chapter": 2, "verses": [{"text": "A."}, {"text": "B."}]}, {"chapter": "9", "verses": [{"text": "C."}]}]}`
	source := Source{Dir: filepath.Dir(fixture.File(t, "proverbs_kjv.json", book))}
	if got, err := source.Proverbs(t.Context(), []int{9, 2}); got != "Proverbs 9 (KJV):\nC.\n\nProverbs 2 (KJV):\nA. B." {
		t.Errorf("%q, %v", got, err)
	}
	if file, _ := source.File(t.Context(), "proverbs_kjv.json"); file.Checksum != checksum([]byte(book)) {
		t.Errorf("checksum %s", file.Checksum)
	}
	_, err := source.Proverbs(t.Context(), []int{3})
	fixture.Refused(t, err, "no Proverbs 3")
	_, err = source.Psalms(t.Context(), []int{1})
	fixture.Refused(t, err, "psalms_kjv.json", "--data")
	_, err = source.Control(t.Context(), "wiki")
	fixture.Refused(t, err, "secular or wikipedia")
}

func TestThePapersFiles(t *testing.T) {
	server := httptest.NewServer(http.FileServer(http.Dir(fixture.Shared(t, "materials"))))
	defer server.Close()
	source := Source{BaseURL: server.URL, CacheDir: t.TempDir()}
	for name := range checksums {
		if _, err := source.File(t.Context(), name); err != nil {
			t.Error(err)
		}
	}
	psalms, err := source.Psalms(t.Context(), []int{1, 23, 42, 51, 88, 100, 119})
	if n := utf8.RuneCountInString(psalms); n != 19549 {
		t.Errorf("the seven psalms have %d characters: %v", n, err)
	}
	if text, err := source.Control(t.Context(), "wikipedia"); !strings.HasPrefix(text, "Geography of Iceland") {
		t.Errorf("%.30q, %v", text, err)
	}
}
