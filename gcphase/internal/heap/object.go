package heap

import "sync/atomic"

// An object is a header, a shape and an identity of one word each,
// then its references, then data. Its size is even.
const (
	shapeWord    = 1
	identityWord = 2
	HeaderWords  = 3
)

// A Header holds an object's age and hash code or, once it is forwarded, its new address.
type Header uint32

const (
	forwardedBit = 1
	ageUnit      = 1 << 1
	hashShift    = 5
)

// MaxAge is the highest age that a header can hold.
const MaxAge = 15

// Forwarding returns the header of an object that has moved to to.
func Forwarding(to Addr) Header { return Header(to)<<1 | forwardedBit }

// Hashed returns the header of a new object with a hash code.
func Hashed(hash uint32) Header { return Header(hash << hashShift) }

// Forwarded reports whether the object has been claimed.
func (h Header) Forwarded() bool { return h&forwardedBit != 0 }

// Forwardee returns the address of a forwarded object.
func (h Header) Forwardee() Addr { return Addr(h >> 1) }

// Age returns the number of collections survived.
func (h Header) Age() int { return int(h / ageUnit & MaxAge) }

// Hash returns the hash code, or 0 if none was asked for.
func (h Header) Hash() uint32 { return uint32(h >> hashShift) }

// Older returns h after one more collection.
func (h Header) Older() Header {
	if h.Age() < MaxAge {
		return h + ageUnit
	}
	return h
}

// A Class says how an object holds its first reference.
type Class uint8

// The classes. Those of java.lang.ref are in the order of processing.
const (
	Plain Class = iota
	Soft
	Weak
	Final
	Phantom
	Filler // dead space
)

// A Shape is an object's class, number of references and size.
type Shape uint32

// NewShape returns the shape with at most 127 references and at least that many words of data.
func NewShape(c Class, refs, data int) Shape {
	return Shape((HeaderWords+refs+data+1)&^1)<<10 | Shape(refs)<<3 | Shape(c)
}

// Class returns the class.
func (s Shape) Class() Class { return Class(s & 7) }

// Refs returns the number of references.
func (s Shape) Refs() int { return int(s >> 3 & 127) }

// Words returns the size.
func (s Shape) Words() int { return int(s >> 10) }

// Slots returns the references of an object at obj.
func (s Shape) Slots(obj Addr) Range {
	return Range{obj + HeaderWords, obj + HeaderWords + Addr(s.Refs())}
}

// Referent returns the slot of a reference object that is not strong.
func Referent(obj Addr) Addr { return obj + HeaderWords }

// Shape returns the shape of obj.
func (h *Heap) Shape(obj Addr) Shape { return Shape(h.words[obj+shapeWord]) }

// Identity returns the number that obj keeps wherever it moves.
func (h *Heap) Identity(obj Addr) uint32 { return h.words[obj+identityWord] }

// Header returns the header of obj.
func (h *Heap) Header(obj Addr) Header { return Header(atomic.LoadUint32(&h.words[obj])) }

// SetHeader sets the header of an object that no other worker is writing.
func (h *Heap) SetHeader(obj Addr, header Header) { h.words[obj] = uint32(header) }

// Forward claims obj, whose header was old, for the address to.
// It returns the address that won.
func (h *Heap) Forward(obj Addr, old Header, to Addr) (winner Addr, won bool) {
	if atomic.CompareAndSwapUint32(&h.words[obj], uint32(old), uint32(Forwarding(to))) {
		return to, true
	}
	return h.Header(obj).Forwardee(), false
}

// Resolve returns the copy of an object that has been evacuated, or else obj.
func (h *Heap) Resolve(obj Addr) Addr {
	if h.RegionOf(obj).InCSet {
		if header := h.Header(obj); header.Forwarded() {
			return header.Forwardee()
		}
	}
	return obj
}

// Load returns the reference in a slot.
func (h *Heap) Load(slot Addr) Addr { return Addr(atomic.LoadUint32(&h.words[slot])) }

// Store sets a slot without barriers. Two workers may store the same value at once.
func (h *Heap) Store(slot, obj Addr) { atomic.StoreUint32(&h.words[slot], uint32(obj)) }

// Heal makes a slot point at the copy of its object, and returns that.
func (h *Heap) Heal(slot Addr) Addr {
	old := h.Load(slot)
	obj := h.Resolve(old)
	if obj != old {
		h.Store(slot, obj)
	}
	return obj
}

// Write is the application's store, with the collector's barriers.
func (h *Heap) Write(slot, obj Addr) {
	holder := h.RegionOf(slot)
	if old := h.Load(slot); h.Marking && old != 0 {
		h.Overwritten = append(h.Overwritten, old)
	}
	h.words[slot] = uint32(obj)
	if h.Carding && holder.Space == Old && obj != 0 && h.RegionOf(obj) != holder {
		if card := CardOf(slot); h.Dirty.Set(int(card)) {
			h.DirtyCards = append(h.DirtyCards, card)
		}
	}
}

// Create makes an object at the top of r, which must have room.
// References beyond those given are null; the data is whatever the memory held.
func (h *Heap) Create(r *Region, header Header, shape Shape, identity uint32, refs ...Addr) Addr {
	obj := r.Top
	r.Top += Addr(shape.Words())
	words := h.words[obj:r.Top]
	words[0], words[shapeWord], words[identityWord] = uint32(header), uint32(shape), identity
	for i := range shape.Refs() {
		words[HeaderWords+i] = 0
		if i < len(refs) {
			words[HeaderWords+i] = uint32(refs[i])
		}
	}
	h.Cover(obj, shape.Words())
	return obj
}

// Copy copies an object of that size to to, and gives the copy a header.
func (h *Heap) Copy(to, obj Addr, words int, header Header) {
	copy(h.words[to+1:to+Addr(words)], h.words[obj+1:obj+Addr(words)])
	h.words[to] = uint32(header)
	h.Cover(to, words)
}

// Fill turns an even number of words into dead space that can be stepped over.
func (h *Heap) Fill(at Addr, words int) {
	if words > 0 {
		h.words[at], h.words[at+shapeWord] = 0, uint32(words)<<10|uint32(Filler)
		h.Cover(at, words)
	}
}

// Deactivate makes a reference object plain, so that it is finalized only once.
func (h *Heap) Deactivate(obj Addr) { h.words[obj+shapeWord] &^= 7 }

// Walk calls f for each object of r, dead space included. f may overwrite the object.
func (h *Heap) Walk(r *Region, f func(Addr, Shape)) {
	for obj, top := r.Bottom, r.Top; obj < top; {
		shape := h.Shape(obj)
		f(obj, shape)
		obj += Addr(shape.Words())
	}
}
