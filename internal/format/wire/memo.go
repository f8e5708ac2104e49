package wire

import "encoding/binary"

// A Memo remembers what encoded values decode to, by their bytes. Most
// values recur, like the names of phases, and then cost no allocation.
type Memo[V any] struct {
	decode func(p int) V
	long   map[string]V
	short  []memoSlot[V] // by the top bits of a key's hash
	shift  uint
}

type memoSlot[V any] struct {
	key   memoKey
	value V
}

const (
	longestShort    = 31
	longestKept     = 512
	mostLongEntries = 4096

	firstSlotBits = 5
	slotsPerValue = 16 // so that few values share one
	mostSlots     = 1 << 13
)

// A memoKey is the bytes of a short value, padded with zeros, and their number.
type memoKey struct{ a, b, c, d uint64 }

func isShort(b []byte, p, n int) bool { return uint(n) <= longestShort && p+longestShort < len(b) }

func keyOf(b []byte, p, n int) memoKey {
	raw, mask, le := (*[longestShort + 1]byte)(b[p:p+longestShort+1]), &shortMasks[n], binary.LittleEndian
	return memoKey{le.Uint64(raw[:]) & mask[0], le.Uint64(raw[8:]) & mask[1], le.Uint64(raw[16:]) & mask[2], le.Uint64(raw[24:])&mask[3] | uint64(n)<<56}
}

func (k memoKey) hash() uint64 { return (k.a + 3*k.b + 5*k.c) * 0x9e3779b97f4a7c15 }

// equals is == without a call.
func (k *memoKey) equals(l memoKey) bool { return k.a == l.a && k.b == l.b && k.c == l.c && k.d == l.d }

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
	return &Memo[V]{decode: decode, long: make(map[string]V), short: make([]memoSlot[V], 1<<firstSlotBits), shift: 64 - firstSlotBits}
}

// Get returns the value that is encoded in the n bytes at b[p:]. A short one is found without a loop or a call.
func (m *Memo[V]) Get(b []byte, p, n int) V {
	if !isShort(b, p, n) {
		return m.getLong(b, p, n)
	}
	key := keyOf(b, p, n)
	e := &m.short[key.hash()>>m.shift]
	if !e.key.equals(key) {
		value := m.getLong(b, p, n) // the map keeps two values that share a slot from being decoded over and over
		if len(m.long) > len(m.short)/slotsPerValue && len(m.short) < mostSlots {
			m.short, m.shift = make([]memoSlot[V], 4*len(m.short)), m.shift-2
		}
		m.short[key.hash()>>m.shift] = memoSlot[V]{key, value}
		return value
	}
	return e.value
}

// GetAll is [Memo.Get] for the values at b[starts[i]:ends[i]]. It is quicker, since its inner loop makes no call.
func (m *Memo[V]) GetAll(b []byte, starts, ends []int, values []V) {
	ends, values = ends[:len(starts)], values[:len(starts)]
	for i := 0; i < len(starts); i++ {
		for short, shift := m.short, m.shift%64; i < len(starts); i++ {
			p, n := starts[i], ends[i]-starts[i]
			if !isShort(b, p, n) {
				break
			}
			key := keyOf(b, p, n)
			e := &short[key.hash()>>shift]
			if !e.key.equals(key) {
				break
			}
			values[i] = e.value
		}
		if i < len(starts) {
			values[i] = m.Get(b, starts[i], ends[i]-starts[i])
		}
	}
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

// SkipShortStrings stores in ends the position after the string at each start. It stops, and reports false, at one that is not short UTF-8.
func SkipShortStrings(b []byte, starts, ends []int) bool {
	ends = ends[:len(starts)]
	for i, p := range starts {
		n := ShortStringLen(b, p)
		if n == 0 {
			return false
		}
		ends[i] = p + n
	}
	return true
}
