// Package filter selects events by type, as the JDK's jfr tool does, and by time.
package filter

import (
	"regexp"
	"strings"
)

// Globs are patterns in which * and ? are the only wildcards.
type Globs struct {
	texts    []string
	patterns []*regexp.Regexp
}

// Set adds the patterns of a comma-separated list.
func (g *Globs) Set(list string) error {
	for text := range strings.SplitSeq(list, ",") {
		if err := g.Add(strings.TrimSpace(text)); err != nil {
			return err
		}
	}
	return nil
}

// Add adds one pattern, which may hold commas.
func (g *Globs) Add(text string) error {
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	pattern, err := regexp.Compile("(?s)^" + wildcards.Replace(regexp.QuoteMeta(text)) + "$")
	if err != nil {
		return err
	}
	g.texts = append(g.texts, text)
	g.patterns = append(g.patterns, pattern)
	return nil
}

func (g *Globs) String() string { return strings.Join(g.texts, ",") }

// Empty reports whether there is no pattern.
func (g *Globs) Empty() bool { return len(g.patterns) == 0 }

// Match reports whether any pattern matches the whole of text.
func (g *Globs) Match(text string) bool {
	for _, p := range g.patterns {
		if p.MatchString(text) {
			return true
		}
	}
	return false
}
