package cli

import (
	"errors"
	"io/fs"
	"syscall"
	"testing"
)

func TestFindingOutlastsAClosedPipe(t *testing.T) {
	closed := &fs.PathError{Op: "write", Path: "|1", Err: syscall.EPIPE}
	for _, test := range []struct {
		found          bool
		writeErr, want error
	}{
		{false, nil, nil},
		{false, closed, closed},
		{true, nil, Finding},
		{true, closed, Finding},
		{true, syscall.ENOSPC, syscall.ENOSPC},
	} {
		if got := Judged(test.found, test.writeErr); !errors.Is(got, test.want) {
			t.Errorf("Judged(%t, %v) = %v, want %v", test.found, test.writeErr, got, test.want)
		}
	}
}
