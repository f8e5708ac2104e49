package testenv

import (
	"io"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/unpack"
)

// Unpacked returns the raw bytes of a recording that may be compressed.
func Unpacked(t testing.TB, path string) []byte {
	t.Helper()
	input := unpack.Path(path)
	defer input.Close()
	recording, err := input.Next()
	if err != nil {
		t.Fatal(err)
	}
	raw, err := io.ReadAll(recording.Reader)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}
