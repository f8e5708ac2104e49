package intern

import "hash/maphash"

// Strings is a [Table] for very many strings that are given as bytes. Its map holds
// their hashes, so growing it does not read them all again. The zero Strings is empty.
type Strings[S ~string] struct {
	Values  []S // by number
	numbers map[uint64]uint32
}

var seed = maphash.MakeSeed()

// Add returns the number of b, which it copies only if it is new.
func (t *Strings[S]) Add(b []byte) uint32 { return t.add(b, maphash.Bytes(seed, b)) }

func (t *Strings[S]) add(b []byte, hash uint64) uint32 {
	if t.numbers == nil {
		t.numbers = make(map[uint64]uint32)
	}
	for ; ; hash++ {
		n, taken := t.numbers[hash]
		if !taken {
			n = uint32(len(t.Values))
			t.Values, t.numbers[hash] = append(t.Values, S(b)), n
			return n
		}
		if string(t.Values[n]) == string(b) {
			return n
		}
	}
}
