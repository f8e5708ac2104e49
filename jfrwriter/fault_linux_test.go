package jfrwriter_test

import (
	"errors"
	"os"
	"syscall"
	"testing"
)

func TestFullDiskLeavesWholeChunks(t *testing.T) {
	if file := os.Getenv(childFileVariable); file != "" {
		var limit syscall.Rlimit
		must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 150_000, Max: limit.Max}))
		err := writeUntilFailure(t, file)
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
		if !errors.Is(err, syscall.EFBIG) {
			t.Fatalf("got %v, want EFBIG", err)
		}
		return
	}
	cmd, file := child(t)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if n := countTicks(t, file, nil); n < 2500 {
		t.Errorf("only %d events are left", n)
	}
}
