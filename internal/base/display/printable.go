// Package display formats recorded text and figures for people at a terminal.
package display

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Printable returns s with everything that could steer a terminal, such as
// control characters, direction overrides and invalid UTF-8, written as Go escapes.
func Printable(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, steers) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		if steers(r) || r == utf8.RuneError && n == 1 {
			quoted := strconv.QuoteToASCII(s[:n])
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteString(s[:n])
		}
		s = s[n:]
	}
	return b.String()
}

// Shorten cuts printable text that would take more than width cells of a terminal, and ends it with "...".
func Shorten(printable string, width int) string { return runewidth.Truncate(printable, width, "...") }

func steers(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// PrintableJSON escapes the characters in JSON text that could steer a terminal
// but that JSON allows unescaped, such as DEL. The text decodes to the same values.
func PrintableJSON(text []byte) []byte {
	raw := func(r rune) bool { return r >= 0x7f && steers(r) }
	var escaped []byte
	for {
		i := bytes.IndexFunc(text, raw)
		if i < 0 && escaped == nil {
			return text
		}
		if i < 0 {
			return append(escaped, text...)
		}
		r, n := utf8.DecodeRune(text[i:])
		escaped = append(escaped, text[:i]...)
		escaped = fmt.Appendf(escaped, `\u%04x`, r)
		text = text[i+n:]
	}
}
