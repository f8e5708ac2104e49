// Package jmcrule states demands of JDK Mission Control's parser that go beyond
// the format, for the checker to report and for the rewriter to meet.
package jmcrule

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// LacksValue reports whether JMC fails on an annotation of type t for want of a value.
// It looks into only a few kinds, and only where they stand on a class or a field.
func LacksValue(t *wire.Type, annotation, owner *wire.Element) bool {
	bare := !slices.ContainsFunc(annotation.Attrs, func(a wire.Attr) bool { return a.Key != "class" })
	switch t.Name {
	case "jdk.jfr.Label", "jdk.jfr.Description":
		return bare && (owner.Name == "class" || owner.Name == "field")
	case "jdk.jfr.Category":
		return bare && owner.Name == "class"
	case "jdk.jfr.Timestamp", "jdk.jfr.Timespan":
		_, ok := annotation.Attr("value")
		return !ok && owner.Name == "field"
	}
	return false
}
