package repository

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// An openChunk is the chunk that a follower is reading.
type openChunk struct {
	*chunkFile
	data   []byte      // as far as it has been read
	latest wire.Header // which describes data

	delivered wire.Header // as of the end of the last piece
	done      bool
}

var errCut = fmt.Errorf("the file is shorter than its header says: %w", io.ErrUnexpectedEOF)

// read returns what has been flushed since the last call, if anything. Abandoned says that no more will be.
func (c *openChunk) read(o *Options, abandoned bool) (piece wire.Piece, found bool, err error) {
	if c.delivered.Size == int64(len(c.data)) {
		switch err := c.catchUp(o); {
		case errors.Is(err, wire.ErrLimit):
			return wire.Piece{Offset: c.offset}, false, err
		case err != nil && !errors.Is(err, errNoHeader):
			c.done = true
			return fault(c.offset+c.delivered.Size, err), true, nil
		}
	}
	switch {
	case c.delivered.Size < int64(len(c.data)):
		return c.deliver(o.From), true, nil
	case c.latest.Finished():
		c.done = true
	case abandoned:
		c.done = true
		return fault(c.offset+c.delivered.Size, wire.ErrUnfinished), true, nil
	}
	return wire.Piece{}, false, nil
}

// catchUp reads the header, and the bytes that it has published. The file is often
// longer than that, but the constants of the events there may be yet to come.
func (c *openChunk) catchUp(o *Options) error {
	if c.err != nil {
		return c.err
	}
	h, err := readHeader(c.file, c.offset)
	had := len(c.data)
	switch {
	case err != nil || h.MetadataOffset == 0:
		return err
	case h.Finished() && h.End() < o.From:
		c.latest = h
		return nil
	case h.Size > int64(o.Limit):
		return wire.TooLarge(h.Size, o.Limit)
	case h.Size < int64(had):
		return errForeign
	case h.Size == int64(had):
		c.latest = h
		return nil
	}
	switch info, err := c.file.Stat(); {
	case err != nil:
		return err
	case info.Size()-c.offset < h.Size && h.Finished():
		return errCut
	case info.Size()-c.offset < h.Size:
		return nil // a network file system can show the header before the rest
	}
	data := slices.Grow(c.data, int(h.Size)-had)[:h.Size]
	if _, err := c.file.ReadAt(data[had:], c.offset+int64(had)); err != nil {
		return err
	}
	c.data, c.latest = data, h
	return nil
}

// deliver returns the data that no piece has had. What was flushed before from is a piece of its own.
func (c *openChunk) deliver(from int64) wire.Piece {
	piece := wire.Piece{Offset: c.offset, Header: c.latest, Live: true, Resume: int(c.delivered.Size), ResumeNanos: c.delivered.DurationNanos}
	if c.latest.End() < from {
		piece.Skipped = true
	} else if c.latest.StartNanos+c.delivered.DurationNanos < from {
		if h, ok := wire.FlushBefore(c.data, piece.Resume, from); ok {
			piece.Header, piece.Skipped = h, true
		}
	}
	piece.Header.State = 0
	piece.Data, c.delivered = c.data[:piece.Header.Size], piece.Header
	return piece
}

// stepInFile moves to the chunk that follows in the same file, and reports whether there is one.
func (c *openChunk) stepInFile() bool {
	if !c.latest.Finished() {
		return false
	}
	if info, err := c.file.Stat(); err != nil || info.Size()-c.offset <= c.latest.Size {
		return false
	}
	c.offset += c.latest.Size
	*c = openChunk{chunkFile: c.chunkFile, data: c.data[:0]}
	return true
}
