package render

import "github.com/jfrkit/jfrkit/internal/format/wire"

// A constantCache keeps the printed form of constants, so that a thread or
// a method is formatted once and then copied. It holds at most a few MiB.
type constantCache struct {
	recent [256]cachedConstant // in front of the map, whose hashing would dominate
	texts  map[constantID][]byte
	arena  []byte
}

type constantID struct {
	field *wire.Field
	key   uint64
	depth int
}

type cachedConstant struct {
	id   constantID
	text []byte
}

const arenaBytes = 8 << 20

func (c *constantCache) reset() {
	clear(c.recent[:])
	clear(c.texts)
	c.arena = c.arena[:0]
}

func (c *constantCache) get(id constantID) ([]byte, bool) {
	hash := id.key + uint64(id.field.Index)<<40
	if owner := id.field.Owner; owner != nil {
		hash += uint64(owner.Index) << 20
	}
	hash *= 0x9e3779b97f4a7c15
	recent := &c.recent[hash>>56]
	if recent.id == id {
		return recent.text, true
	}
	text, ok := c.texts[id]
	if ok {
		*recent = cachedConstant{id, text}
	}
	return text, ok
}

func (c *constantCache) put(id constantID, text []byte) {
	const mostEntries = 1 << 16
	if len(text) > arenaBytes/8 {
		return
	}
	if c.texts == nil {
		c.texts, c.arena = make(map[constantID][]byte), make([]byte, 0, arenaBytes)
	}
	if len(c.arena)+len(text) > arenaBytes || len(c.texts) == mostEntries {
		c.reset()
	}
	start := len(c.arena)
	c.arena = append(c.arena, text...)
	c.texts[id] = c.arena[start:]
}
