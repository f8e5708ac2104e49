package wire

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// Damage is a part of the input that cannot be read as it stands.
type Damage struct {
	Offset int64 // in the stream
	Lost   int64 // bytes skipped or missing; 0 if none are, or their number is unknown
	Err    error
}

// ErrUndeclared marks records of types that their chunk does not declare. They are legal, and no reader can decode them.
var ErrUndeclared = errors.New("skipped records of a type that the metadata does not declare")

// LosesEvents reports whether d keeps something that was written from being read.
func (d Damage) LosesEvents() bool {
	return !errors.Is(d.Err, ErrUnfinished) && !errors.Is(d.Err, ErrUndeclared)
}

// LostEvents reports whether a part of what was written to the chunk cannot be read.
func (c *Chunk) LostEvents() bool { return slices.ContainsFunc(c.Damage, Damage.LosesEvents) }

// errNotRecording marks a stream without any chunk.
var errNotRecording = errors.New("not a JFR recording: it seems to be binary data of another kind")

// The causes of damage within a chunk of any format.
var (
	ErrRecords   = errors.New("damaged records")
	ErrConstants = errors.New("damaged constant pool; some threads, stacks or names will be missing")
)

var (
	errHeader      = errors.New("damaged chunk header")
	errBlankHeader = errors.New("damaged chunk header, as a killed JDK 8 or 11 leaves it: those write header and metadata only when a chunk ends")
	errNotChunk    = errors.New("stray bytes that belong to no chunk")
	errMetadata    = errors.New("damaged metadata, without which no event of the chunk can be decoded")
	errFixedWidth  = errors.New("the chunk declares fixed-width integers, which are not supported")

	errCutShort    = cutError("the chunk is cut short")
	errCutHeader   = cutError("cut short inside a chunk header")
	errCutMetadata = cutError("cut short before the end of the chunk's metadata, without which no event can be decoded")
)

// A cutError is an [io.ErrUnexpectedEOF] in plainer words.
type cutError string

func (e cutError) Error() string { return string(e) }
func (cutError) Unwrap() error   { return io.ErrUnexpectedEOF }

func errVersion(major, minor uint16) error {
	return fmt.Errorf("JFR format %d.%d is not supported, only 0.9, 1.x and 2.x", major, minor)
}

func countEvents(n int) string {
	if n == 1 {
		return "1 event"
	}
	return fmt.Sprint(n, " events")
}
