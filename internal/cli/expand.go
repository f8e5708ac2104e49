package cli

import (
	"path/filepath"
	"strings"
	"unicode"
)

// Expand replaces each name that has * or ? with the files that it matches, for a system whose shells do not.
// As in a Unix shell, hidden files are left out, and a pattern that matches nothing stays.
func Expand(names []string) []string {
	var expanded []string
	for _, name := range names {
		before := len(expanded)
		volume := filepath.VolumeName(name) // which can begin with \\?\
		if path := name[len(volume):]; strings.ContainsAny(path, "*?") {
			matches, _ := filepath.Glob(volume + globOf(path)) // a malformed pattern matches nothing
			for _, match := range matches {
				if !isHidden(match) || isHidden(name) {
					expanded = append(expanded, match)
				}
			}
		}
		if len(expanded) == before {
			expanded = append(expanded, name)
		}
	}
	return expanded
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

// globOf translates a pattern of Windows, in which brackets are plain and case does not matter.
func globOf(path string) string {
	var b strings.Builder
	for element := range strings.SplitAfterSeq(filepath.ToSlash(path), "/") {
		// An element that stays plain needs no listing of its parent, and may be a short name such as PROGRA~1.
		matched := strings.ContainsAny(element, "*?[")
		for _, r := range element {
			switch lower, upper := unicode.ToLower(r), unicode.ToUpper(r); {
			case r == '[':
				b.WriteString("[[]")
			case matched && lower != upper:
				b.WriteString("[" + string(lower) + string(upper) + "]")
			default:
				b.WriteRune(r)
			}
		}
	}
	return filepath.FromSlash(b.String())
}
