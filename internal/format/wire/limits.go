package wire

import (
	"errors"
	"fmt"
	"math"
)

// The limits, which docs/limits.md explains.
const (
	DefaultMaxChunkBytes = 1 << 30
	MaxChunkBytes        = min(math.MaxUint32, Overrun-1) // positions are stored in 32 bits

	maxMetadataBytes = 32 << 20
	maxNesting       = 64 // of inline structs, and of metadata elements

	// A leak profiler's reference chain nests some 500 constants.
	maxConstantNesting = 2048
	maxExpansion       = 64 << 20
	valueCost          = 16
)

// ErrLimit is wrapped by every error that refuses input for being past a limit.
var ErrLimit = errors.New("limit exceeded")

// ErrChunkSize is the [ErrLimit] that the caller can raise.
var ErrChunkSize = fmt.Errorf("chunk size %w", ErrLimit)

// TooLarge returns the [ErrChunkSize] for a chunk whose size is known.
func TooLarge(size int64, limit int) error {
	return fmt.Errorf("%w: it has %d bytes, and at most %d are allowed", ErrChunkSize, size, limit)
}

// An Expansion bounds how far one event unfolds when its constants refer to
// each other: a few bytes can describe a tree of any size.
type Expansion struct {
	left  int
	depth int
	err   error
}

// Reset starts on an event of the given size.
func (x *Expansion) Reset(eventBytes int) {
	*x = Expansion{left: maxExpansion + min(eventBytes, Overrun/valueCost)*valueCost}
}

// Spend accounts for one value with n bytes of content, and reports whether to go on.
func (x *Expansion) Spend(n int) bool {
	if x.left -= valueCost + n; x.left < 0 && x.err == nil {
		x.err = fmt.Errorf("%w: its constants expand to more than %d MiB", ErrLimit, maxExpansion>>20)
	}
	return x.err == nil
}

// SpendValues is [Expansion.Spend] for n values without content.
func (x *Expansion) SpendValues(n int) bool {
	return x.Spend((min(n, Overrun/valueCost) - 1) * valueCost)
}

// Enter accounts for a level of nesting, and reports whether to go on. If so, call Leave after it.
func (x *Expansion) Enter() bool {
	if x.depth >= maxConstantNesting && x.err == nil {
		x.err = fmt.Errorf("%w: its constants nest more than %d deep", ErrLimit, maxConstantNesting)
	}
	if !x.Spend(0) {
		return false
	}
	x.depth++
	return true
}

// Leave undoes Enter.
func (x *Expansion) Leave() { x.depth-- }

// Err returns the limit that the event has passed, if any.
func (x *Expansion) Err() error { return x.err }
