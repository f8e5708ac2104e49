package check

import (
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/jmcrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A jmcState is what JMC takes from one chunk into the next.
type jmcState struct {
	starts  map[int64]bool
	names   jmcrule.Names
	renamed []bool // by Type.Index of the latest metadata
}

// Packing takes note of the archives and compression around the recording, from the outside in, as package unpack names them.
func (k *Checker) Packing(layers []string) {
	if len(layers) > 1 || len(layers) == 1 && !slices.Contains([]string{"gzip data", "lz4 data", "zip archive"}, layers[0]) {
		k.report(rule{"packing", Refuses, JMC}, 0, "the recording lies in %s, but JMC unpacks only one layer of gzip, lz4 or zip",
			strings.Join(layers, ", then "))
	}
}

func (k *Checker) checkJMC(c *wire.Chunk) {
	if k.jmc.starts[c.Header.StartNanos] {
		k.report(rule{"equal-start", Misreads, JMC}, c.Offset, "the chunk starts at the same time as an earlier one, and is dropped")
	}
	k.jmc.starts[c.Header.StartNanos] = true
	if c.Header.Flags&wire.FlagCompressed == 0 {
		k.report(rule{"fixed-width-flag", Refuses, JMC}, c.Offset, "the header declares fixed-width integers, but the chunk has varints")
	}
	k.reportEvents(rule{"duplicate-key", Misreads, JMC}, c, ambiguous,
		"uses a key that is defined twice with different values, of which JMC and the JDK each take another")
	k.reportEvents(rule{"byte-sign", Misreads, JMC}, c, highByte,
		"has a byte that is shown with the wrong sign, such as -3 as 253 or an unsigned 200 as -56; declare a short")
	if c.Meta != k.metadata {
		k.checkJMCMetadata(c)
		k.jmc.renamed = k.jmc.names.Declare(c.Meta)
	}
	for _, t := range c.Meta.Types {
		if k.jmc.renamed[t.Index] {
			k.reportPlaces(rule{"renamed-type", Misreads, JMC}, c.Offset, c.Counts[t.Index].Records,
				t.Name+" was first declared with other fields, so it gets a new name, under which JMC's pages miss its events")
		}
	}
}

func (k *Checker) checkJMCMetadata(c *wire.Chunk) {
	for _, e := range c.Meta.Root().Children {
		if e.Name != "metadata" && e.Name != "region" {
			k.report(rule{"unknown-element", Refuses, JMC}, c.Offset, "the root of the metadata has a child named %q", e.Name)
		}
	}
	for _, t := range c.Meta.Types {
		if t.Modern == "jdk.types.StackFrame" && !isStandardFrame(t) {
			k.report(rule{"frame-fields", Misreads, JMC}, c.Offset, "%s must have just method, lineNumber, bytecodeIndex and type, in that order", t.Name)
		}
	}
}

func isStandardFrame(t *wire.Type) bool {
	standard := []string{"method", "lineNumber", "bytecodeIndex", "type"}
	return slices.EqualFunc(t.Fields, standard, func(f wire.Field, name string) bool { return f.Name == name })
}

// usedByJMC returns, by Type.Index, the types whose fields JMC looks at:
// all event types, those that have constants in c, and all that they refer to.
func usedByJMC(c *wire.Chunk) []bool {
	used := make([]bool, len(c.Meta.Types))
	var queue []*wire.Type
	use := func(t *wire.Type) {
		if t.Index >= 0 && !used[t.Index] {
			used[t.Index], queue = true, append(queue, t)
		}
	}
	for _, t := range c.Meta.Types {
		if t.Event || len(c.Pool(t).Entries) > 0 {
			use(t)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for i := range queue[0].Fields {
			use(queue[0].Fields[i].Type)
		}
	}
	return used
}
