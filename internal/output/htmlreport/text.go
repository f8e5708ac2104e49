package htmlreport

import (
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
)

// The most characters that a page shows of a recorded name, and of a sentence that quotes some.
const (
	longestName     = 400
	longestSentence = 2000
)

// legible cuts recorded text to a length that a page can show, and spells out
// the characters that would hide or reorder it. It does not escape markup.
func legible(name string) string { return display.Printable(clipped(name, longestName)) }

// prose is [legible] for sentences.
func prose(text string) string { return display.Printable(clipped(text, longestSentence)) }

func legibleAll(names []string, separator string) string {
	shown := make([]string, len(names))
	for i, name := range names {
		shown[i] = legible(name)
	}
	return strings.Join(shown, separator)
}

func clipped(text string, mostRunes int) string {
	n := 0
	for i := range text {
		if n++; n > mostRunes {
			return text[:i] + "…"
		}
	}
	return text
}
