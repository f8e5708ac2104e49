package rewrite

import "math"

// A keySpace hands out numbers, each only once. A caller can wish for the number that
// the input used, and gets it if it is free, since some tools take a thread's key for its OS ID.
type keySpace struct {
	granted map[uint64]struct{}
	next    uint64 // numbers from 1 up to this one are used

	null    uint64 // stands for every undefined key
	hasNull bool
}

// mostWishes bounds the memory of a keySpace.
const mostWishes = 1 << 16

func (s *keySpace) grant(wish uint64) bool {
	_, used := s.granted[wish]
	// The JDK takes -1 for "no key yet".
	if used || wish != 0 && wish <= s.next || wish == math.MaxUint64 || len(s.granted) >= mostWishes {
		return false
	}
	if s.granted == nil {
		s.granted = make(map[uint64]struct{})
	}
	s.granted[wish] = struct{}{}
	return true
}

func (s *keySpace) fresh() uint64 {
	for {
		s.next++
		if _, used := s.granted[s.next]; !used {
			return s.next
		}
	}
}

// A memo remembers the numbers of recent identities. What it has
// forgotten gets a fresh number when it returns, which is always safe.
type memo struct{ recent, older map[identity]uint64 }

func (m *memo) get(id identity) (n uint64, ok bool) {
	if n, ok = m.recent[id]; !ok {
		if n, ok = m.older[id]; ok {
			m.put(id, n)
		}
	}
	return n, ok
}

func (m *memo) put(id identity, n uint64) {
	const generation = 1 << 17
	if id == unique {
		return
	}
	if m.recent == nil || len(m.recent) >= generation {
		m.older, m.recent = m.recent, make(map[identity]uint64)
	}
	m.recent[id] = n
}

// A numbering chooses the type IDs and keys of the output. A type or a constant
// that recurs keeps its number, since the JDK's views group threads and classes by key.
type numbering struct {
	typeIDs   keySpace
	types     map[identity]uint64
	keys      map[uint64]*keySpace // by type ID
	constants memo
}

func (n *numbering) number(s *selection) {
	if s.layout.record == nil {
		n.numberTypes(s.layout)
		s.layout.record = s.layout.encodeMetadata()
	}
	for i := range s.pools {
		if p := &s.pools[i]; len(p.used) > 0 || p.dangling {
			id := s.layout.types[i].id
			if n.keys[id] == nil {
				n.keys[id] = new(keySpace)
			}
			n.numberConstants(p, n.keys[id])
		}
	}
}

func (n *numbering) numberTypes(l *layout) {
	if n.types == nil {
		// Records of the IDs 0 and 1 are not events.
		n.typeIDs = keySpace{granted: map[uint64]struct{}{0: {}, 1: {}}}
		n.types, n.keys = make(map[identity]uint64), make(map[uint64]*keySpace)
	}
	var denied []*typePlan
	for _, t := range l.declared() {
		var known bool
		if t.id, known = n.types[t.identity]; known {
			continue
		}
		t.id = t.ID
		if t.ID <= math.MaxInt64 && n.typeIDs.grant(t.ID) {
			n.types[t.identity] = t.id
		} else {
			denied = append(denied, t)
		}
	}
	for _, t := range denied {
		t.id = n.typeIDs.fresh()
		n.types[t.identity] = t.id
	}
	l.outputIDs = make(map[uint64]bool)
	for _, t := range l.declared() {
		l.outputIDs[t.id] = true
	}
}

// identity returns the hash of a constant's content and its key in the input.
// The key keeps apart constants with equal content, such as two threads without names.
func (p *pool) identity(index uint32) identity {
	if content := p.constants[index].content; content != unique {
		return content.with(p.Entries[index].Key)
	}
	return unique
}

func (n *numbering) numberConstants(p *pool, keys *keySpace) {
	var denied []uint32
	for _, i := range p.used {
		k, wish := &p.constants[i], p.Entries[i].Key
		var known bool
		if k.key, known = n.constants.get(p.identity(i)); known {
			p.renumbered = p.renumbered || k.key != wish
		} else if keys.grant(wish) {
			k.key = wish
			n.constants.put(p.identity(i), wish)
		} else {
			denied = append(denied, i)
		}
	}
	for _, i := range denied {
		k := &p.constants[i]
		k.key = keys.fresh()
		p.renumbered = true
		n.constants.put(p.identity(i), k.key)
	}
	if p.dangling && !keys.hasNull {
		keys.hasNull = true
		if !keys.grant(0) {
			keys.null = keys.fresh()
		}
	}
	p.null = keys.null
	p.renumbered = p.renumbered || p.dangling && (p.danglingBits != 0 || p.null != 0)
}
