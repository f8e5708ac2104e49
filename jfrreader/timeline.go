package jfrreader

import (
	"errors"
	"iter"

	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/timeline"
)

// Collections returns the garbage collections of the recording, in one pass
// whose memory does not grow with the file. Each is the caller's to keep.
//
// The collections of one JVM come in order of their end, except that one whose
// end was not recorded may come later. Their [timeline.JVM] is filled in as the
// pass goes, and is complete when it ends. An error ends the loop, after the
// collections that were read before it. Leaving it waits for a read in progress.
func Collections(r *Reader) iter.Seq2[*timeline.Collection, error] {
	return sequence(func(visit func(*timeline.Collection) error) ([]*timeline.JVM, error) {
		return WalkCollections(r, visit)
	})
}

// sequence turns a walk into an iterator.
func sequence[T any](walk func(visit func(*T) error) ([]*timeline.JVM, error)) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		_, err := walk(func(item *T) error {
			if !yield(item, nil) {
				return errLoopLeft
			}
			return nil
		})
		if err != nil && !errors.Is(err, errLoopLeft) {
			yield(nil, err)
		}
	}
}

var errLoopLeft = errors.New("the loop was left")

// WalkCollections calls visit for each of the [Collections], until it returns an error.
// It also returns the JVMs that wrote the recording, even those that never collected.
func WalkCollections(r *Reader, visit func(*timeline.Collection) error) ([]*timeline.JVM, error) {
	return assemble.Walk(r, visit)
}

// Stops returns every time in which the application could not run, in one pass whose memory does not
// grow with the file. Each is the caller's to keep. The stops of one JVM come in order of their start, except
// that among many thousands one that lies in a collection may come later. Errors are as for [Collections].
func Stops(r *Reader) iter.Seq2[*timeline.Stop, error] {
	return sequence(func(visit func(*timeline.Stop) error) ([]*timeline.JVM, error) {
		return assemble.Visitor{Collection: func(*timeline.Collection) error { return nil }, Stop: visit, BorrowsSpans: true}.Walk(r)
	})
}

// ReadTimeline returns all [Collections], [Stops] and allocation stalls at once, for tests and small files.
// With an error it also returns what was read before it.
func ReadTimeline(r *Reader) (*timeline.Timeline, error) {
	t := new(timeline.Timeline)
	var err error
	t.JVMs, err = assemble.Visitor{Collection: appendTo(&t.Collections), Stop: appendTo(&t.Stops), Stall: appendTo(&t.Stalls)}.Walk(r)
	return t, err
}

func appendTo[T any](list *[]T) func(*T) error {
	return func(item *T) error {
		*list = append(*list, *item)
		return nil
	}
}
