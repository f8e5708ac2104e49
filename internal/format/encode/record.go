// Package encode builds the records and chunks of a recording from values
// that the caller has already laid out. It knows nothing of Go types.
package encode

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// AppendString appends s as an inline string in standard UTF-8, the only form
// that all readers agree on. Each run of invalid bytes becomes U+FFFD.
func AppendString(b []byte, s string) []byte {
	if s == "" {
		return append(b, wire.StringEmpty)
	}
	if n := len(s); 4 <= n && n <= 16 && cap(b)-len(b) >= 2+n {
		// Most strings are short and ASCII. Four overlapping 4-byte words cover any length from 4 to 16,
		// so copying them and testing their top bits needs neither a loop nor a call.
		src, dst := []byte(s), b[len(b)+2:len(b)+2+n]
		middle := n >> 3 << 2
		if (copyWord(dst, src, 0)|copyWord(dst, src, middle)|copyWord(dst, src, n-4-middle)|copyWord(dst, src, n-4))&0x80808080 == 0 {
			return append(b, wire.StringUTF8, byte(n))[:len(b)+2+n]
		}
	}
	if !utf8.ValidString(s) {
		s = strings.ToValidUTF8(s, "\uFFFD")
	}
	b = wire.AppendVarint(append(b, wire.StringUTF8), uint64(len(s)))
	return append(b, s...)
}

func copyWord(dst, src []byte, at int) uint32 {
	word := binary.LittleEndian.Uint32(src[at:])
	binary.LittleEndian.PutUint32(dst[at:], word)
	return word
}

// AppendText appends WTF-8 text as UTF-8, or as UTF-16 if it has a lone surrogate, which UTF-8 cannot hold.
func AppendText(dst, text []byte) []byte {
	if len(text) == 0 {
		return append(dst, wire.StringEmpty)
	}
	if utf8.Valid(text) {
		return append(wire.AppendVarint(append(dst, wire.StringUTF8), uint64(len(text))), text...)
	}
	var units []uint16
	for len(text) > 0 {
		r, size := wire.DecodeRune(text)
		text = text[size:]
		if utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
	}
	return AppendUTF16(dst, units)
}

// AppendUTF16 appends a string of Java's characters, which may include lone surrogates.
func AppendUTF16(dst []byte, units []uint16) []byte {
	if len(units) == 0 {
		return append(dst, wire.StringEmpty)
	}
	dst = wire.AppendVarint(append(dst, wire.StringUTF16), uint64(len(units)))
	for _, unit := range units {
		dst = wire.AppendVarint(dst, uint64(unit))
	}
	return dst
}

// AppendWideVarint appends v as a varint of the full nine bytes. For a value
// that needs them anyway, it is several times as fast as [wire.AppendVarint].
func AppendWideVarint(b []byte, v uint64) []byte {
	word := v&0x000000000fffffff | v&0x00fffffff0000000<<4
	word = word&0x00003fff00003fff | word&0x0fffc0000fffc000<<2
	word = word&0x007f007f007f007f | word&0x3f803f803f803f80<<1
	return append(binary.LittleEndian.AppendUint64(b, word|0x8080808080808080), byte(v>>56))
}

// BeginRecord starts a record at len(b). The caller appends the body and calls [EndRecord].
func BeginRecord(b []byte, typeID uint64) []byte {
	return wire.AppendVarint(append(b, 0), typeID)
}

// EndRecord fills in the size of the record that was begun at b[start] and ends at len(b).
func EndRecord(b []byte, start int) []byte {
	if size := len(b) - start; size < 0x80 {
		b[start] = byte(size)
		return b
	}
	return endLongRecord(b, start)
}

// endLongRecord moves the body to make room for a size of several bytes.
func endLongRecord(b []byte, start int) []byte {
	body := len(b) - start - 1
	width := 2
	for wire.VarintLen(uint64(body+width)) > width { // the size counts itself
		width++
	}
	b = append(b, make([]byte, width-1)...)
	copy(b[start+width:], b[start+1:])
	wire.AppendVarint(b[:start], uint64(body+width))
	return b
}

// AppendRecord appends a whole record with the given body.
func AppendRecord(b []byte, typeID uint64, body []byte) []byte {
	return EndRecord(append(BeginRecord(b, typeID), body...), len(b))
}
