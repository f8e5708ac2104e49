package wire

// A sifter sorts the bytes of a chunk into sound records and damage.
//
// The format has no checksums. A record counts as sound if it follows a sound
// one and its fields, as the metadata declares them, fill it exactly.
type sifter struct {
	*Chunk
	cache      *MetadataCache
	metadataAt int
	effort     int // how many more bytes the search for sound records may examine; see maxEffort
	last       int // the latest sound record, or 0
	tally      tally
	links      map[int]bool               // see linked
	lastTicks  int64                      // the start of an event before the latest damage
	short      map[*Type]int              // into Damage; see skipShort
	padded     []struct{ events, of int } // by Type.Index; nil until spare bytes are met
}

func (s *sifter) sift() {
	defer s.countShaped()
	b := s.Data
	stated := s.Header.Size
	cut := int64(len(b)) < stated
	p := s.acceptRecords(max(s.Resume, HeaderSize))
	for p < len(b) {
		s.noteTime()
		if next, ok := s.skipUndeclared(p); ok {
			p = s.acceptRecords(next)
			continue
		}
		if next, ok := s.skipShort(p); ok {
			p = s.acceptRecords(next)
			continue
		}
		size, id, _ := frame(b, p)
		runsOut := (cut || !s.Header.Finished()) && (size > uint64(len(b)-p) || len(b)-p < 2)
		next := len(b)
		if _, ok := s.Checkpoint(p); runsOut && id == CheckpointID && ok {
			s.Checkpoints = append(s.Checkpoints, Range{p, len(b)})
		} else {
			next = s.resume(p+1, len(b))
		}
		if runsOut && next == len(b) {
			break
		}
		s.Damage = append(s.Damage, s.damage(s.dropSuspect(p), next, ErrRecords))
		s.last = 0
		p = s.acceptRecords(next)
	}
	if !s.Header.Finished() {
		s.checkUnflushed()
	}
	switch {
	case s.Header.hasPlaceholder() && len(s.Checkpoints) == 0:
		s.Damage = append(s.Damage, s.damage(p, len(b), errNoConstants))
	case s.Header.hasPlaceholder():
		s.Damage = append(s.Damage, s.damage(p, len(b), errCutShort))
	case cut || p < len(b):
		s.Damage = append(s.Damage, s.damage(p, max(int(stated), len(b)), errCutShort))
	case !s.Header.Finished() && len(s.Damage) == 0:
		s.Damage = append(s.Damage, s.damage(0, 0, ErrUnfinished))
	}
}

// acceptRecords takes in the sound records from p on, and returns where they end.
func (s *sifter) acceptRecords(p int) int {
	for {
		start := p
		limit := min(p+runBytes, len(s.Data))
		for p = s.acceptEvents(p, limit); p < limit && s.acceptOther(p); p = s.acceptEvents(p, limit) {
			s.last = p
			p = s.Record(p).End
		}
		if p > start {
			s.Runs = append(s.Runs, Range{start, p})
		}
		if p < limit || p == len(s.Data) {
			return p
		}
	}
}

// acceptOther takes in the record at p, which acceptEvents would not, if it is sound.
func (s *sifter) acceptOther(p int) bool {
	id, end, ok := s.sound(p)
	switch {
	case !ok:
	case id == CheckpointID:
		s.Checkpoints = append(s.Checkpoints, Range{p, end})
	case id == MetadataID:
		s.MetaRecords.add(1, end-p)
	default:
		s.Counts[s.Meta.Event(id).Index].add(1, end-p)
		s.Spare.add(1, end-p)
	}
	return ok
}

// framed returns the record at p if it lies within the chunk.
func (s *sifter) framed(p int) (id uint64, body, end int, ok bool) {
	size, id, body := frame(s.Data, p)
	if size > uint64(len(s.Data)-p) || body > p+int(size) {
		return 0, 0, 0, false
	}
	return id, body, p + int(size), true
}

