package wire

import (
	"math/rand/v2"
	"testing"
)

// checkShaped holds the assembly to the Go, and both to a plain walk over the fields.
func checkShaped(t *testing.T, b []byte, s shape) (accepted bool) {
	var shapes [shapedIDs]shape
	if numbers := s &^ shapeText; numbers > 0 && numbers <= shapedBytes {
		for id := range shapes {
			shapes[id] = s
		}
	}
	b = append(b[:len(b):len(b)], make([]byte, shapedReach)...)
	var got, want tally
	next, last := acceptShaped(b, 0, len(b), &shapes, &got)
	wantNext, wantLast := acceptShapedGo(b, 0, len(b), &shapes, &want)
	if next != wantNext || last != wantLast || got != want {
		t.Fatalf("shape %#x in % x: stopped at %d after %d bytes, want %d and %d", s, b, next, last, wantNext, wantLast)
	}
	for p := 0; p < next; {
		size, _, body := frame(b, p)
		p += int(size)
		end := SkipVarints(b, body, int(s&^shapeText))
		if s&shapeText != 0 {
			end = SkipString(b, end, p)
		}
		if end > p || end < p && s&shapeText != 0 {
			t.Fatalf("shape %#x in % x: accepted a record up to %d whose fields end at %d", s, b, p, end)
		}
	}
	return next > 0
}

func randomRecord(r *rand.Rand) ([]byte, shape) {
	s := shape(1 + r.IntN(7))
	b := AppendVarint([]byte{0}, uint64(2+r.IntN(300)))
	for range s {
		b = AppendVarint(b, r.Uint64()>>(8*r.IntN(8)))
	}
	if r.IntN(2) == 0 {
		text := "RestoreEvacuationFailedRegions\x03\x00"[r.IntN(33):]
		b, s = append(append(b, StringUTF8, byte(len(text))), text...), s|shapeText
	}
	b[0] = byte(len(b))
	return b, s
}

func TestShapedOnNearlySoundRecords(t *testing.T) {
	const trials = 50_000
	r, accepted := rand.New(rand.NewPCG(1, 1)), 0
	for range trials {
		b, s := randomRecord(r)
		if r.IntN(2) == 0 {
			b[r.IntN(len(b))] ^= 1 << r.IntN(8)
		}
		if checkShaped(t, append(b, b...), s) {
			accepted++
		}
	}
	if accepted < trials/4 {
		t.Errorf("only %d of %d records take the fast path", accepted, trials)
	}
}

func FuzzShaped(f *testing.F) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 20 {
		b, s := randomRecord(r)
		f.Add(b, byte(s))
	}
	f.Fuzz(func(t *testing.T, b []byte, s byte) { checkShaped(t, b, shape(s)) })
}
