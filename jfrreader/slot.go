package jfrreader

import "github.com/jfrkit/jfrkit/internal/format/wire"

// A slot holds one piece of the input at a time. Its memory is reused from
// chunk to chunk, which is what keeps a pass free of allocation.
type slot struct {
	strict bool // any damage ends the pass

	name    string
	number  int
	piece   wire.Piece
	fault   *FormatError // instead of a piece
	failure error        // instead of either: the input could not be read

	turn     turn
	buffer   []byte
	wire     wire.Chunk
	decoder  decoder
	chunk    *Chunk   // nil unless the piece is readable
	parts    []*Chunk // views of chunk
	reported int      // of the damage in the pools
}

// load checks the piece, and reports whether it is a chunk for the caller to see.
func (s *slot) load(r *Reader) bool {
	s.wire.Damage, s.reported = nil, 0
	if s.fault != nil || s.failure != nil || !s.wire.Load(s.piece, &r.metadata) || s.strict && len(s.wire.Damage) > 0 {
		return false
	}
	if s.piece.Skipped && !r.showsSkipped {
		return false // it was loaded for its constants
	}
	s.chunk = newChunk(s, &s.decoder, s.wire.Runs)
	return true
}

func (s *slot) loadDamage() []wire.Damage {
	if w := &s.wire; s.chunk != nil && !s.strict && w.Undeclared.Records > 0 {
		return append(w.Damage, wire.Damage{Offset: w.Offset, Lost: int64(w.Undeclared.Bytes), Err: ErrUndeclared})
	}
	return s.wire.Damage
}

// lateDamage returns the damage that use of the chunk has met since the last call.
func (s *slot) lateDamage() []wire.Damage {
	if s.chunk == nil {
		return nil
	}
	damage := s.wire.PoolDamage()[s.reported:]
	s.reported += len(damage)
	return damage
}

func (s *slot) release() {
	if s.chunk != nil {
		s.chunk.expire()
		s.chunk = nil
	}
	for _, part := range s.parts {
		part.expire()
	}
	s.piece, s.parts = wire.Piece{}, nil
}

func (s *slot) formatError(d wire.Damage) *FormatError {
	return &FormatError{Name: s.name, Chunk: s.number, Offset: d.Offset, Lost: d.Lost, Err: d.Err}
}
