package wire

import "math/bits"

// Nearly every event is some numbers and at most one short string after them.
// Those are checked without decoding, by counting stops: the bytes whose top bit is clear, which end a varint.

// A shape is the count of an event type's numbers, with shapeText set if
// a string follows them. It is zero for a type that is not that simple.
type shape uint8

const (
	shapeText   shape = 0x80
	shapedIDs         = 1 << 8              // the type IDs that can have a shape
	shapedBytes       = 2 * blockBytes      // the longest fields that are checked by shape
	shapedReach       = 3 + shapedBytes + 1 // how far the check may read into a record
)

func shapeOf(t *Type) shape {
	if len(t.Fields) > shapedBytes {
		return 0
	}
	if len(t.steps) == 1 && t.steps[0].text && t.steps[0].varints > 0 {
		return shape(t.steps[0].varints) | shapeText
	}
	for _, s := range t.steps {
		if s.text || s.field != nil || s.bytes > 1 {
			return 0
		}
	}
	return shape(len(t.Fields))
}

// A tally counts events by type ID. Each word holds the number of records in its
// high half and their bytes in its low half, so that one addition updates both.
type tally [shapedIDs]uint64

// acceptShapedGo is the hot loop. It passes over the events that start before limit
// and have their type's shape. It returns where it stopped, and the size of the last event.
func acceptShapedGo(b []byte, p, limit int, shapes *[shapedIDs]shape, counts *tally) (next, lastSize int) {
	for limit = min(limit, len(b)-shapedReach); p < limit; p += lastSize {
		record := (*[shapedReach]byte)(b[p:])
		size, id, body := uint(record[0]), record[1], uint(2)
		if id >= 0x80 {
			body++
			if record[2] != 1 {
				break
			}
		}
		shape, length := shapes[id], size-body
		if shape == 0 || length-1 >= shapedBytes {
			break
		}
		stops := uint64(blockStops((*block)(record[body:])))
		if length > blockBytes {
			stops |= uint64(blockStops((*block)(record[body+blockBytes:]))) << blockBytes
		}
		stops <<= (shapedBytes - length) & 63 // the last byte of the record is now the top bit
		found := uint(bits.OnesCount64(stops))
		if shape&shapeText == 0 {
			// There must be one stop for each field, and the last byte must be a stop.
			// A byte field, or the ninth byte of a varint, ends a value even if its top bit is set.
			// Missing such an end is safe: the fields then end before the record does, never after it.
			if found != uint(shape) || int64(stops) >= 0 {
				break
			}
		} else {
			// Every byte of a short ASCII string is a stop, its tag and length included. So the stops beyond
			// one for each number give the string's size, and its tag and length must be that far from the end.
			// A nine-byte varint could upset the count, so a record that may have one is left to the caller.
			text := found - uint(shape&^shapeText)
			if text-2 >= shapedBytes-2 || ^stops>>((63-text)&63) != 0 ||
				record[size-text] != StringUTF8 || uint(record[size-text+1]) != text-2 ||
				length-found >= MaxVarintLen && hasLongest(stops|(1<<((shapedBytes-length)&63)-1)) {
				break
			}
		}
		counts[id] += 1<<32 | uint64(size)
		lastSize = int(size)
	}
	return p, lastSize
}

// acceptEvents takes in the events that start before limit, until it meets
// another record or an event whose fields do not fill it exactly.
func (s *sifter) acceptEvents(p, limit int) int {
	for b := s.Data; ; {
		if next, lastSize := acceptShaped(b, p, limit, &s.Meta.shapes, &s.tally); next > p {
			s.last = next - lastSize
			p = next
		}
		if p >= limit {
			return p
		}
		size, id, body := frame(b, p)
		t := s.Meta.Event(id)
		if t == nil || size > uint64(len(b)-p) || t.skipFields(b, body, p+int(size), 0) != p+int(size) {
			return p
		}
		s.Counts[t.Index].add(1, int(size))
		s.last = p
		p += int(size)
	}
}

// countShaped adds what acceptShaped has tallied to the chunk's counts.
func (s *sifter) countShaped() {
	for id, n := range s.tally {
		if n > 0 {
			s.Counts[s.Meta.Event(uint64(id)).Index].add(int(n>>32), int(uint32(n)))
		}
	}
}
