package wire

import (
	"testing"

	"pgregory.net/rapid"
)

// plainVarint is the definition, a byte at a time.
func plainVarint(b []byte, p int) (v uint64, next int) {
	for i := 0; p+i < len(b); i++ {
		c := uint64(b[p+i])
		if i == 8 {
			return v | c<<56, p + 9
		}
		if v |= c & 0x7f << (7 * i); c < 0x80 {
			return v, p + i + 1
		}
	}
	return 0, Overrun
}

func TestVarintRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Uint64().Draw(t, "v")
		b := AppendVarint(nil, want)
		for _, padding := range []int{0, 16} {
			got, n := Varint(append(b, make([]byte, padding)...), 0)
			if got != want || n != len(b) || n != VarintLen(want) {
				t.Fatalf("% x decodes as %d in %d bytes", b, got, n)
			}
		}
	})
}

// The word and block tricks must agree with the definition on any bytes.
func FuzzVarints(f *testing.F) {
	long := []byte("\xff\xff\xff\xff\xff\xff\xff\xff\xff")
	for gap := range 40 {
		b := make([]byte, gap, 200)
		for range 6 {
			b = append(append(b, long...), 0x81, 0x01, 0x05)
		}
		f.Add(b)
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		const width, count = 3, 40
		ends := (&Field{Inner: &Field{Type: &Type{Kind: Struct, varints: width}}}).AppendEnds(nil, b, 0, min(count, len(b)/width/MaxVarintLen))
		p := 0
		for n := 1; p != Overrun && n < 300; n++ {
			got, gotNext := Varint(b, p)
			column, values := []int{0, p}, make([]uint64, 2)
			ReadVarints(b, column, values)
			small, smallNext := smallVarint(b, p)
			var want uint64
			if want, p = plainVarint(b, p); got != want || gotNext != p || small != want || smallNext != p ||
				values[1] != want || column[1] != p {
				t.Fatalf("varint %d is %d up to %d, want %d up to %d", n, got, gotNext, want, p)
			}
			if n%width == 0 && n/width <= len(ends) && ends[n/width-1] != p {
				t.Fatalf("element %d ends at %d, want %d", n/width, ends[n/width-1], p)
			}
			if sought := (&Field{varintsBefore: n}).Seek(b, 0); sought != p {
				t.Fatalf("the field after %d varints is at %d, want %d", n, sought, p)
			}
			if skipped := SkipVarints(b, 0, n); skipped != p {
				t.Fatalf("%d varints end at %d, want %d", n, skipped, p)
			}
		}
	})
}
