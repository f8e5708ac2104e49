package explain

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/timeline"
)

// Describe names a JVM in a few words: "OpenJDK 64-Bit Server VM 25.0.3+9-LTS, G1".
func Describe(jvm *timeline.JVM) string {
	name := cmp.Or(strings.TrimSpace(jvm.Name+" "+strings.TrimSpace(strings.TrimPrefix(release(jvm.Version), jvm.Name))), "Unnamed JVM")
	if jvm.Collector == "" {
		return name + ", collector not recorded"
	}
	return name + ", " + jvm.Collector + " collector"
}

// DescribeAll is [Describe] for the first few distinct JVMs. A last entry says if there are others.
func DescribeAll(jvms []*timeline.JVM) []string {
	const mostNames = 4
	var names []string
	for _, jvm := range jvms {
		switch name := Describe(jvm); {
		case slices.Contains(names, name):
		case len(names) == mostNames:
			return append(names, "and others")
		default:
			names = append(names, name)
		}
	}
	return names
}

// release picks the JDK's version out of HotSpot's long description of itself.
func release(version string) string {
	if m := releasePattern.FindStringSubmatch(version); m != nil {
		return m[1]
	}
	return version
}

// releasePattern finds the first parentheses after "JRE" that begin with a digit.
// Vendors put their own name in parentheses too, before or after the version.
var releasePattern = regexp.MustCompile(` JRE (?:\([^)]*\) )*?\((\d[^)]*)\)`)

// EarlierFirst orders JVMs by when their recordings begin, which need not be their order in a joined file.
func EarlierFirst(a, b *timeline.JVM) int {
	if len(a.Recorded) == 0 || len(b.Recorded) == 0 {
		return cmp.Compare(len(b.Recorded), len(a.Recorded))
	}
	return a.Recorded[0].Start.Compare(b.Recorded[0].Start)
}
