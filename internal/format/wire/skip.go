package wire

import "math/bits"

// A step skips a run of fields: some varints, then at most one other field.
type step struct {
	varints int
	bytes   int // of fixed-width values
	text    bool
	field   *Field // an array or an inline struct
}

func (t *Type) compileSteps(slab *[]step) {
	var room [8]step
	steps := room[:0]
	var run step
	for i := range t.Fields {
		f := &t.Fields[i]
		f.varintsBefore = -1
		if len(steps) == 0 {
			f.varintsBefore = run.varints
		}
		switch kind := f.Type.Kind; {
		case f.IsVarint():
			run.varints++
			continue
		case !f.Array && kind.width() > 0:
			run.bytes = kind.width()
		case !f.Array && kind == String:
			run.text = true
			t.loops = true
		default:
			run.field = f
			t.loops = true
		}
		steps = append(steps, run)
		run = step{}
	}
	if len(steps) == 0 {
		t.varints = run.varints
	}
	if run.varints > 0 {
		steps = append(steps, run)
	}
	t.steps = carve(slab, len(steps))
	copy(t.steps, steps)
}

// IsVarint reports whether the field is encoded as a single varint.
func (f *Field) IsVarint() bool {
	kind := f.Type.Kind
	return !f.Array && (f.Pooled || kind == Char || kind == Short || kind == Int || kind == Long)
}

// width returns the length of a fixed-width kind, or 0.
func (k Kind) width() int {
	switch k {
	case Bool, Byte:
		return 1
	case Float:
		return 4
	case Double:
		return 8
	}
	return 0
}

// Skip returns the position after the value of f at b[p:].
// The result exceeds end if the value is malformed or does not end by then.
func (f *Field) Skip(b []byte, p, end int) int { return f.skip(b, p, end, 0) }

// Seek returns the position of f within the struct at b[p:].
func (f *Field) Seek(b []byte, p int) int {
	n := f.varintsBefore
	if n > 0 && p+blockBytes <= len(b) {
		// Unlike the loop in SkipVarints, this has no branch that depends on the varints' lengths.
		all := blockStops((*block)(b[p:]))
		stops := all
		for i := min(n, blockBytes+1); i > 1; i-- {
			stops &= stops - 1
		}
		if passed := stops ^ (stops - 1); stops != 0 && !hasLongest(uint64(all)|^uint64(passed)) {
			return p + bits.TrailingZeros32(stops) + 1
		}
	}
	if n >= 0 {
		return SkipVarints(b, p, n)
	}
	for i := range f.Index {
		p = f.Owner.Fields[i].skip(b, p, len(b), 0)
	}
	return p
}

// SeekAll is [Field.Seek] for several structs, whose results it stores in room.
// It passes one varint of them all at a time, which lets the processor overlap the work.
func (f *Field) SeekAll(b []byte, structs, room []int) []int {
	const fewest = 4
	var unused [64]uint64
	positions := room[:copy(room, structs)]
	if f.varintsBefore < 0 || len(positions) < fewest || len(positions) > len(unused) {
		for i, p := range positions {
			positions[i] = f.Seek(b, p)
		}
		return positions
	}
	for range f.varintsBefore {
		ReadVarints(b, positions, unused[:])
	}
	return positions
}

// SkipElements returns the position after n elements, at b[p:], of the array f.
func (f *Field) SkipElements(b []byte, p, n int) int { return f.skipElements(b, p, len(b), n, 0) }

// AppendEnds appends the position after each of n elements, at b[p:], of the array f.
// It is quickest for short elements that are all varints, such as frames.
func (f *Field) AppendEnds(ends []int, b []byte, p, n int) []int {
	varints := f.Inner.Type.varints
	if f.Inner.Pooled {
		varints = 1
	}
	for n > 0 {
		start := p
		if varints > 0 && p+2*blockBytes <= len(b) {
			stops := uint64(blockStops((*block)(b[p:]))) | uint64(blockStops((*block)(b[p+blockBytes:])))<<blockBytes
			if !hasLongest(stops) {
				for whole := min(bits.OnesCount64(stops)/varints, n); whole > 0; whole-- {
					if varints == 4 { // as in a frame of HotSpot's; a loop this short costs more than its body
						stops &= stops - 1
						stops &= stops - 1
						stops &= stops - 1
					} else {
						for range varints - 1 {
							stops &= stops - 1
						}
					}
					p = start + bits.TrailingZeros64(stops) + 1
					stops &= stops - 1
					ends, n = append(ends, p), n-1
				}
			}
		}
		if p == start {
			p = f.SkipElements(b, p, 1)
			ends, n = append(ends, p), n-1
		}
	}
	return ends
}

func (f *Field) skip(b []byte, p, end, depth int) int {
	switch kind := f.Type.Kind; {
	case f.Array:
		n, p := Varint(b, p)
		if p > end || n > uint64(end-p) {
			return Overrun
		}
		return f.skipElements(b, p, end, int(n), depth)
	case f.IsVarint():
		_, p = Varint(b, p)
		return p
	case kind == String:
		return SkipString(b, p, end)
	case kind.width() > 0:
		return p + kind.width()
	case len(f.Type.Fields) == 0 || depth > maxNesting:
		// Refusing empty structs makes every value take at least a byte, which bounds the work by the input's size.
		return Overrun
	}
	return f.Type.skipFields(b, p, end, depth+1)
}

func (f *Field) skipElements(b []byte, p, end, n, depth int) int {
	element := f.Inner
	switch t := element.Type; {
	case element.IsVarint():
		return SkipVarints(b, p, n)
	case t.varints > 0 && int64(n)*int64(t.varints) <= int64(end-p):
		return SkipVarints(b, p, n*t.varints)
	case t.Kind.width() == 1:
		return p + n
	}
	for ; n > 0 && p <= end; n-- {
		p = element.skip(b, p, end, depth)
	}
	return p
}

func (t *Type) skipFields(b []byte, p, end, depth int) int {
	for i := range t.steps {
		s := &t.steps[i]
		p = SkipVarints(b, p, s.varints) + s.bytes
		switch {
		case p > end:
			return Overrun
		case s.text:
			p = SkipString(b, p, end)
		case s.field != nil:
			p = s.field.skip(b, p, end, depth)
		}
	}
	return p
}
