package jfrwriter

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"hash/maphash"
	"slices"
	"sync"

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

	// Only the encoder that made a cycle knows the constants that lead to it. Their extent is found at first use.
	extent  extent
	cyclic  bool
	entered bool // by unfold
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
	// Short cuts to entries. A hit gives just what that would, so the output never depends on addresses.
	byIdentity recent[constant]
	byAddress  recent[constant] // only a guess, to be checked against the source
	byMethod   recent[namedMethod]

	mu      sync.Mutex
	entries map[string]*constant // by identity
	serials map[uint64]uint64    // by type ID
	bytes   int
}

// An identity is a constant's type ID in typeIDBytes, then its value.
const typeIDBytes = 4

func (t *constantTable) intern(identity []byte, refs []*constant, source func() any) (c *constant, isNew bool) {
	hash, typeID := maphash.Bytes(seed, identity), uint64(binary.LittleEndian.Uint32(identity))
	c = t.byIdentity.find(hash, func(c *constant) bool { return c.typeID == typeID && bytes.Equal(c.value, identity[typeIDBytes:]) })
	if c == nil {
		c, isNew = t.findOrAdd(typeID, identity, refs, source)
		t.byIdentity.add(hash, c)
	}
	return c, isNew
}

func (t *constantTable) findOrAdd(typeID uint64, identity []byte, refs []*constant, source func() any) (c *constant, isNew bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if c := t.entries[string(identity)]; c != nil {
		return c, false
	}
	if t.bytes > maxTableBytes {
		t.entries, t.bytes = make(map[string]*constant), 0
		t.byIdentity.clear()
		t.byAddress.clear()
		t.byMethod.clear()
	}
	c = &constant{typeID: typeID, value: bytes.Clone(identity[typeIDBytes:]), refs: slices.Clone(refs)}
	c.measure()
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
	c := &constant{typeID: typeID, cyclic: true}
	t.number(c, likeness)
	return c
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
	identity := e.buf[m.bytes:]
	c, isNew := e.table.intern(identity, e.refs[m.refs:], source)
	if isNew {
		e.newConstantBytes += len(identity)
	} else if len(e.buf) > 2*maxBufferBytes {
		e.countAsFull() // so that the buffer shrinks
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
