package legacy

import (
	"iter"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// recordHeadBytes is the length of a record's size and type.
const recordHeadBytes = 8

// records returns the type of each record, and a cursor at its body. It calls lost for each stretch that is not records.
func (k *chunk) records(lost func(from, to int)) iter.Seq2[int32, *cursor] {
	return func(yield func(int32, *cursor) bool) {
		var body cursor
		for p := wire.OldHeaderSize; p < len(k.data); {
			id, end, ok := k.frame(p)
			if !ok {
				end = p + 1
				for end < len(k.data) && !k.trusted(end) {
					end++
				}
				lost(p, end)
			} else if body = (cursor{b: k.data[:end], p: p + recordHeadBytes}); !yield(id, &body) {
				return
			}
			p = end
		}
	}
}

// frame returns the type and the end of the record at p, if it lies within the chunk and its type is declared.
func (k *chunk) frame(p int) (id int32, end int, ok bool) {
	c := cursor{b: k.data, p: p}
	size, id := int(c.int32()), c.int32()
	ok = !c.failed && size >= recordHeadBytes && size <= len(k.data)-p && (id == descriptorID || id == checkpointID || k.events[id] != nil)
	return id, p + size, ok
}

// trusted reports whether a record begins at p, when no record leads there.
// It must have a time near that of the chunk, and another record must follow it.
func (k *chunk) trusted(p int) bool {
	id, end, ok := k.frame(p)
	if !ok || id == descriptorID {
		return false
	}
	body := cursor{b: k.data[:end], p: p + recordHeadBytes}
	const slack = int64(time.Second)
	if since := k.clock.Span(body.int64() - k.startTicks); body.failed || since < -slack || since-slack > k.header.DurationNanos {
		return false
	}
	_, _, ok = k.frame(end)
	return ok || end == len(k.data)
}
