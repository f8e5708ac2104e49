// Package jdkrule states demands of the JDK's reader that go beyond the
// format, for the checker to report and for the writer and the rewriter to meet.
package jdkrule

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

var reserved = strings.Fields(`_ abstract assert boolean break byte case catch char class const continue
	default do double else enum extends false final finally float for goto if implements import instanceof int
	interface long native new null package private protected public return short static strictfp super switch
	synchronized this throw throws transient true try void volatile while`)

// IsKeyword reports whether Java reserves word, so that it cannot be part of a type's name.
func IsKeyword(word string) bool { return slices.Contains(reserved, word) }

// EventName returns name if the JDK accepts it for an event type, and otherwise
// the nearest name that it does. It wants dotted Java identifiers.
func EventName(name string) string {
	parts := strings.Split(name, ".")
	for i, part := range parts {
		part = strings.Map(func(r rune) rune {
			if startsIdentifier(r) || unicode.In(r, unicode.Nd, unicode.Mc, unicode.Mn) {
				return r
			}
			return '_'
		}, part)
		if first, _ := utf8.DecodeRuneInString(part); !startsIdentifier(first) {
			part = "_" + part
		}
		if IsKeyword(part) {
			part += "_"
		}
		parts[i] = part
	}
	return strings.Join(parts, ".")
}

func startsIdentifier(r rune) bool {
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc)
}

// The JDK takes these apart to print them, and fails on what it does not expect.
const fieldType = `\[*(?:[BCDFIJSZ]|L[^;]+;)`

var (
	arrayName        = regexp.MustCompile(`^` + fieldType + `$`)
	methodDescriptor = regexp.MustCompile(`^\((?:` + fieldType + `)*\)[^)]*$`)
)

// IsClassName reports whether the JDK prints name rightly. Only that of an array has a form to keep to.
func IsClassName(name string) bool {
	return !strings.HasPrefix(name, "[") || arrayName.MatchString(name)
}

// IsMethodDescriptor reports whether the JDK can print a method that has this descriptor.
func IsMethodDescriptor(descriptor string) bool { return methodDescriptor.MatchString(descriptor) }

// ClassOf returns the type that a field, setting or annotation refers to, or nil if it is not declared.
func ClassOf(m *wire.Metadata, e *wire.Element) *wire.Type {
	if id, ok := e.ID("class"); ok {
		return m.Type(id)
	}
	return nil
}

// MissingMember returns the name of a scalar member of t for which the
// annotation has no value, or "". Annotations have no defaults in a recording.
func MissingMember(t *wire.Type, annotation *wire.Element) string {
	for i := range t.Fields {
		if _, ok := annotation.Attr(t.Fields[i].Name); !ok && !t.Fields[i].Array {
			return t.Fields[i].Name
		}
	}
	return ""
}

// Parsable reports whether the JDK can parse values of t: it is a primitive or has fields.
func Parsable(t *wire.Type) bool {
	return t.Kind != wire.Undecodable && (t.Kind != wire.Struct || len(t.Fields) > 0)
}

// ModifiedUTF8 reports whether text holds a NUL or a surrogate in the form that
// HotSpot writes, which the JDK's own reader turns into U+FFFD.
func ModifiedUTF8(text []byte) bool {
	if utf8.Valid(text) {
		return false
	}
	for i := range text {
		if r, _ := wire.DecodeRune(text[i:]); unicode.Is(unicode.Cs, r) {
			return true
		}
	}
	return bytes.Contains(text, []byte{0xc0, 0x80})
}
