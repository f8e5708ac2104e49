package assemble

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/timeline"
)

const (
	safepointEvent = "jdk.SafepointBegin"
	operationEvent = "jdk.ExecuteVMOperation"
)

// A piece is an event during which the application is stopped. The pieces of one
// stop follow or enclose each other, and a threshold can leave out any of them.
type piece struct {
	interval
	role         role
	gcID         uint32   // of a pause
	safepoint    int64    // the JVM's number for the stop, or 0
	name, thread string   // of an operation; a pause has its cause as its name
	of           *pauseOf // of a pause, if the visitor wants it
}

type pauseOf struct {
	collection *timeline.Collection
	pause      *timeline.Pause
}

type role uint8

const (
	reaching role = iota
	operating
	pausing
	leaving
)

var pieceRoles = map[string]role{
	safepointEvent:                      reaching,
	"jdk.SafepointStateSynchronization": reaching,
	operationEvent:                      operating,
	"jdk.SafepointEnd":                  leaving,
}

func piecesOf(role role) func(*partReader, *wire.Type) pass.Handler {
	return func(r *partReader, t *wire.Type) pass.Handler {
		id, atSafepoint := value.Compile(t, "safepointId"), value.Compile(t, "safepoint")
		name, caller := r.texts(t, "operation", plainText), r.texts(t, "caller", javaThreadName)
		return pass.OneByOne(func(p int) {
			// Other operations, such as handshakes, run beside the application.
			if role != operating || r.Bool(r.Get(atSafepoint, p)) {
				r.part.pieces = append(r.part.pieces, piece{r.interval(t, p), role, 0, r.integer(id, p), name.stringOf(p), caller.stringOf(p), nil})
			}
		})
	}
}

// heldPieces is how many of the latest pieces are held back, as the rest of their stops may be in later chunks.
const heldPieces = 1 << 14

// A stopQueue joins the pieces of one JVM into stops.
type stopQueue struct {
	pieces   []piece
	unplaced []unplacedPause
	kept     int // the number that the last release left
}

func (q *stopQueue) addPauses(c *timeline.Collection, d *draft, refer bool) {
	for i := range c.Pauses {
		p := piece{interval: newInterval(c.Pauses[i].Start.UnixNano(), c.Pauses[i].Duration), role: pausing, gcID: c.GCID, name: c.Cause}
		if refer {
			p.of = &pauseOf{c, &c.Pauses[i]}
		}
		if d.unplaced {
			q.unplaced = append(q.unplaced, unplacedPause{p, d.time})
		} else {
			q.pieces = append(q.pieces, p)
		}
	}
}

// isFull reports whether a release is due. Waiting until the queue has doubled keeps the cost of sorting low.
func (q *stopQueue) isFull() bool {
	return len(q.pieces)+len(q.unplaced) > 2*max(q.kept, heldPieces)
}

func (q *stopQueue) sort() {
	slices.SortStableFunc(q.pieces, func(a, b piece) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.role, b.role)) })
}

// A holdFunc reports whether later chunks may add to the stop with these pieces, which so many later pieces follow.
// It is asked about the stops in order.
type holdFunc func(pieces []piece, bounds interval, later int) bool

// holdLatest holds back the stops of the latest pieces, and any that is near one of the awaited times, in which a pause may still be added.
func holdLatest(latest int, awaited []interval) holdFunc {
	awaitedUntil := int64(math.MinInt64)
	return func(_ []piece, bounds interval, later int) bool {
		for ; len(awaited) > 0 && awaited[0].Start <= bounds.End+longestHandover; awaited = awaited[1:] {
			awaitedUntil = max(awaitedUntil, awaited[0].End)
		}
		return later < latest || bounds.Start <= awaitedUntil
	}
}

