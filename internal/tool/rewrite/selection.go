package rewrite

import (
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A selection is the events to keep of a chunk, and the constants that go with them.
type selection struct {
	*wire.Chunk
	layout *layout

	events     []uint32 // their positions
	dropped    int
	inlined    int64  // bytes of pooled text to write in place
	start, end int64  // of the chunk, in nanoseconds since the Unix epoch
	pools      []pool // by Type.Index

	depth    int // of constants within constants
	deferred []deferred
}

// A pool is the selected constants of one type.
type pool struct {
	*wire.Pool
	plan      *typePlan
	constants []constant // by index into Entries
	used      []uint32   // indexes into Entries

	hasEvents    bool   // some event of the type is kept
	awkwardText  bool   // some constant or event of the type has a string that must be rewritten
	dangling     bool   // some reference has no entry
	danglingBits uint64 // the keys of those, ORed

	// The latest lookup, since neighbors tend to share a thread.
	lastKey   uint64
	lastIndex int

	// Set by the numbering.
	null       uint64
	renumbered bool // some reference must change
}

type constant struct {
	content  identity // unique until it is computed, so constants in a cycle stay unique
	key      uint64   // in the output
	selected bool
}

type deferred struct {
	pool  *pool
	index int
}

func (p *pool) find(key uint64) int {
	if key != p.lastKey {
		p.lastKey, p.lastIndex = key, p.Find(key)
	}
	return p.lastIndex
}

// make selects from c. A nil filter selects everything.
func (s *selection) make(c *wire.Chunk, l *layout, filter *Filter) {
	s.Chunk, s.layout = c, l
	s.events = s.events[:0]
	s.dropped, s.inlined = 0, 0
	s.pools = slices.Grow(s.pools[:0], len(l.types))[:len(l.types)]
	for i := range s.pools {
		p, source := &s.pools[i], c.Pool(c.Meta.Types[i])
		constants := slices.Grow(p.constants[:0], len(source.Entries))[:len(source.Entries)]
		clear(constants)
		*p = pool{Pool: source, plan: &l.types[i], constants: constants, used: p.used[:0], lastIndex: source.Find(0)}
	}
	s.start, s.end = c.Header.StartNanos, c.Header.StartNanos+int64(value.Covered(c))
	s.selectEvents(filter.forChunk(c))
	if filter == nil {
		s.selectConstants()
	} else {
		// Shorten the chunk to the window, or the time that was cut would look like time in which nothing happened.
		s.start, s.end = filter.Window.Clip(c, s.start, s.end)
	}
	for n := len(s.deferred); n > 0; n = len(s.deferred) {
		d := s.deferred[n-1]
		s.deferred = s.deferred[:n-1]
		s.identify(d.pool, d.index)
	}
	for i := range s.pools {
		slices.Sort(s.pools[i].used)
	}
}

func (s *selection) selectEvents(filter *chunkFilter) {
	for _, run := range s.Runs {
		for p := run.Start; p < run.End; {
			e := s.Record(p)
			p = e.End
			if e.Type == nil {
				continue
			}
			if !filter.keeps(e) {
				s.dropped++
				continue
			}
			s.events = append(s.events, uint32(e.Start))
			own := &s.pools[e.Type.Index]
			if own.hasEvents = true; len(own.plan.visits) > 0 {
				var d digest
				s.visit(&d, own.plan.visits, e.Body)
				own.awkwardText = own.awkwardText || d.awkwardText
			}
		}
	}
}

// selectConstants keeps the constants that no event reaches, too.
func (s *selection) selectConstants() {
	for i := range s.pools {
		p := &s.pools[i]
		// Leave out copies of the old chunk header: a reader might restore a damaged new header from one.
		if t := p.plan; t.Kind == wire.String || len(t.Fields) > 0 && !t.Event && t.Modern != "jdk.types.ChunkHeader" {
			for _, e := range p.Entries {
				s.reach(p, e.Key)
			}
		}
	}
}

// reach selects the constant with the given key, if there is one, and returns its content.
func (s *selection) reach(p *pool, key uint64) identity {
	const (
		null    = identity(1)
		deepest = 4096 // bounds the stack
	)
	i := p.find(key)
	if i < 0 {
		p.dangling = true
		p.danglingBits |= key
		return null
	}
	k := &p.constants[i]
	if !k.selected {
		k.selected = true
		p.used = append(p.used, uint32(i))
		if s.depth < deepest {
			s.identify(p, i)
		} else {
			s.deferred = append(s.deferred, deferred{p, i})
		}
	}
	return k.content
}

func (s *selection) identify(p *pool, index int) {
	d := digest{content: p.plan.identity}
	s.depth++
	s.visit(&d, p.plan.ops, int(p.Entries[index].Start))
	s.depth--
	if !d.unknown {
		p.constants[index].content = d.content
	}
	p.awkwardText = p.awkwardText || d.awkwardText
}

// A digest accumulates the hash of a value. For a reference it hashes the constant's
// content, not its key, because a JVM numbers its symbols anew in each chunk.
type digest struct {
	content     identity
	unknown     bool
	awkwardText bool
}

// visit selects the constants that the value at p refers to, and returns the position after what ops cover.
func (s *selection) visit(d *digest, ops []op, p int) int {
	b, inConstant := s.Data, s.depth > 0
	for i := range ops {
		o, at := &ops[i], p
		switch o.action {
		case copyVarints:
			p = wire.SkipVarints(b, p, o.count)
		case mapKey:
			key := uint64(b[p])
			p++
			if key >= 0x80 {
				key, p = wire.Varint(b, at)
			}
			inner := s.reach(&s.pools[o.field.Type.Index], key)
			if inConstant {
				d.content = d.content.with(uint64(inner))
				d.unknown = d.unknown || inner == unique
			}
			continue
		case mapString:
			if n := shortASCII(b, p); n > 0 {
				p += n
			} else if p = wire.SkipString(b, p, len(b)); !isPortable(b[at:p]) {
				s.visitAwkwardText(d, o, at)
				continue
			}
		case inlineString:
			s.visitAwkwardText(d, o, at)
			p = wire.SkipVarints(b, p, 1)
			continue
		case mapInstant, mapSpan:
			if inConstant {
				v, _ := timeValue(s.Chunk, o, p)
				d.content = d.content.with(uint64(v))
			}
			if !o.moved {
				p = o.field.Skip(b, p, len(b))
			}
			continue
		case mapStruct:
			p = s.visit(d, o.plan.ops, p)
			continue
		case mapArray:
			var n uint64
			n, p = wire.Varint(b, p)
			d.content = d.content.with(n)
			for ; n > 0; n-- {
				p = s.visit(d, o.element, p)
			}
			continue
		case addNullKey:
			s.pools[o.plan.Index].dangling = true
		case putStart, addZero:
		default:
			p = o.field.Skip(b, p, len(b))
		}
		if inConstant {
			d.content = d.content.withBytes(b[at:p])
		}
	}
	return p
}

func (s *selection) visitAwkwardText(d *digest, o *op, p int) {
	d.awkwardText = true
	switch {
	case s.inlined > growthLimit(s.Chunk): // the chunk will be refused
	case s.depth > 0 || o.action == inlineString: // the text is written in place, so it needs no entry
		text := encodedString(s.Chunk, o.field, p)
		s.inlined += int64(len(text))
		d.content = d.content.withBytes(text)
	case s.Data[p] == wire.StringPooled:
		key, _ := wire.Varint(s.Data, p+1)
		s.reach(&s.pools[o.field.Type.Index], key)
	}
}

// growthLimit bounds the pooled text that is written in place, since a few bytes can refer to a long string many times.
func growthLimit(c *wire.Chunk) int64 { return 4*int64(len(c.Data)) + 64<<20 }
