package wire

import (
	"errors"
	"fmt"
	"slices"
)

// This file says what is missing from a chunk that its writer has not completed.

// ErrUnfinished marks a chunk that its producer did not finish, but whose records are all whole.
var ErrUnfinished = errors.New("unfinished: the JVM was killed or is still writing")

// ErrNotFlushed is the [ErrUnfinished] of a chunk that has no types yet, as every chunk of a healthy JVM has for up to a second.
var ErrNotFlushed = fmt.Errorf("%w, and nothing in the chunk can be read before its first flush", ErrUnfinished)

const endChunkSooner = "; JDK 8, JDK 11 and profilers write %s only when a chunk ends, so next time stop or dump the recording before the process is killed"

var (
	errNoMetadata  = fmt.Errorf("the writer stopped before the chunk's metadata, or has yet to write it, so no event can be decoded"+endChunkSooner, "it")
	errNoConstants = cutError(fmt.Sprintf("the writer stopped before the end of the chunk, so its events were read, but their stacks and threads were never written"+endChunkSooner, "those"))
)

// hasPlaceholder reports whether the size is the one that async-profiler states until it has ended the chunk.
func (h Header) hasPlaceholder() bool { return h.Size == 1<<30 && h.CheckpointOffset == 0 }

// whyUnwritten returns why a chunk in which no metadata was found has none, or nil if it should have.
func (s *sifter) whyUnwritten() error {
	h := ParseHeader(s.Data) // as written: the scanner clears offsets that it does not believe
	switch {
	case h.MetadataOffset != 0 || h.CheckpointOffset != 0 || s.Header.MetadataOffset != 0:
		return nil
	case h.State != 0 && len(s.Damage) == 0:
		return ErrNotFlushed
	}
	s.Damage = slices.DeleteFunc(s.Damage, func(d Damage) bool { return errors.Is(d.Err, errHeader) })
	return errNoMetadata
}

// checkUnflushed looks at the events that lie beyond the size in the header. A JVM writes
// events as its buffers fill, but the classes, stacks and threads in them only at its next flush.
func (s *sifter) checkUnflushed() {
	if s.Header.Size < HeaderSize || s.Header.Size >= int64(len(s.Data)) {
		return
	}
	lacking := 0
	for e := range s.Events() {
		if int64(e.Start) >= s.Header.Size && s.lacksConstant(e) {
			lacking++
		}
	}
	if lacking > 0 {
		s.Damage = append(s.Damage, s.damage(int(s.Header.Size), int(s.Header.Size), fmt.Errorf(
			"the JVM was killed, or the file was copied, between two flushes: a class, stack, thread or text is null in %s, as only the next flush would have written it",
			countEvents(lacking))))
	}
}

// lacksConstant reports whether a field of e has a key, other than the 0 that stands for none, which no constant has.
func (s *sifter) lacksConstant(e Event) bool {
	p := e.Body
	for i := range e.Type.Fields {
		f, at := &e.Type.Fields[i], p
		p = f.Skip(s.Data, p, e.End)
		if !f.Array && !f.Pooled && f.Type.Kind == String && s.Data[at] == StringPooled {
			at++
		} else if f.Array || !f.Pooled {
			continue
		}
		if key, _ := Varint(s.Data, at); key != 0 && s.Pool(f.Type).Find(key) < 0 {
			return true
		}
	}
	return false
}
