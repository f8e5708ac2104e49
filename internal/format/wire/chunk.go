package wire

import (
	"fmt"
	"iter"
	"slices"
)

// A Chunk is a loaded piece of a recording.
// Once loaded it is safe for concurrent use.
type Chunk struct {
	Piece
	Meta       *Metadata
	MetadataID uint64
	Clock      Clock

	Runs        []Range // the sound records, in stretches of about runBytes
	Checkpoints []Range // the last may be cut short
	Counts      []Count // by Type.Index
	MetaRecords Count
	Undeclared  Count // records of types that the metadata lacks, which are skipped
	Spare       Count // events with unused bytes after their last field
	Damage      []Damage

	suspects    []int // the records, other than events, that damage may reach back into
	indexed     once
	indexedWith *Metadata // nil unless the pools hold the first of the checkpoints
	indexedUpTo int       // how many those are
	pools       []Pool
	touched     []poolMark
	poolDamage  []Damage
}

// A Range is Data[Start:End] of a chunk.
type Range struct{ Start, End int }

// A Count is a number of records and their total size.
type Count struct{ Records, Bytes int }

func (n *Count) add(records, bytes int) {
	n.Records += records
	n.Bytes += bytes
}

// runBytes is the length of a run: the unit in which goroutines share a chunk.
const runBytes = 64 << 10

// An Event is an event record: Data[Start:End], with its fields from Body on.
type Event struct {
	Type             *Type
	Start, Body, End int
}

// Value returns the struct of the event's fields.
func (e Event) Value() Value { return Value{Field: &e.Type.Self, Pos: e.Body} }

// Load makes c the chunk in piece, reusing c's memory, and checks its records.
// It reports whether the chunk can be decoded. Either way, c.Damage lists what is wrong.
// If the piece resumes a chunk, c must have loaded the piece before it, whose constants it keeps.
func (c *Chunk) Load(piece Piece, cache *MetadataCache) bool {
	if piece.Resume == 0 {
		c.Checkpoints, c.indexedWith = c.Checkpoints[:0], nil
	}
	*c = Chunk{
		Piece: piece, Clock: piece.Header.Clock(),
		Runs: c.Runs[:0], Checkpoints: c.Checkpoints, Counts: c.Counts[:0],
		pools: c.pools, touched: c.touched, indexedWith: c.indexedWith, indexedUpTo: c.indexedUpTo,
	}
	c.Damage = slices.Clone(piece.Faults)
	if piece.Data == nil {
		return false
	}
	s := sifter{Chunk: c, cache: cache, effort: maxEffort(len(c.Data))}
	if err := s.findMetadata(); err != nil {
		d := c.damage(c.Resume, len(c.Data), err)
		if !d.LosesEvents() {
			d.Lost = 0
		}
		c.Damage = append(c.Damage, d)
		return false
	}
	c.Counts = slices.Grow(c.Counts, len(c.Meta.Types))[:len(c.Meta.Types)]
	clear(c.Counts)
	s.sift()
	c.Header.advance(piece.ResumeNanos)
	return true
}

// Record returns the record at position p of a run. Its Type is nil unless it is an event.
func (c *Chunk) Record(p int) Event {
	size, id, body := frame(c.Data, p)
	return Event{c.Meta.Event(id), p, body, p + int(size)}
}

// Events returns the events of the chunk, in file order.
func (c *Chunk) Events() iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for _, run := range c.Runs {
			for p := run.Start; p < run.End; {
				e := c.Record(p)
				if e.Type != nil && !yield(e) {
					return
				}
				p = e.End
			}
		}
	}
}

// frame decodes the size and type ID that begin the record at b[p:].
func frame(b []byte, p int) (size, id uint64, body int) {
	if size, id, body = shortFrame(b, p); body != 0 {
		return size, id, body
	}
	size, p = Varint(b, p)
	id, p = Varint(b, p)
	return size, id, p
}

// shortFrame is the usual case of frame, small enough to be inlined. Otherwise body is 0.
func shortFrame(b []byte, p int) (size, id uint64, body int) {
	if p+1 < len(b) && b[p]|b[p+1] < 0x80 {
		return uint64(b[p]), uint64(b[p+1]), p + 2
	}
	return 0, 0, 0
}

// EventError says which event err is about.
func (c *Chunk) EventError(e Event, err error) error {
	return fmt.Errorf("%s event at offset %d: %w", e.Type.Name, c.Offset+int64(e.Start), err)
}

func (c *Chunk) damage(from, to int, err error) Damage {
	return Damage{Offset: c.Offset + int64(from), Lost: int64(to - from), Err: err}
}
