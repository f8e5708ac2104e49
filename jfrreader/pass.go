package jfrreader

import (
	"cmp"
	"iter"
	"runtime"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// Chunks returns the chunks of the recording, in file order.
// A chunk, with its events and values, is valid until the next step of the loop.
func (r *Reader) Chunks() iter.Seq2[*Chunk, error] {
	return MapChunks(r, r.loaders(), func(c *Chunk) (*Chunk, error) { return c, nil })
}

// loaders returns the number of workers for a loop that uses one chunk at a time. A second one loads the next chunk meanwhile.
func (r *Reader) loaders() int {
	if r.readAhead {
		return min(2, runtime.GOMAXPROCS(0))
	}
	return 1
}

// MapChunks calls f on each chunk, on up to workers goroutines, and returns the
// results in file order. Zero workers means one for each processor. Fewer run
// when the chunks in hand would exceed 128 MiB together.
//
// A chunk stays valid until the loop has finished with its result.
// The first error ends the loop. Leaving it waits for running calls of f and for a read in progress.
// As f may run on another goroutine, the caller cannot recover from a panic in it.
func MapChunks[T any](r *Reader, workers int, f func(*Chunk) (T, error)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var zero T
		if err := r.begin(); err != nil {
			yield(zero, err)
			return
		}
		defer r.end()
		for j := range startJobs(r, workers, f) {
			err := cmp.Or(r.closedError(), j.failure)
			if err == nil {
				err = r.reportAll(j.slot, j.loadDamage())
			}
			if err == nil && (j.chunk != nil || j.piece.Skipped) {
				r.decoded, err = true, j.err
			}
			if err == nil && r.onDamage == nil {
				err = r.reportAll(j.slot, j.lateDamage())
			}
			if err != nil {
				yield(zero, err)
				return
			}
			if j.chunk == nil {
				continue
			}
			more := yield(j.result, nil)
			if err = r.reportAll(j.slot, j.lateDamage()); !more {
				r.unreported = err
				return
			} else if err != nil {
				yield(zero, err)
				return
			}
		}
		if r.closed {
			yield(zero, errClosed)
		} else if !r.decoded && r.firstFault != nil {
			yield(zero, r.firstFault)
		}
	}
}

func (r *Reader) begin() error {
	if err := r.closedError(); err != nil {
		return err
	} else if r.started {
		return errReused
	}
	r.started, r.iterating = true, true
	return nil
}

func (r *Reader) end() {
	r.iterating = false
	r.closeInput()
}

func (r *Reader) closedError() error {
	if r.closed {
		return errClosed
	}
	return nil
}

func (r *Reader) reportAll(s *slot, damage []wire.Damage) error {
	if fault := s.fault; fault != nil {
		s.fault = nil
		return r.report(fault)
	}
	for _, d := range damage {
		if err := r.report(s.formatError(d)); err != nil {
			return err
		}
	}
	return nil
}
