package check

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

func (k *Checker) checkJMC(c *wire.Chunk) {
	if k.jmcStarts[c.Header.StartNanos] {
		k.report(rule{"equal-start", Misreads, JMC}, c.Offset, "the chunk starts at the same time as an earlier one, and is dropped")
	}
	k.jmcStarts[c.Header.StartNanos] = true
	if c.Header.Flags&wire.FlagCompressed == 0 {
		k.report(rule{"fixed-width-flag", Refuses, JMC}, c.Offset, "the header declares fixed-width integers, but the chunk has varints")
	}
	k.reportEvents(rule{"duplicate-key", Misreads, JMC}, c, ambiguous,
		"uses a key that is defined twice with different values, of which JMC and the JDK each take another")
	if c.Meta == k.metadata {
		return
	}
	for _, e := range c.Meta.Root().Children {
		if e.Name != "metadata" && e.Name != "region" {
			k.report(rule{"unknown-element", Refuses, JMC}, c.Offset, "the root of the metadata has a child named %q", e.Name)
		}
	}
	for _, t := range c.Meta.Types {
		if t.Modern == "jdk.types.StackFrame" && !isStandardFrame(t) {
			k.report(rule{"frame-fields", Misreads, JMC}, c.Offset, "%s must have just method, lineNumber, bytecodeIndex and type, in that order", t.Name)
		}
		for i := range t.Fields {
			if f := &t.Fields[i]; f.Pooled && (f.Type.Kind.IsInteger() || f.Type.Kind == wire.Float || f.Type.Kind == wire.Double) {
				k.report(rule{"pooled-number", Refuses, JMC}, c.Offset, "%s.%s is a pooled %s; write numbers in place", t.Name, f.Name, f.Type.Name)
			}
		}
	}
}

func isStandardFrame(t *wire.Type) bool {
	standard := []string{"method", "lineNumber", "bytecodeIndex", "type"}
	return slices.EqualFunc(t.Fields, standard, func(f wire.Field, name string) bool { return f.Name == name })
}
