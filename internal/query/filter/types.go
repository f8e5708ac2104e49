package filter

import (
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/jfrkit/jfrkit/schema"
)

// Types selects event types by name or by category.
type Types struct{ Events, Categories Globs }

// AddFlags adds --events and --categories.
func (f *Types) AddFlags(flags *pflag.FlagSet) {
	flags.Var(&f.Events, "events", "only these event types, by full or simple name: 'GCPhase*,jdk.CPULoad'")
	flags.Var(&f.Categories, "categories", "only these categories, by name or acronym: 'GC,JVM'")
}

// Empty reports whether there is no pattern at all.
func (f *Types) Empty() bool { return f.Events.Empty() && f.Categories.Empty() }

// Match reports whether t passes each of the two flags that was given.
// That is JDK 25's rule; JDK 17 takes what passes either.
func (f *Types) Match(t *schema.Type) bool {
	return (f.Events.Empty() || f.matchName(t.Name)) &&
		(f.Categories.Empty() || slices.ContainsFunc(t.Annotations.Category(), f.matchCategory))
}

func (f *Types) matchName(name string) bool {
	return f.Events.Match(name) || f.Events.Match(name[strings.LastIndexByte(name, '.')+1:])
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
