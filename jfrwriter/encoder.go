package jfrwriter

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// An op encodes one field.
type op struct {
	code   opcode
	offset uintptr
	field  *wire.Field // as it is recorded; set by a binder
	layout *layout     // of a struct
	elem   *op         // of an array
	stride uintptr     // of an array
	length int         // of opArray
}

type opcode uint8

const (
	opByte opcode = iota // also a boolean
	opShort
	opInt
	opLong
	opNativeInt
	opNativeUint
	opFloat
	opDouble
	opString
	opPooledString
	opTime
	opDuration
	opStruct
	opPointer
	opSlice
	opArray
	opThread
	opEventThread // a thread that defaults to the committing one
	opOwnThread   // the committing thread, without a Go field
	opClass
	opStackTrace
)

// A binder copies ops, and ties each to its field in the types of one epoch.
type binder map[*layout]*layout

func (b binder) bind(ops []op, fields []wire.Field) []op {
	bound := make([]op, len(ops))
	for i, o := range ops {
		bound[i] = b.bindOne(o, &fields[i])
	}
	return bound
}

func (b binder) bindOne(o op, f *wire.Field) op {
	o.field = f
	if o.elem != nil {
		o.elem = new(b.bindOne(*o.elem, f.Inner))
	}
	if l := o.layout; l != nil {
		if b[l] == nil {
			b[l] = new(layout) // first, since the struct may refer to itself
			b[l].ops = b.bind(l.ops, f.Type.Fields)
		}
		o.layout = b[l]
	}
	return o
}

// An encoder turns Go values into event records and the constants they refer to.
type encoder struct {
	buf              []byte
	refs             []*constant // the constants whose keys are in buf
	newConstantBytes int
	unfoldedBytes    int // the extents of refs
	table            *constantTable
	borrowed         sources // of the reader's values that were given as fields
	allowNonPortable bool

	self     *schema.Thread // the default event thread, or nil
	selfKey  *constant      // self as a value of selfType; it is in refs
	selfType *wire.Type

	// The state of the current event.
	depth       int // of structs within each other
	inline      int // of those within the innermost constant
	pooledBytes int // counting each use, since shared pointers can make a small value expand without end
	err         error
	copied      struct{ start, duration int64 } // its times, as far as copyFields has met them
}

