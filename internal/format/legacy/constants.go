package legacy

import (
	"cmp"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// An entry is one constant. A JVM gives the key of an ended thread or an unloaded class to another,
// so a key alone does not say which entry is meant. In the output, each entry has a key of its own.
type entry struct {
	key      uint64
	time     int64 // of its checkpoint, in ticks; it describes what went before
	position uint32

	// link is the output's key for another entry, or 0. A Java or VM thread has its thread of
	// the operating system there, and that thread has the Java thread.
	link uint32

	isLoader bool
	origin   origin
}

// readCheckpoint adds the entries of a checkpoint, and reports whether it is sound. Of one that is not, it
// keeps only the pools before the last two that it reached: entries have no length, so damage shows late.
func (k *chunk) readCheckpoint(c *cursor) bool {
	type mark struct{ pool, entries int }
	var marks []mark
	time := c.int64()
	c.int64() // the previous checkpoint
	for c.left() > 0 {
		p, n := k.byKey[content(c.int32())], c.count(1)
		if p == nil && n > 0 {
			c.fail()
		}
		if n == 0 || c.failed {
			continue
		}
		marks = append(marks[max(len(marks)-1, 0):], mark{p.index, len(k.entries[p.index])})
		for ; n > 0 && !c.failed; n-- {
			key := c.unsigned(p.key.width())
			k.entries[p.index] = append(k.entries[p.index], entry{key: key, time: time, position: uint32(c.p)})
			c.skipStruct(p.from)
		}
	}
	if c.failed {
		for _, m := range slices.Backward(marks) {
			k.entries[m.pool] = k.entries[m.pool][:m.entries]
		}
	}
	return !c.failed
}

func compareEntries(a, b entry) int {
	return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.time, b.time))
}

// indexEntries makes the pools ready for lookups.
func (k *chunk) indexEntries() {
	for _, entries := range k.entries {
		slices.SortStableFunc(entries, compareEntries)
	}
	for _, p := range k.pools {
		for i := 0; p.standsFor != nil && i < len(k.entries[p.index]); i++ {
			e := &k.entries[p.index][i]
			if _, e.link = k.member(p, e, "thread"); e.link != 0 && p == k.javaThreads {
				k.entry(k.threads, e.link).link = uint32(i + 1)
			}
		}
	}
}

// find returns the output's key for what a key meant at a time, or 0 if it meant nothing.
// That is its earliest entry which is not older.
func (k *chunk) find(p *pool, key uint64, time int64) uint32 {
	entries := k.entries[p.index]
	i, _ := slices.BinarySearchFunc(entries, entry{key: key, time: time}, compareEntries)
	switch {
	case i == len(entries) || entries[i].key != key:
		return 0
	case p.standsFor != nil:
		return entries[i].link
	}
	return uint32(i + 1)
}

func (k *chunk) entry(p *pool, outputKey uint32) *entry { return &k.entries[p.index][outputKey-1] }

func (k *chunk) cursorAt(e *entry) cursor { return cursor{b: k.data, p: int(e.position)} }

// member looks up the key in the named field of an entry of p. It returns the pool that the result is an output's key in.
func (k *chunk) member(p *pool, e *entry, name string) (*pool, uint32) {
	c := k.cursorAt(e)
	return k.lookUp(&c, c.seek(p.from, name), e.time)
}

// lookUp is like member for the field f, which may be nil, at the cursor.
func (k *chunk) lookUp(c *cursor, f *field, time int64) (*pool, uint32) {
	if !f.isInteger() || k.poolOf(f) == nil {
		return nil, 0
	}
	p := k.poolOf(f)
	return p.target(), k.find(p, c.unsigned(f.data.width()), time)
}

// addConstants writes all entries. It comes after the events, which have shown what classes stand for loaders.
func (k *chunk) addConstants() {
	for _, p := range k.pools {
		for i := 0; p.standsFor == nil && i < len(k.entries[p.index]) && k.fits(nil); i++ {
			e := &k.entries[p.index][i]
			if c := k.cursorAt(e); p == k.threads {
				k.record = k.appendThread(k.record[:0], e)
			} else {
				k.record = k.appendStruct(k.record[:0], &c, &p.layout, e.time)
			}
			k.out.AddConstant(p.id, uint64(i+1), k.record)
		}
	}
	for i := 0; k.classes != nil && i < len(k.entries[k.classes.index]); i++ {
		if key := uint64(i + 1); k.entries[k.classes.index][i].isLoader {
			k.out.AddConstant(k.loaders.id, key, append(wire.AppendVarint(k.record[:0], key), wire.StringNull))
		}
	}
}

// appendThread joins a thread of the operating system and the Java thread that runs on it, as they are one today.
func (k *chunk) appendThread(b []byte, e *entry) []byte {
	name := []byte{wire.StringNull}
	c := k.cursorAt(e)
	if f := c.seek(k.threads.from, "name"); f != nil && !f.array && (f.data == utf8Text || f.data == utf16Text) {
		name = k.appendText(nil, &c, f.data)
	}
	b = wire.AppendVarint(append(b, name...), e.key)
	var group uint32
	if e.link == 0 {
		b = append(b, wire.StringNull, 0)
	} else {
		java := k.entry(k.javaThreads, e.link)
		b = wire.AppendVarint(append(b, name...), java.key)
		_, group = k.member(k.javaThreads, java, "group")
	}
	if k.threads.Field("group") != nil {
		b = wire.AppendVarint(b, uint64(group))
	}
	return b
}
