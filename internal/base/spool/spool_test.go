package spool

import (
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestCopyLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	f, size, err := Copy(strings.NewReader("content"))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(io.NewSectionReader(f, 0, size)); string(got) != "content" {
		t.Errorf("got %q, %v", got, err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 && runtime.GOOS != "windows" {
		t.Errorf("a process that is killed now leaves %v", left)
	}
	err = f.Close()
	if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("closing gives %v, and leaves %v", err, left)
	}
}
