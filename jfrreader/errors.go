package jfrreader

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/jfrkit/jfrkit/internal/format/repository"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// ErrUnfinished is the cause in a [FormatError] for a chunk that its JVM did
// not finish, although every record in it is whole. Nothing that the JVM flushed is lost.
var ErrUnfinished = wire.ErrUnfinished

// ErrUndeclared is the cause in a [FormatError] for records whose type the chunk does not declare.
// They are legal and every reader skips them, so it goes only to [Options.OnDamage] and is otherwise no error.
var ErrUndeclared = wire.ErrUndeclared

// ErrGap is the cause in a [FormatError] when [Follow] has missed chunks, because
// the JVM deleted them before they were opened. It goes on with the chunk that is named.
var ErrGap = repository.ErrGap

// ErrLimit is wrapped by errors for input that is past a limit, such as
// [Options.MaxChunkBytes]. Reading does not go on after one.
var ErrLimit = wire.ErrLimit

var (
	errReused = errors.New("jfrreader: a Reader makes one pass, and this one has made it")
	errClosed = fmt.Errorf("jfrreader: %w", fs.ErrClosed)
	errExited = errors.New("jfrreader: the function for a chunk ended its goroutine without returning")
)

// A FormatError describes a damaged or unreadable part of the input.
// If the input is cut short, it wraps [io.ErrUnexpectedEOF].
type FormatError struct {
	Name   string // the file, with the member if it is a directory or an archive; empty for a stream
	Chunk  int    // counting from 1 within Name; 0 if the fault is in no chunk
	Offset int64  // in the decompressed bytes of Name
	Lost   int64  // bytes skipped or missing from Offset on, if known
	Err    error
}

func (e *FormatError) Error() string {
	s := "jfrreader: "
	if e.Name != "" {
		s += e.Name + ": "
	}
	switch {
	case e.Chunk > 0:
		s += fmt.Sprintf("chunk %d, offset %d: ", e.Chunk, e.Offset)
	case e.Offset > 0:
		s += fmt.Sprintf("offset %d: ", e.Offset)
	}
	return s + e.Err.Error()
}

func (e *FormatError) Unwrap() error { return e.Err }
