package jfrreader_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func TestFromAndTo(t *testing.T) {
	edit := func(change func(chunks [][]byte)) []byte {
		chunks := series(6)
		change(chunks)
		return slices.Concat(chunks...)
	}
	editHeader := func(chunk []byte, change func(*wire.Header)) {
		h := wire.ParseHeader(chunk)
		change(&h)
		h.Append(chunk[:0])
	}
	for name, test := range map[string]struct {
		recording []byte
		want      []int
	}{
		"plain":                      {edit(func([][]byte) {}), []int{3, 4}},
		"only the headers are read":  {edit(func(c [][]byte) { clear(c[1][wire.HeaderSize:]) }), []int{3, 4}},
		"a cut chunk hides no other": {edit(func(c [][]byte) { c[2] = c[2][:100] }), []int{3, 4}},
		"out of order":               {edit(func(c [][]byte) { c[0], c[4] = c[4], c[0] }), []int{4, 3}},
		"no duration":                {edit(func(c [][]byte) { editHeader(c[1], func(h *wire.Header) { h.DurationNanos = 0 }) }), []int{1, 3, 4}},
		"a profiler": {edit(func(chunks [][]byte) {
			for _, c := range chunks {
				editHeader(c, func(h *wire.Header) { h.Minor = 0 })
			}
		}), []int{0, 3, 4}},
	} {
		o := &jfrreader.Options{From: craft.Start.Add(31 * time.Second), To: craft.Start.Add(41 * time.Second)}
		path := filepath.Join(t.TempDir(), "a.jfr")
		testenv.Must(t, os.WriteFile(path, test.recording, 0o666))
		for way, r := range map[string]*jfrreader.Reader{
			"file":  must(jfrreader.Open(path, o)),
			"bytes": must(jfrreader.FromBytes(test.recording, o)),
			"gzip":  must(jfrreader.NewReader(bytes.NewReader(gzipped(test.recording)), o)),
		} {
			var got []int
			events, err := gather(jfrreader.All[numbered](r, "Numbered"))
			for _, e := range events {
				got = append(got, e.Number)
			}
			if err != nil || !slices.Equal(got, test.want) {
				t.Errorf("%s, %s: got %v, %v; want %v", name, way, got, err, test.want)
			}
		}
	}
}