// sound checks the record at p. Of a checkpoint it checks only the head: pools are indexed on first use.
func (s *sifter) sound(p int) (id uint64, end int, ok bool) {
	id, body, end, ok := s.framed(p)
	switch t := s.Meta.Event(id); {
	case !ok:
	case id == CheckpointID:
		_, ok = s.Checkpoint(p)
	case id == MetadataID:
		ok = p == s.metadataAt || s.metadata(p) != nil
	case t == nil || t.loops && !s.afford(end-p):
		ok = false
	default:
		used := t.skipFields(s.Data, body, end, 0)
		ok = used == end || used < end && s.leavesSpareBytes(t) && s.isPadding(t, body, used, end)
	}
	return id, end, ok
}

// leavesSpareBytes reports whether the producer pads events of type t, which is legal. Damage can
// also leave bytes after an event's fields, but rarely, so it counts as padding if one event in eight has it.
func (s *sifter) leavesSpareBytes(t *Type) bool {
	const habitShare = 8
	if s.padded == nil {
		s.padded = make([]struct{ events, of int }, len(s.Counts))
		for p := HeaderSize; p < len(s.Data); {
			id, body, end, ok := s.framed(p)
			if !ok {
				break
			}
			if t := s.Meta.Event(id); t != nil {
				s.padded[t.Index].of++
				if t.skipFields(s.Data, body, end, 0) < end {
					s.padded[t.Index].events++
				}
			}
			p = end
		}
	}
	n := s.padded[t.Index]
	return n.events > 0 && n.events*habitShare >= n.of
}

// isPadding reports whether Data[used:end] can be the padding of the event at body,
// and not other events that a damaged size has swallowed.
func (s *sifter) isPadding(t *Type, body, used, end int) bool {
	id, next, nextEnd, ok := s.framed(used)
	if swallowed := s.Meta.Event(id); ok && swallowed != nil && nextEnd <= end && s.timely(swallowed, next) {
		return false
	}
	const longestPadding = 1 << 10
	return end-used <= longestPadding && s.timely(t, body)
}

// skipUndeclared skips the records of undeclared types at p. They are legal, but damage
// can look the same, so it skips them only if:
//   - the chain of checkpoints leads to none of them;
//   - each begins with a likely time, or else has the type of the one before and no trusted record inside it;
//   - a sound record, or the end of the chunk, follows the last.
func (s *sifter) skipUndeclared(p int) (after int, ok bool) {
	var n Count
	var previousID uint64
	for p < len(s.Data) {
		id, body, end, ok := s.framed(p)
		if ok && (id <= CheckpointID || s.Meta.Event(id) != nil) {
			if _, _, ok = s.sound(p); ok {
				break
			}
		}
		if !ok || !s.afford(1) || s.linked(p) {
			return 0, false
		}
		if ticks, _ := Varint(s.Data, body); !s.likely(int64(ticks)) {
			if n.Records > 0 && id != previousID || !s.afford(end-p) || s.resume(p+1, end) < end {
				return 0, false
			}
		}
		n.add(1, end-p)
		previousID = id
		p = end
	}
	if n.Records > 0 {
		s.Undeclared.add(n.Records, n.Bytes)
		s.last = 0
	}
	return p, n.Records > 0
}

// linked reports whether the chain of checkpoints, followed back from the header, leads to p.
func (s *sifter) linked(p int) bool {
	if s.links == nil {
		s.links = make(map[int]bool)
		for at := s.Header.CheckpointOffset; at >= HeaderSize && at < int64(len(s.Data)) && !s.links[int(at)]; {
			s.links[int(at)] = true
			head, _ := s.Checkpoint(int(at))
			at += head.Delta
		}
	}
	return s.links[p]
}

// dropSuspect drops the event before the damage found at p, since the damage may have begun inside it.
// It keeps the event if the damage clearly begins after it. It returns where the loss begins.
func (s *sifter) dropSuspect(p int) int {
	if s.last == 0 {
		return p
	}
	e := s.Record(s.last)
	id, body, _, ok := s.framed(p)
	next := s.Meta.Event(id)
	beginsIntact := ok && next != nil && s.timely(next, body)
	zerosBeginHere := s.Data[p] == 0 && s.Data[p-1] != 0 && s.Data[min(p+1, len(s.Data)-1)] == 0
	if beginsIntact || zerosBeginHere {
		return p
	}
	if e.Type == nil {
		s.suspects = append(s.suspects, e.Start)
		return p
	}
	s.Counts[e.Type.Index].add(-1, e.Start-e.End)
	s.Runs[len(s.Runs)-1].End = e.Start
	return e.Start
}
