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
	return func(yield func(*timeline.Collection, error) bool) {
		_, err := WalkCollections(r, func(c *timeline.Collection) error {
			if !yield(c, nil) {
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

// ReadTimeline returns all [Collections] at once, for tests and small files.
// With an error it also returns what was read before it.
func ReadTimeline(r *Reader) (*timeline.Timeline, error) {
	t := new(timeline.Timeline)
	var err error
	t.JVMs, err = WalkCollections(r, func(c *timeline.Collection) error {
		t.Collections = append(t.Collections, *c)
		return nil
	})
	return t, err
}
