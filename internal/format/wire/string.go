package wire

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// The encodings of a string, told by its first byte.
const (
	StringNull   = 0
	StringEmpty  = 1
	StringPooled = 2 // a key in the java.lang.String pool
	StringUTF8   = 3
	StringUTF16  = 4 // one varint per unit
	StringLatin1 = 5
)

// SkipString returns the position after the string at b[p:], which must end by end.
func SkipString(b []byte, p, end int) int {
	if p >= end {
		return Overrun
	}
	tag := b[p]
	if tag <= StringEmpty {
		return p + 1
	}
	n, p := Varint(b, p+1)
	switch {
	case tag == StringPooled:
		return p
	case tag > StringLatin1 || p > end || n > uint64(end-p):
		return Overrun
	case tag == StringUTF16:
		return SkipVarints(b, p, int(n))
	}
	return p + int(n)
}

// AppendText appends the text of the inline string at b[p:], which
// [SkipString] must have accepted. A null or pooled string adds nothing.
//
// The result is WTF-8: UTF-8 in which a lone surrogate, which Java allows,
// keeps its three bytes. [ToUTF8] replaces those.
func AppendText(dst, b []byte, p int) []byte {
	tag := b[p]
	if tag < StringUTF8 {
		return dst
	}
	count, p := Varint(b, p+1)
	n := int(count)
	switch tag {
	case StringUTF8:
		return AppendModifiedUTF8(dst, b[p:p+n])
	case StringLatin1:
		for _, c := range b[p : p+n] {
			dst = utf8.AppendRune(dst, rune(c))
		}
		return dst
	}
	if isASCII(b[p : p+n]) {
		return append(dst, b[p:p+n]...)
	}
	start := len(dst)
	for range n {
		var unit uint64
		unit, p = smallVarint(b, p)
		dst = AppendUnit(dst, start, uint16(unit))
	}
	return dst
}

func isASCII(text []byte) bool {
	var all uint64
	for ; len(text) >= 8; text = text[8:] {
		all |= binary.LittleEndian.Uint64(text)
	}
	for _, c := range text {
		all |= uint64(c)
	}
	return all&continuationBits == 0
}

// AppendModifiedUTF8 appends text as WTF-8. It accepts standard UTF-8 and HotSpot's variant, which
// writes NUL as C0 80 and a supplementary character as two surrogates.
func AppendModifiedUTF8(dst, text []byte) []byte {
	if isASCII(text) || utf8.Valid(text) {
		return append(dst, text...)
	}
	start := len(dst)
	for len(text) > 0 {
		r, n := DecodeRune(text)
		switch {
		case len(text) > 1 && text[0] == 0xc0 && text[1] == 0x80:
			dst = append(dst, 0)
			n = 2
		case utf16.IsSurrogate(r):
			dst = AppendUnit(dst, start, uint16(r))
		default:
			dst = utf8.AppendRune(dst, r)
		}
		text = text[n:]
	}
	return dst
}

// AppendUnit appends a UTF-16 unit to the WTF-8 text in dst[start:],
// joining a low surrogate with the high one before it.
func AppendUnit(dst []byte, start int, unit uint16) []byte {
	r := rune(unit)
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(dst, r)
	}
	if last := len(dst) - 3; last >= start {
		high, _ := DecodeRune(dst[last:])
		if pair := utf16.DecodeRune(high, r); pair != utf8.RuneError {
			return utf8.AppendRune(dst[:last], pair)
		}
	}
	return append(dst, 0xed, 0x80|byte(r>>6)&0x3f, 0x80|byte(r)&0x3f)
}

// DecodeRune is [utf8.DecodeRune] for WTF-8: it also returns surrogates.
func DecodeRune(text []byte) (r rune, size int) {
	if len(text) >= 3 && text[0] == 0xed && text[1]&0xe0 == 0xa0 && text[2]&0xc0 == 0x80 {
		return 0xd000 | rune(text[1]&0x3f)<<6 | rune(text[2]&0x3f), 3
	}
	return utf8.DecodeRune(text)
}

// ToUTF8 replaces each lone surrogate in WTF-8 text with U+FFFD, in place.
func ToUTF8(text []byte) []byte {
	for rest := text; ; {
		i := bytes.IndexByte(rest, 0xed)
		if i < 0 {
			return text
		}
		if rest[i+1] >= 0xa0 {
			copy(rest[i:], "\uFFFD")
		}
		rest = rest[i+3:]
	}
}
