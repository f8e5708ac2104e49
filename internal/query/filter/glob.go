// Package filter selects events by type, as the JDK's jfr tool does, and by time.
package filter

import (
	"regexp"
	"strings"
)

// Globs is a flag that takes comma-separated patterns, in which * and ? are the only wildcards.
// It may be given more than once.
type Globs struct {
	texts    []string
	patterns []*regexp.Regexp
}

// Set implements pflag.Value.
func (g *Globs) Set(list string) error {
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	for text := range strings.SplitSeq(list, ",") {
		text = strings.TrimSpace(text)
		pattern, err := regexp.Compile("(?s)^" + wildcards.Replace(regexp.QuoteMeta(text)) + "$")
		if err != nil {
			return err
		}
		g.texts, g.patterns = append(g.texts, text), append(g.patterns, pattern)
	}
	return nil
}

func (g *Globs) String() string { return strings.Join(g.texts, ",") }

// Type implements pflag.Value.
func (*Globs) Type() string { return "patterns" }

// Empty reports whether the flag was not given.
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
