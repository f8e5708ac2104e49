package encode

import (
	"hash/fnv"
	"unicode/utf8"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// Metadata returns the metadata record for the tree at root.
//
// The record's ID is a hash of the tree. JDK 17 and later skip a record whose
// ID equals the previous chunk's, so IDs must differ whenever the types do,
// even between recordings that are joined later.
func Metadata(root *wire.Element) []byte {
	table := stringTable{indexes: make(map[string]uint64)}
	tree := table.appendElement(nil, root)
	content := wire.AppendVarint(nil, uint64(len(table.indexes)))
	content = append(append(content, table.encoded...), tree...)

	hash := fnv.New64a()
	hash.Write(content)

	b := BeginRecord(nil, wire.MetadataID)
	b = append(b, 0, 0) // start and duration, which no reader uses
	b = wire.AppendVarint(b, hash.Sum64()>>1)
	return EndRecord(append(b, content...), 0)
}

// MaxElementLen returns the most that e adds to a metadata record of up to 256 MiB.
// It counts a string at each use, although the record has it once.
func MaxElementLen(e *wire.Element) int {
	const number = 4
	text := func(s string) int {
		n := len(s)
		if !utf8.ValidString(s) {
			n *= len("\uFFFD")
		}
		return number + 1 + number + n // its index, tag and length
	}
	n := text(e.Name) + 2*number
	for _, a := range e.Attrs {
		n += text(a.Key) + text(a.Value)
	}
	for i := range e.Children {
		n += MaxElementLen(&e.Children[i])
	}
	return n
}

// A stringTable numbers strings in the order of their first use.
type stringTable struct {
	indexes map[string]uint64
	encoded []byte
}

func (t *stringTable) appendIndex(b []byte, s string) []byte {
	index, ok := t.indexes[s]
	if !ok {
		index = uint64(len(t.indexes))
		t.indexes[s] = index
		t.encoded = AppendString(t.encoded, s)
	}
	return wire.AppendVarint(b, index)
}

func (t *stringTable) appendElement(b []byte, e *wire.Element) []byte {
	b = t.appendIndex(b, e.Name)
	b = wire.AppendVarint(b, uint64(len(e.Attrs)))
	for _, a := range e.Attrs {
		b = t.appendIndex(t.appendIndex(b, a.Key), a.Value)
	}
	b = wire.AppendVarint(b, uint64(len(e.Children)))
	for i := range e.Children {
		b = t.appendElement(b, &e.Children[i])
	}
	return b
}
