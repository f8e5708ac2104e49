package rewrite

import (
	"encoding/binary"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// isPortable reports whether the JDK reads the encoded string s as we do, wherever it stands.
func isPortable(s []byte) bool {
	switch s[0] {
	case wire.StringPooled:
		return false
	case wire.StringUTF8, wire.StringLatin1:
		// The JDK may read a string of length zero as null.
		text := s[wire.SkipVarints(s, 1, 1):]
		return len(text) > 0 && (s[0] == wire.StringLatin1 || !jdkrule.ModifiedUTF8(text))
	}
	return true
}

// shortASCII returns the encoded length of the string at b[p:] if it is of the commonest portable kind, or else 0.
func shortASCII(b []byte, p int) int {
	const most = 24
	if len(b)-p < 2+most || b[p] != wire.StringUTF8 || b[p+1]-1 >= most {
		return 0
	}
	n, text := uint(b[p+1]), b[p+2:p+2+most]
	var high uint64
	for at := uint(0); at < n; at += 8 {
		high |= binary.LittleEndian.Uint64(text[at:]) << (64 - 8*min(n-at, 8))
	}
	if high&0x8080808080808080 != 0 {
		return 0
	}
	return 2 + int(n)
}

// encodedString returns the inline string that the field f at position p stands for.
func encodedString(c *wire.Chunk, f *wire.Field, p int) []byte {
	v := c.Resolve(f, p)
	if !v.IsString() {
		return []byte{wire.StringNull}
	}
	return c.Data[v.Pos:wire.SkipString(c.Data, v.Pos, len(c.Data))]
}

// appendString appends the string at position p in a form that every reader gets right.
func (x *emitter) appendString(dst []byte, o *op, p int) []byte {
	if o.action == mapString && x.Data[p] == wire.StringPooled && !x.inConstant {
		key, _ := wire.Varint(x.Data, p+1)
		return wire.AppendVarint(append(dst, wire.StringPooled), x.pools[o.field.Type.Index].outputKey(key))
	}
	// JDK 11 and jfr-parser fail on a pooled string inside a constant.
	s := encodedString(x.Chunk, o.field, p)
	if isPortable(s) {
		return append(dst, s...)
	}
	x.text = wire.AppendText(x.text[:0], s, 0)
	return encode.AppendText(dst, x.text)
}
