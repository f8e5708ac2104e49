package legacy

import "encoding/binary"

// A cursor reads the big-endian values of one record. Once it has run past the end, it returns zeros.
type cursor struct {
	b      []byte // the chunk, up to the end of the record
	p      int
	failed bool
}

func (c *cursor) left() int { return len(c.b) - c.p }

func (c *cursor) fail() { c.p, c.failed = len(c.b), true }

// finished reports whether the values read have filled the record exactly.
func (c *cursor) finished() bool { return !c.failed && c.left() == 0 }

func (c *cursor) take(n int) []byte {
	if n > c.left() {
		c.fail()
		return nil
	}
	c.p += n
	return c.b[c.p-n : c.p]
}

func (c *cursor) unsigned(width int) uint64 {
	switch b := c.take(width); len(b) {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(binary.BigEndian.Uint16(b))
	case 4:
		return uint64(binary.BigEndian.Uint32(b))
	case 8:
		return binary.BigEndian.Uint64(b)
	}
	return 0
}

func (c *cursor) bool() bool   { return c.unsigned(1) != 0 }
func (c *cursor) int32() int32 { return int32(c.unsigned(4)) }
func (c *cursor) int64() int64 { return int64(c.unsigned(8)) }
func (c *cursor) utf8() []byte { return c.take(int(c.unsigned(2))) }

// count reads the length of a list whose items take at least the given bytes each.
func (c *cursor) count(itemBytes int) int {
	n := c.unsigned(4)
	if n > uint64(c.left()/itemBytes) {
		c.fail()
		return 0
	}
	return int(n)
}

// integer reads a whole number, extended to 64 bits as its sign demands.
func (c *cursor) integer(t dataType) int64 {
	v := c.unsigned(t.width())
	if spare := 64 - 8*t.width(); t.signed() {
		return int64(v<<spare) >> spare
	}
	return int64(v)
}

func (c *cursor) skipStruct(s *structure) {
	for i := 0; i < len(s.fields) && !c.failed; i++ {
		c.skipField(&s.fields[i])
	}
}

func (c *cursor) skipField(f *field) {
	n := 1
	if f.array {
		n = c.count(1)
	}
	for ; n > 0 && !c.failed; n-- {
		switch f.data {
		case utf8Text:
			c.utf8()
		case utf16Text:
			c.take(2 * c.count(2))
		case inlineStruct:
			c.skipStruct(f.inner)
		default:
			c.take(f.data.width())
		}
	}
}

// seek moves from the start of a struct to the named field, and returns that. It returns nil if there is none.
func (c *cursor) seek(s *structure, name string) *field {
	for i := 0; i < len(s.fields) && !c.failed; i++ {
		if f := &s.fields[i]; f.name == name {
			return f
		}
		c.skipField(&s.fields[i])
	}
	return nil
}
