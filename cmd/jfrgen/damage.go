package main

import (
	"io"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// damages are the ways to break the last chunk of a recording.
var damages = map[string]func(chunk []byte) []byte{
	// A copy that was cut short, or a full disk: the last quarter of the events is missing.
	// A JVM writes its metadata early, so that the rest can be recovered, and jfrwriter writes it last.
	"truncated": func(chunk []byte) []byte {
		h := wire.ParseHeader(chunk)
		end := min(h.CheckpointOffset, h.MetadataOffset)
		events, description := chunk[wire.HeaderSize:end], chunk[end:]
		h.CheckpointOffset -= int64(len(events))
		h.MetadataOffset -= int64(len(events))
		whole := slices.Concat(h.Append(nil), description, events)
		return whole[:len(whole)-len(events)/4-1]
	},

	// A JVM that was killed after a flush: all is there, but the header never came to say so.
	"unfinished": func(chunk []byte) []byte {
		h := wire.ParseHeader(chunk)
		h.State, h.Flags = 2, h.Flags&^wire.FlagFinal
		copy(chunk, h.Append(nil))
		return chunk
	},
}

// lastChunk passes on all chunks but the last. It relies on jfrwriter writing each with one call.
type lastChunk struct {
	out   io.Writer
	chunk []byte
}

func (l *lastChunk) Write(chunk []byte) (int, error) {
	if _, err := l.out.Write(l.chunk); err != nil {
		return 0, err
	}
	l.chunk = append(l.chunk[:0], chunk...)
	return len(chunk), nil
}
