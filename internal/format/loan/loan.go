// Package loan lets jfrwriter see the bytes behind a jfrreader.Value,
// so that it can copy them, without either package exporting a way in.
package loan

import (
	"sync/atomic"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A Loan is the time in which a reader's caller may use one chunk.
// Readers reuse the memory of chunks, so only the loan tells one chunk from the next.
type Loan struct {
	Chunk *wire.Chunk
	Ended atomic.Bool
}

// A Value is the field Field at position Pos of a chunk. A missing value has no Loan.
type Value struct {
	*Loan
	Field *wire.Field
	Pos   int
}

// Open is a func(jfrreader.Value) Value, which jfrreader sets. It panics if the loan has ended.
var Open any
