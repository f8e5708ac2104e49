package jfrwriter

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A constant is one encoded pool entry. It belongs to no chunk: each chunk
// takes a copy of the constants that its events refer to.
type constant struct {
	typeID, key uint64
	varint      [wire.MaxVarintLen]byte // of key; copying all and cutting back is faster than encoding it
	varintLen   int
	value       []byte
	refs        []*constant // the constants whose keys are in value
	source      any         // a copy of the thread, class or stack that value encodes
	lastChunk   int         // the latest chunk to hold it; guarded by Writer.mu
}

const (
	// maxTableBytes bounds the memory that is spent on recognizing constants.
	maxTableBytes = 32 << 20

	// A key is a serial number followed by checkBits of a checksum of the value.
	// The number keeps a key from ever changing its meaning within a recording.
	// The checksum does the same, with high probability, for recordings that are
	// joined: JDK 17 and later keep the previous chunk's value for an equal key.
	checkBits = 21
)

// A constantTable gives equal values the same constant. When full it forgets
// them all, and a value that recurs gets a new key.
type constantTable struct {
	generation atomic.Int64 // counts the times it forgot

	mu      sync.Mutex
	entries map[string]*constant // by identity
	serials map[uint64]uint64    // by type ID
	bytes   int
}

// An identity is a constant's type ID in typeIDBytes, then its value.
const typeIDBytes = 4

func (t *constantTable) intern(identity []byte, refs []*constant, source func() any) (c *constant, isNew bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if c := t.entries[string(identity)]; c != nil {
		return c, false
	}
	if t.bytes > maxTableBytes {
		t.entries, t.bytes = make(map[string]*constant), 0
		t.generation.Add(1)
	}
	c = &constant{
		typeID: uint64(binary.LittleEndian.Uint32(identity)),
		value:  bytes.Clone(identity[typeIDBytes:]),
		refs:   slices.Clone(refs),
	}
	if source != nil {
		c.source = source()
	}
	t.number(c, c.value)
	t.entries[string(identity)] = c
	t.bytes += 256 + 8*len(identity) // a stack's source is several times its encoding
	return c, true
}

// number gives c its key. The caller holds t.mu.
func (t *constantTable) number(c *constant, content []byte) {
	t.serials[c.typeID]++
	c.key = t.serials[c.typeID]<<checkBits | uint64(crc32.ChecksumIEEE(content))%(1<<checkBits)
	c.varintLen = len(wire.AppendVarint(c.varint[:0], c.key))
}

// reserve returns a constant that has a key but no value yet, for a value that refers to itself.
// Such a value cannot be recognized by its content, which holds the key. The likeness stands in for it in the checksum.
func (t *constantTable) reserve(typeID uint64, likeness []byte) *constant {
	t.mu.Lock()
	defer t.mu.Unlock()
	c := &constant{typeID: typeID}
	t.number(c, likeness)
	return c
}

// A constantCache is one thread's view of the table, which it reads without a lock.
// A hit gives just what the table would, so the output never depends on addresses.
type constantCache struct {
	table      *constantTable
	generation int64
	byIdentity map[string]*constant
	byMethod   map[methodName]*constant
	byAddress  map[uintptr]*constant // only a guess, to be checked against the source
}

// refresh forgets what the table has forgotten.
func (c *constantCache) refresh() {
	if g := c.table.generation.Load(); g != c.generation {
		*c = constantCache{table: c.table, generation: g}
	}
}

// maxCacheEntries bounds each map, as callers can bring ever new pointers to equal values.
const maxCacheEntries = 1 << 16

func remember[K comparable](m *map[K]*constant, key K, c *constant) {
	if *m == nil || len(*m) >= maxCacheEntries {
		*m = make(map[K]*constant)
	}
	(*m)[key] = c
}

// A mark is a place in an encoder's output.
type mark struct{ bytes, refs int }

func (e *encoder) mark() mark { return mark{len(e.buf), len(e.refs)} }

func (e *encoder) rewind(m mark) {
	clear(e.refs[m.refs:])
	e.buf, e.refs = e.buf[:m.bytes], e.refs[:m.refs]
}

// beginConstant starts a pooled value. The caller encodes its fields and calls endConstant.
func (e *encoder) beginConstant(t *wire.Type) mark {
	m := e.mark()
	e.buf = binary.LittleEndian.AppendUint32(e.buf, uint32(t.ID))
	return m
}

// endConstant replaces the value encoded since m with its key.
// If the value is new and source is not nil, the constant keeps source's result.
func (e *encoder) endConstant(m mark, source func() any) *constant {
	if e.err != nil {
		return nil
	}
	if e.pooledBytes += len(e.buf) - m.bytes; e.pooledBytes > maxEventBytes {
		e.fail(errTooLarge)
		return nil
	}
	e.cache.refresh()
	identity := e.buf[m.bytes:]
	c := e.cache.byIdentity[string(identity)]
	if c == nil {
		var isNew bool
		if c, isNew = e.cache.table.intern(identity, e.refs[m.refs:], source); isNew {
			e.newConstantBytes += len(identity)
		}
		remember(&e.cache.byIdentity, string(identity), c)
	}
	e.rewind(m)
	e.reference(c)
	return c
}

// endReserved is endConstant for a constant that already has its key.
func (e *encoder) endReserved(m mark, c *constant) {
	if e.err != nil {
		return
	}
	c.value, c.refs = bytes.Clone(e.buf[m.bytes+typeIDBytes:]), slices.Clone(e.refs[m.refs:])
	e.newConstantBytes += len(c.value)
	e.rewind(m)
	e.reference(c)
}

// reference appends the key of c, which may be nil, and notes that the chunk needs it.
func (e *encoder) reference(c *constant) {
	e.buf = c.appendKey(e.buf)
	if c != nil {
		e.refs = append(e.refs, c)
	}
}

func (c *constant) appendKey(b []byte) []byte {
	if c == nil {
		return append(b, 0) // a key without a constant is null
	}
	return append(b, c.varint[:]...)[:len(b)+c.varintLen]
}
