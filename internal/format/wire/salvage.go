package wire

import (
	"cmp"
	"time"
)

// maxEffort bounds the bytes examined while trying offsets, so that crafted input cannot make the search quadratic.
func maxEffort(chunkBytes int) int { return min(chunkBytes, Overrun/32)*16 + 1<<20 }

func (s *sifter) afford(bytes int) bool {
	if bytes > s.effort {
		return false
	}
	s.effort -= bytes
	return true
}

// findMetadata loads the last sound metadata record.
func (s *sifter) findMetadata() error {
	h, b := &s.Header, s.Data
	stated := int(min(max(h.MetadataOffset, 0), int64(len(b))))
	if h.Finished() && s.useMetadata(stated) {
		return nil
	}
	// The header of an unfinished chunk can be older than its records.
	var candidates []int
	p := HeaderSize
	for p < len(b) {
		id, _, end, ok := s.framed(p)
		if !ok {
			break
		}
		if id == MetadataID {
			candidates = append(candidates, p)
		}
		p = end
	}
	if stated >= p {
		candidates = append(candidates, stated)
	}
	for i := len(candidates) - 1; i >= 0; i-- {
		if s.useMetadata(candidates[i]) {
			return nil
		}
	}
	for p := len(b) - 1; p >= HeaderSize; p-- {
		if b[p] != 0 && s.useMetadata(p) {
			return nil
		}
	}
	switch {
	case h.Flags&FlagCompressed == 0 && h.Finished():
		return errFixedWidth
	case int64(len(b)) < h.Size:
		return errCutMetadata
	}
	return cmp.Or(s.whyUnwritten(), errMetadata)
}

func (s *sifter) useMetadata(p int) bool {
	if p < HeaderSize || p >= len(s.Data) {
		return false
	}
	if s.Meta = s.metadata(p); s.Meta == nil {
		return false
	}
	s.metadataAt = p
	s.MetadataID, _ = Varint(s.Data, SkipVarints(s.Data, p, 4))
	return true
}

// metadata returns the metadata in the record at p, or nil if it is not a sound metadata record.
func (s *sifter) metadata(p int) *Metadata {
	const (
		fewestStrings = 2 // root and metadata
		probe         = 4
	)
	id, body, end, ok := s.framed(p)
	if !ok || id != MetadataID {
		return nil
	}
	body = SkipVarints(s.Data, body, 3)
	// Checking the first few strings rules out most positions cheaply, before any effort is spent on parsing.
	strings, q := Varint(s.Data, body)
	if q > end || strings < fewestStrings || strings > uint64(end-q) {
		return nil
	}
	texts := 0
	for range min(strings, probe) {
		if q < end && s.Data[q] >= StringUTF8 {
			texts++
		}
		q = SkipString(s.Data, q, min(end, q+1<<16))
	}
	if q > end || texts < fewestStrings || !s.afford(end-p) {
		return nil
	}
	return s.cache.get(s.Data[body:end])
}

// resume returns the first position from p on where records can be trusted again, or else end.
func (s *sifter) resume(p, end int) int {
	for ; p < end; p++ {
		if s.Data[p] != 0 && s.trusted(p) {
			break
		}
	}
	return min(p, end)
}

// trusted reports whether a record begins at p, when no sound record leads there.
// It asks for more than sound does, because random bytes now and then pass for a sound record.
func (s *sifter) trusted(p int) bool {
	const witnesses = 2
	id, body, end, ok := s.framed(p)
	switch t := s.Meta.Event(id); {
	case !ok:
		return false
	case id == MetadataID:
		_, _, ok = s.sound(p)
		return ok
	case id == CheckpointID:
		head, ok := s.Checkpoint(p)
		if !ok || head.Delta == 0 && !s.inChunkTime(head.Ticks) && int64(p) != s.Header.CheckpointOffset {
			return false
		}
		constants := 0
		if !s.afford(end-p) || !s.WalkCheckpoint(Range{p, end}, func(*Type, int) {}, func(Entry) { constants++ }) {
			return false
		}
		return constants > 0
	case t == nil || !s.timely(t, body):
		return false
	}
	if _, _, ok = s.sound(p); !ok {
		return false
	}
	// The next records must be sound too. Of one whose type is undeclared, only the size can be checked.
	for range witnesses {
		if end == len(s.Data) {
			break
		}
		id, _, next, ok := s.framed(end)
		if ok && (id <= CheckpointID || s.Meta.Event(id) != nil) {
			_, _, ok = s.sound(end)
		}
		if !ok {
			return false
		}
		end = next
	}
	return true
}

// timely reports whether the event with its fields at body ends during the chunk.
func (s *sifter) timely(t *Type, body int) bool {
	if t.Start == nil || t.Start.Unit != Ticks || t.Start.varintsBefore < 0 {
		return true
	}
	start, _ := Varint(s.Data, t.Start.Seek(s.Data, body))
	var duration uint64
	if f := t.Duration; f != nil && f.Unit == Ticks && f.varintsBefore >= 0 {
		duration, _ = Varint(s.Data, f.Seek(s.Data, body))
	}
	return s.likely(int64(start + duration))
}

// noteTime remembers when the latest sound event began.
func (s *sifter) noteTime() {
	if s.last == 0 {
		return
	}
	if e := s.Record(s.last); e.Type != nil && e.Type.Start != nil && e.Type.Start.Unit == Ticks {
		s.lastTicks, _ = e.Type.Ticks(s.Data, e.Body)
	}
}

// likely reports whether ticks are a plausible time for an event: within the chunk's time, or
// close to an earlier event's, since some producers write events outside the time that the header gives.
func (s *sifter) likely(ticks int64) bool {
	const near = 10 * time.Second
	distance := time.Duration(s.Clock.Span(ticks - s.lastTicks)).Abs()
	return s.inChunkTime(ticks) || distance < min(near, time.Duration(s.Clock.Span(s.lastTicks)/2))
}

func (s *sifter) inChunkTime(ticks int64) bool {
	const second, day = int64(1e9), int64(24 * 3600e9)
	h := &s.Header
	// A JVM's ticks start near zero. Allowing a whole second before an early chunk would let any small number pass for a time.
	early := second
	if h.StartTicks > 0 {
		early = min(early, s.Clock.Span(h.StartTicks)/2)
	}
	late := second
	if !h.Finished() || h.DurationNanos == 0 {
		late = day
	}
	since := s.Clock.Span(ticks - h.StartTicks)
	return since >= -early && since-late <= h.DurationNanos
}
