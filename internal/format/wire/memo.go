package wire

import "encoding/binary"

// A Memo remembers what encoded values decode to, by their bytes. Most
// values recur, like the names of phases, and then cost no allocation.
type Memo[V any] struct {
	decode func(p int) V
	long   map[string]V
	short  [1 << shortBits]struct {
		key   [4]uint64 // the bytes, padded with zeros, and their number
		value V
	}
}

const (
	shortBits       = 9
	longestShort    = 31
	longestKept     = 512
	mostLongEntries = 4096
)

var shortMasks = func() (masks [longestShort + 1][4]uint64) {
	for n := range masks {
		for i := range n {
			masks[n][i/8] |= 0xff << (i % 8 * 8)
		}
	}
	return masks
}()

// NewMemo returns a memo that calls decode, with a position, for a value that it does not hold.
func NewMemo[V any](decode func(p int) V) *Memo[V] {
	return &Memo[V]{decode: decode, long: make(map[string]V)}
}

// Get returns the value that is encoded in the n bytes at b[p:]. A short one is found without a loop or a call.
func (m *Memo[V]) Get(b []byte, p, n int) V {
	if uint(n) > longestShort || p+longestShort >= len(b) {
		return m.getLong(b, p, n)
	}
	raw, mask, le := (*[longestShort + 1]byte)(b[p:p+longestShort+1]), &shortMasks[n], binary.LittleEndian
	k0, k1, k2 := le.Uint64(raw[:])&mask[0], le.Uint64(raw[8:])&mask[1], le.Uint64(raw[16:])&mask[2]
	k3 := le.Uint64(raw[24:])&mask[3] | uint64(n)<<56
	e := &m.short[(k0+3*k1+5*k2)*0x9e3779b97f4a7c15>>(64-shortBits)]
	if e.key[0] != k0 || e.key[1] != k1 || e.key[2] != k2 || e.key[3] != k3 {
		e.value = m.getLong(b, p, n) // the map keeps two values that share a slot from being decoded over and over
		e.key = [4]uint64{k0, k1, k2, k3}
	}
	return e.value
}

func (m *Memo[V]) getLong(b []byte, p, n int) V {
	if n > longestKept {
		return m.decode(p)
	}
	value, ok := m.long[string(b[p:p+n])]
	if !ok {
		if len(m.long) == mostLongEntries {
			clear(m.long)
		}
		value = m.decode(p)
		m.long[string(b[p:p+n])] = value
	}
	return value
}

// ShortStringLen returns the encoded length of the string at b[p:] if it is short UTF-8, as most are, and otherwise 0.
func ShortStringLen(b []byte, p int) int {
	if b[p] == StringUTF8 && b[p+1] < 0x80 {
		return 2 + int(b[p+1])
	}
	return 0
}