// release visits the stops that are not held back.
func (q *stopQueue) release(jvm *timeline.JVM, hold holdFunc, visit func(*timeline.Stop, *pauseOf) error) error {
	q.sort()
	if len(q.unplaced) > 0 {
		q.pieces, q.unplaced = place(q.unplaced, q.pieces), nil
		q.sort()
	}
	rest, kept := q.pieces, q.pieces[:0]
	for len(rest) > 0 {
		n, bounds := firstStop(rest)
		if hold(rest[:n], bounds, len(rest)-n) {
			kept = append(kept, rest[:n]...)
		} else if err := visit(newStop(jvm, rest[:n], bounds)); err != nil {
			return err
		}
		rest = rest[n:]
	}
	clear(q.pieces[len(kept):])
	q.pieces, q.kept = kept, len(kept)
	return nil
}

// longestHandover is the most time that is taken to lie between all threads having stopped and the start of a GC pause.
// The operation would bridge that gap, but it is left out if it is shorter than its threshold.
const longestHandover = int64(time.Millisecond)

// firstStop returns how many of the sorted pieces belong to the first stop, and its bounds.
func firstStop(pieces []piece) (n int, bounds interval) {
	const longestGap = int64(time.Second) // within one safepoint, in case a damaged file repeats its number
	bounds = pieces[0].interval
	safepoint, justReached := int64(0), false
	for ; n < len(pieces); n++ {
		p := &pieces[n]
		switch gap := p.Start - bounds.End; {
		case n == 0, gap < 0:
		case safepoint != 0 && p.safepoint == safepoint && gap < longestGap:
		case justReached && p.role == pausing && gap <= longestHandover:
		default:
			return n, bounds
		}
		bounds = bounds.union(p.interval)
		safepoint, justReached = cmp.Or(p.safepoint, safepoint), p.role == reaching
	}
	return n, bounds
}

func newStop(jvm *timeline.JVM, pieces []piece, bounds interval) (s *timeline.Stop, longest *pauseOf) {
	s = &timeline.Stop{JVM: jvm, Start: utc(bounds.Start), Duration: bounds.duration()}
	var pause, operation *piece
	s.Paused, pause = timeIn(pieces, pausing)
	s.Reaching, _ = timeIn(pieces, reaching)
	s.Reaching = min(s.Reaching, s.Duration-s.Paused)
	if pause != nil {
		s.GCID, s.Cause, longest = pause.gcID, pause.name, pause.of
	}
	if _, operation = timeIn(pieces, operating); operation != nil {
		s.Operation, s.Thread = operation.name, operation.thread
	}
	switch atSafepoint := s.Duration - s.Reaching; {
	case s.Reaching > atSafepoint:
		s.Kind = timeline.SafepointStop
	case names.CollectsGarbage(s.Operation), pause != nil && (operation == nil || s.Paused > atSafepoint/10*9):
		s.Kind = timeline.GCStop
	default:
		s.Kind = timeline.OperationStop
	}
	return s, longest
}

// timeIn returns the time that the sorted pieces of one role cover, and the longest of them or nil.
func timeIn(pieces []piece, role role) (covered time.Duration, longest *piece) {
	until := int64(math.MinInt64)
	for i := range pieces {
		if p := &pieces[i]; p.role == role {
			covered += time.Duration(max(p.End-max(p.Start, until), 0))
			until = max(until, p.End)
			if longest == nil || p.duration() > longest.duration() {
				longest = p
			}
		}
	}
	return covered, longest
}

func (r *partReader) stalls(t *wire.Type) pass.Handler {
	thread, size := r.texts(t, "eventThread", javaThreadName), value.Compile(t, "size")
	site := r.texts(t, "stackTrace", r.applicationSite())
	return pass.OneByOne(func(p int) {
		when := r.interval(t, p)
		r.part.stalls = append(r.part.stalls, timeline.Stall{
			Start: utc(when.Start), Duration: when.duration(), Thread: thread.stringOf(p), Size: r.size(size, p), Site: site.stringOf(p),
		})
	})
}
