package export

import (
	"slices"
	"testing"
)

func TestLargeTraceIsWarnedOfOnce(t *testing.T) {
	const limit, chunks, chunkBytes = 1000, 10, 50
	for _, tc := range []struct {
		name            string
		input           int64
		writtenPerChunk int
		want            []int64 // the bytes written by then, and the size to expect
	}{
		{"small", chunks * chunkBytes, 100, nil},
		{"projected", chunks * chunkBytes, 200, []int64{200, 2000}},
		{"from a pipe", -1, 200, []int64{1000, 1200}},
	} {
		var got []int64
		var written int64
		w := sizeWatch{limit: limit, input: tc.input, warn: func(size int64) { got = append(got, written, size) }}
		for range chunks {
			w.beginChunk(chunkBytes)
			w.write(tc.writtenPerChunk)
			written += int64(tc.writtenPerChunk)
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %v, want %v", tc.name, got, tc.want)
		}
	}
}
