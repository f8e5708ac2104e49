package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestNameTakenMeanwhileIsNotReplaced(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "out.jfr")
	err := WriteNew(name, func(w io.Writer) error {
		return errors.Join(os.WriteFile(name, []byte("theirs"), 0o666), writing("ours", nil)(w))
	})
	text, _ := os.ReadFile(name)
	if left, _ := os.ReadDir(dir); !errors.Is(err, ErrExists) || string(text) != "theirs" || len(left) != 1 {
		t.Errorf("got %v, with %q in the file and %v in the directory", err, text, left)
	}
}

func TestFailedNewFileLeavesNothing(t *testing.T) {
	dir, errMidway := t.TempDir(), errors.New("midway")
	err := WriteNew(filepath.Join(dir, "out.jfr.gz"), writing("half", errMidway))
	if left, _ := os.ReadDir(dir); !errors.Is(err, errMidway) || len(left) != 0 {
		t.Errorf("got %v, with %v in the directory", err, left)
	}
}
