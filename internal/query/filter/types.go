package filter

import (
	"slices"
	"strings"
	"unicode"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// Types selects event types by name or by category.
type Types struct{ Events, Categories Globs }

// Empty reports whether there is no pattern at all.
func (f *Types) Empty() bool { return f.Events.Empty() && f.Categories.Empty() }

// Match reports whether t, a type of m, is an event type that passes both lists of patterns.
// An empty list passes all. That is JDK 25's rule; JDK 17 takes what passes either.
func (f *Types) Match(m *wire.Metadata, t *wire.Type) bool {
	return t.Event && (f.Events.Empty() || t.AnswersTo(f.Events.Match)) &&
		(f.Categories.Empty() || slices.ContainsFunc(m.Describe(t).Annotations.Category(), f.matchCategory))
}

func (f *Types) matchCategory(category string) bool {
	return f.Categories.Match(category) || strings.Contains(category, " ") && slices.Contains(f.Categories.texts, acronym(category))
}

func acronym(words string) string {
	var initials []rune
	for word := range strings.FieldsSeq(words) {
		if first := []rune(word)[0]; unicode.IsUpper(first) {
			initials = append(initials, first)
		}
	}
	return string(initials)
}
