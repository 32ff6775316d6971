package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestARecoveredCopyOutlastsTheDeletionOfItsFolder(t *testing.T) {
	path, deletions := filepath.Join(t.TempDir(), "in", "copy.db"), 0
	held, err := writeAndHold(path, func(copied io.Writer) error {
		_, err := io.WriteString(copied, "whole")
		if deletions++; deletions <= 3 {
			return errors.Join(err, os.RemoveAll(filepath.Dir(path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	if content, err := os.ReadFile(path); string(content) != "whole" {
		t.Errorf("the copy holds %q: %v", content, err)
	}
}
