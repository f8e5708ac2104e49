// Package spelling finds the name that a user most likely meant.
package spelling

import (
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the valid name that takes the fewest edits to become the typed one, whatever
// their case, and that number. Of equally near names it takes the first; of none, "".
func Nearest(typed string, valid iter.Seq[string]) (nearest string, edits int) {
	const longest = 256 // comparing takes time in proportion to both lengths
	folded := func(s string) string { return strings.ToLower(s[:min(len(s), longest)]) }
	typed = folded(typed)
	for name := range valid {
		if d := levenshtein.ComputeDistance(typed, folded(name)); nearest == "" || d < edits {
			nearest, edits = name, d
		}
	}
	return nearest, edits
}
