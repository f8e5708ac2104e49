package jfrreader

import (
	"cmp"
	"iter"
	"runtime"
	"sync"
)

// MapParts is like [MapChunks] for work that does not depend on where chunks begin and end.
// It splits the events of a large chunk between the workers, so that all are
// busy even if the recording is a single chunk, as async-profiler's often are.
func MapParts[T any](r *Reader, workers int, f func(Source) (T, error)) iter.Seq2[T, error] {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	running := make(chan struct{}, workers)
	mapChunk := func(c *Chunk) ([]T, error) {
		parts := c.split(workers)
		results, errs := make([]T, len(parts)), make([]error, len(parts))
		do := func(i int) {
			running <- struct{}{}
			defer func() { <-running }()
			errs[i] = errExited
			results[i], errs[i] = f(part{parts[i]})
		}
		var group sync.WaitGroup
		for i := 1; i < len(parts); i++ {
			group.Go(func() { do(i) })
		}
		do(0)
		group.Wait()
		return results, cmp.Or(errs...)
	}
	return func(yield func(T, error) bool) {
		for results, err := range MapChunks(r, workers, mapChunk) {
			if err != nil {
				var zero T
				yield(zero, err)
				return
			}
			for _, result := range results {
				if !yield(result, nil) {
					return
				}
			}
		}
	}
}

// A part hides the methods of a Chunk that would answer for all of it.
type part struct{ Source }

// split returns up to n views of c, each with its share of the events and a decoder of its own.
// Each decodes constants anew, so chunks of the JVM's usual size are better left whole.
func (c *Chunk) split(n int) []*Chunk {
	const smallestPart = 16 << 20
	if n = min(n, int(c.Size()/smallestPart), len(c.runs)); n < 2 {
		return []*Chunk{c}
	}
	for i := range n {
		c.slot.parts = append(c.slot.parts, newChunk(c.slot, new(decoder), c.runs[i*len(c.runs)/n:(i+1)*len(c.runs)/n]))
	}
	return c.slot.parts
}
