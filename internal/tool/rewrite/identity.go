package rewrite

import (
	"hash/maphash"
	"math/bits"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// An identity is a hash of the content of a type or a constant, including all that it refers to.
type identity uint64

// unique is the identity of a constant that is taken to differ from every other.
const unique identity = 0

// The seed is random so that no one can craft a file whose identities collide. The output does not depend on it.
var (
	seed   = maphash.MakeSeed()
	scheme = maphash.String(seed, "")
)

func (id identity) with(v uint64) identity {
	hi, lo := bits.Mul64(uint64(id)^scheme, v^0x9e3779b97f4a7c15^scheme>>7)
	return identity(max(hi^lo+v, 1))
}

func (id identity) withBytes(b []byte) identity {
	if len(b) >= 8 {
		return id.with(maphash.Bytes(seed, b))
	}
	v := uint64(1)
	for _, c := range b {
		v = v<<8 | uint64(c)
	}
	return id.with(v)
}

func (id identity) withText(s string) identity { return id.with(maphash.String(seed, s)) }

// identifyTypes finds the identities of types, which decide which of them share an ID across chunks.
//
// An event type is known by its name. Any other is also known by its fields,
// because the JDK builds a constant with the fields that its type ID first had.
func identifyTypes(m *wire.Metadata) []identity {
	// Types refer to each other in cycles, so they cannot be hashed by recursion.
	// Instead each round mixes in the hashes that the fields' types had in the round before.
	const rounds = 16
	own := make([]identity, len(m.Types))
	for i, t := range m.Types {
		own[i] = shallowIdentity(t)
	}
	deep, next := make([]identity, len(own)), make([]identity, len(own))
	for range rounds {
		for i, t := range m.Types {
			next[i] = own[i]
			for j := range t.Fields {
				if inner := t.Fields[j].Type; !t.Event && inner.Index >= 0 {
					next[i] = next[i].with(uint64(deep[inner.Index]))
				}
			}
		}
		deep, next = next, deep
	}
	// Two class loaders can each register a type of the same name.
	namesakes := make(map[identity]uint64, len(deep))
	for i, id := range deep {
		namesakes[id]++
		deep[i] = id.with(namesakes[id])
	}
	return deep
}

func shallowIdentity(t *wire.Type) identity {
	id := identity(1).withText(t.Name).with(bitsOf(t.Event, t.Simple))
	if t.Event || t.Kind != wire.Struct {
		return id
	}
	for i := range t.Fields {
		f := &t.Fields[i]
		id = id.withText(f.Name).with(bitsOf(f.Array, f.Pooled, f.Unsigned)).with(uint64(f.Time)).with(uint64(f.Unit))
	}
	return id
}

func bitsOf(flags ...bool) (v uint64) {
	for _, flag := range flags {
		v <<= 1
		if flag {
			v++
		}
	}
	return v
}
