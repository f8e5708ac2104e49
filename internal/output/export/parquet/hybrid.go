package parquet

import "encoding/binary"

// A hybrid encodes levels or dictionary indexes, in Parquet's mix of repeated and bit-packed runs.
type hybrid struct {
	out     []byte
	width   int // in bits
	value   uint32
	repeats int
	packed  []uint32 // values that wait to be bit-packed
}

// begin starts a sequence of values that is appended to dst.
func (h *hybrid) begin(dst []byte, width int) {
	*h = hybrid{out: dst, width: width, packed: h.packed[:0]}
}

// add appends v n times.
func (h *hybrid) add(v uint32, n int) {
	if v != h.value {
		h.endRun()
		h.value = v
	}
	h.repeats += n
}

func (h *hybrid) endRun() {
	n := h.repeats
	h.repeats = 0
	// Values are packed in groups of eight, so a run must first fill the open group.
	fill := -len(h.packed) & 7
	if n < fill+8 {
		fill = n
	}
	for range fill {
		h.packed = append(h.packed, h.value)
	}
	if n > fill {
		h.pack()
		h.out = binary.AppendUvarint(h.out, uint64(n-fill)<<1)
		for shift := 0; shift < h.width; shift += 8 {
			h.out = append(h.out, byte(h.value>>shift))
		}
	}
}

func (h *hybrid) pack() {
	if len(h.packed) == 0 {
		return
	}
	h.packed = append(h.packed, make([]uint32, -len(h.packed)&7)...)
	out := binary.AppendUvarint(h.out, uint64(len(h.packed)/8)<<1|1)
	var bits uint64
	held, width := 0, h.width
	for _, v := range h.packed {
		bits |= uint64(v) << (held & 63)
		for held += width; held >= 8; held -= 8 {
			out = append(out, byte(bits))
			bits >>= 8
		}
	}
	h.out, h.packed = out, h.packed[:0]
}

// end returns dst with the sequence appended.
func (h *hybrid) end() []byte {
	h.endRun()
	h.pack()
	return h.out
}