func (e *encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// limitSince fails if more has been encoded since start than one event may take.
func (e *encoder) limitSince(start int) {
	if len(e.buf)-start > maxEventBytes {
		e.fail(errTooLarge)
	}
}

// structEvent appends one record, or nothing if it returns an error.
func (e *encoder) structEvent(p *plan, timed bool, start, duration int64, ev address) error {
	m := e.mark()
	e.pooledBytes = 0
	b := encode.AppendWideVarint(encode.BeginRecord(e.buf, p.ids[0]), uint64(start))
	if timed {
		b = wire.AppendVarint(b, uint64(duration))
	}
	b = e.appendFields(b, p.ops, ev)
	if len(e.refs) > m.refs && e.err == nil {
		e.limitConstants(m)
	}
	if e.err == nil && len(b)-m.bytes <= maxEventBytes {
		e.buf = encode.EndRecord(b, m.bytes)
		return nil
	}
	err := cmp.Or(e.err, errTooLarge)
	e.abandon(m)
	return err
}

// abandon takes back the event that was begun at m.
func (e *encoder) abandon(m mark) {
	e.rewind(m)
	e.err, e.depth, e.inline, e.selfType = nil, 0, 0, nil
	e.shrink()
}

// countAsFull makes the thread hand over after this event.
func (e *encoder) countAsFull() { e.newConstantBytes = max(e.newConstantBytes, maxBufferBytes) }

// shrink gives up the room that a huge event has taken, which need not be paid for forever.
func (e *encoder) shrink() {
	if cap(e.buf) > 4*maxBufferBytes {
		e.buf = append([]byte(nil), e.buf...)
	}
	if cap(e.refs) > maxBufferBytes/2 { // twice as many keys as fit in a buffer
		e.refs = append([]*constant(nil), e.refs...)
	}
}

// appendFields appends to b, which stands in for e.buf so that it can stay in registers.
func (e *encoder) appendFields(b []byte, ops []op, base address) []byte {
	for i := range ops {
		o := &ops[i]
		a := base.add(o.offset)
		switch o.code {
		case opByte:
			b = append(b, load[byte](a))
		case opShort:
			b = wire.AppendVarint(b, uint64(load[uint16](a)))
		case opInt:
			b = wire.AppendVarint(b, uint64(load[uint32](a)))
		case opLong:
			b = wire.AppendVarint(b, load[uint64](a))
		case opNativeInt:
			b = wire.AppendVarint(b, uint64(load[int](a)))
		case opNativeUint:
			b = wire.AppendVarint(b, uint64(load[uint](a)))
		case opFloat:
			b = binary.BigEndian.AppendUint32(b, load[uint32](a))
		case opDouble:
			b = binary.BigEndian.AppendUint64(b, load[uint64](a))
		case opString:
			b = encode.AppendString(b, load[string](a))
		case opEventThread, opOwnThread:
			if e.selfType == o.field.Type && (o.code == opOwnThread || a.follow().isNil()) {
				b = e.selfKey.appendKey(b)
				continue
			}
			fallthrough
		default:
			e.buf = b
			e.compound(o, a)
			b = e.buf
		}
	}
	return b
}

// compound encodes a field that takes more than an append.
func (e *encoder) compound(o *op, a address) {
	switch o.code {
	case opPooledString:
		e.pooledString(o.field.Type, load[string](a))
	case opTime:
		e.instant(o.field, load[time.Time](a))
	case opDuration:
		e.span(o.field, load[time.Duration](a))
	case opStruct:
		e.nested(o.layout.ops, a)
	case opPointer:
		e.pointer(o, a.follow())
	case opSlice:
		first, n := a.elements()
		e.array(o, first, n)
	case opArray:
		e.array(o, a, o.length)
	case opOwnThread:
		e.ownThread(o.field)
	case opEventThread:
		switch target := a.follow(); {
		case target.isNil():
			e.ownThread(o.field)
		case o.layout != nil:
			e.pointer(o, target)
		default:
			e.threadAt(o.field.Type, target)
		}
	case opThread:
		e.threadAt(o.field.Type, a.follow())
	case opClass:
		e.classAt(o.field.Type, a.follow())
	case opStackTrace:
		e.stackTraceAt(o.field.Type, a.follow())
	}
}

// ownThread encodes the committing thread in f, an event's field for a pooled thread.
func (e *encoder) ownThread(f *wire.Field) {
	if e.selfType == f.Type {
		e.buf = e.selfKey.appendKey(e.buf)
		return
	}
	if e.selfType, e.selfKey = f.Type, nil; e.self == nil {
		e.reference(nil)
		return
	}
	m := e.beginConstant(f.Type)
	e.threadFields(f.Type, e.self)
	e.selfKey = e.endConstant(m, nil)
}

func (e *encoder) varint(v uint64) { e.buf = wire.AppendVarint(e.buf, v) }

func (e *encoder) boolean(v bool) {
	var b byte
	if v {
		b = 1
	}
	e.buf = append(e.buf, b)
}

func timeRangeError(t time.Time) error {
	return fmt.Errorf("the time %s is outside the years 1678 to 2262", t.Format(time.RFC3339))
}

func (e *encoder) pooledString(t *wire.Type, s string) {
	m := e.beginConstant(t)
	e.buf = encode.AppendString(e.buf, s)
	e.endConstant(m, nil)
}

func (e *encoder) nested(ops []op, a address) {
	if e.depth == maxDepth {
		e.fail(errTooDeep)
	}
	if e.err == nil {
		e.depth++
		e.buf = e.appendFields(e.buf, ops, a)
		e.depth--
	}
}

func (e *encoder) pointer(o *op, target address) {
	if target.isNil() {
		e.reference(nil)
		return
	}
	m := e.beginConstant(o.field.Type)
	e.nested(o.layout.ops, target)
	e.endConstant(m, nil)
}

func (e *encoder) array(o *op, first address, n int) {
	start := len(e.buf)
	e.varint(uint64(n))
	elem := [...]op{*o.elem}
	for i := 0; i < n && e.err == nil; i++ {
		e.buf = e.appendFields(e.buf, elem[:], first.add(uintptr(i)*o.stride))
		e.limitSince(start)
	}
}
