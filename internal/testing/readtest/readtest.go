// Package readtest opens recordings for tests. Each reader is closed when its test ends.
package readtest

import (
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

// File returns a reader for the recording at path.
func File(t testing.TB, path string) *jfrreader.Reader {
	t.Helper()
	r, err := jfrreader.Open(path, nil)
	return untilEnd(t, r, err)
}

// Bytes returns a reader for a recording in memory.
func Bytes(t testing.TB, recording []byte) *jfrreader.Reader {
	t.Helper()
	r, err := jfrreader.FromBytes(recording, nil)
	return untilEnd(t, r, err)
}

func untilEnd(t testing.TB, r *jfrreader.Reader, err error) *jfrreader.Reader {
	t.Helper()
	testenv.Must(t, err)
	t.Cleanup(func() { testenv.Must(t, r.Close()) })
	return r
}

// Types returns the types that the first chunk of a recording declares, which may be unfinished.
func Types(t testing.TB, recording []byte) []*schema.Type {
	t.Helper()
	r, err := jfrreader.FromBytes(recording, &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }})
	for c, err := range untilEnd(t, r, err).Chunks() {
		testenv.Must(t, err)
		return c.Types()
	}
	return nil
}
