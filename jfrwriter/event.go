package jfrwriter

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// An EventType commits values of T to the [Writer] it was registered with.
// It is safe for concurrent use.
type EventType[T any] struct {
	w    *Writer
	plan *eventPlan
}

// Register declares the struct T as an event type of w. Package schema
// describes the tags. It may be called at any time, and again for the same type.
//
// It refuses, with the reason, a type that JFR cannot express or that would
// break a common reader; see [Options.AllowNonPortable].
func Register[T any](w *Writer) (*EventType[T], error) {
	if err := w.failure(); err != nil {
		return nil, err
	}
	t := reflect.TypeFor[T]()
	c := newCompiler(w.options.AllowNonPortable)
	plan, class, err := c.event(t)
	if err == nil {
		err = w.declare(plan, class, &c.types)
	}
	if err != nil {
		return nil, fmt.Errorf("jfrwriter: register %v: %w", t, err)
	}
	return &EventType[T]{w, plan}, nil
}

// declare gives the event an ID and adds it and the types it needs to the metadata, all or none.
func (w *Writer) declare(plan *eventPlan, event wire.Element, types *typeSet) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	id, known := w.eventIDs[plan.name]
	if !known {
		id = wire.CheckpointID + 1 + uint64(len(w.eventIDs))
	}
	event.Attrs = append(event.Attrs, wire.Attr{Key: "id", Value: strconv.FormatUint(id, 10)})
	if err := types.check(&event); err != nil {
		return err
	}
	types.add(event)
	for i := range types.classes {
		if err := w.types.check(&types.classes[i]); err != nil {
			return err
		}
	}
	for _, class := range types.classes {
		w.types.add(class)
	}
	plan.id, w.eventIDs[plan.name], w.metadata = id, id, nil
	return nil
}

// Commit records ev with the times in its StartTime and Duration fields.
// If StartTime is zero or absent, the event ends now.
//
// The event goes into th's buffer, and a nil EventThread field means th. With a
// nil th it goes into a buffer for which all goroutines take turns.
//
// Commit copies all that ev refers to, so the caller may change any of it
// afterwards. An event that cannot be encoded is left out, and the recording
// goes on. Once a write has failed, every call returns that error.
func (t *EventType[T]) Commit(th *Thread, ev *T) error {
	return t.w.commitWithOwnTimes(th, t.plan, addressOf(ev))
}

// CommitSince is like [EventType.Commit], but the event lasts from start, a
// result of [Writer.Begin], until now, whatever times ev holds.
// A type that has a StartTime field but no Duration records only start.
func (t *EventType[T]) CommitSince(th *Thread, start Ticks, ev *T) error {
	if start <= 0 {
		return t.plan.error(errNoBegin)
	}
	return t.w.commit(th, t.plan, int64(start), max(t.w.clock.now()-int64(start), 0), addressOf(ev))
}

var (
	errNilEvent    = errors.New("the event is nil")
	errNoBegin     = errors.New("the start is not from Begin")
	errOtherWriter = errors.New("the thread belongs to another writer")
)

func (p *eventPlan) error(err error) error {
	return fmt.Errorf("jfrwriter: commit %s: %w", p.name, err)
}

func (w *Writer) commitWithOwnTimes(th *Thread, p *eventPlan, ev address) error {
	if ev.isNil() {
		return p.error(errNilEvent)
	}
	var start time.Time
	var duration int64
	if p.start != nil {
		start = load[time.Time](ev.add(p.start.Offset))
	}
	if p.duration != nil {
		duration = load[int64](ev.add(p.duration.Offset))
	}
	ticks, ok := ticksOf(start)
	switch {
	case ok:
	case !start.IsZero():
		return p.error(timeRangeError(start))
	default:
		if ticks = w.clock.now(); 0 < duration && duration < ticks {
			ticks -= duration
		}
	}
	return w.commit(th, p, ticks, duration, ev)
}

func (w *Writer) commit(th *Thread, p *eventPlan, start, duration int64, ev address) error {
	switch {
	case ev.isNil():
		return p.error(errNilEvent)
	case th == nil:
		th = w.shared
	case th.w != w:
		return p.error(errOtherWriter)
	}

	th.mu.Lock()
	// Close sets the failure before it takes each lock, so no accepted event is lost.
	if err := w.failure(); err != nil || th.closed {
		th.mu.Unlock()
		return cmp.Or(err, errThreadClosed)
	}
	if err := th.encoder.event(p, start, duration, ev); err != nil {
		th.mu.Unlock()
		return p.error(err)
	}
	th.covered.include(periodOf(start, duration))
	if !th.isFull() && th.covered.last < w.deadline.Load() {
		th.mu.Unlock()
		return nil
	}
	th.handOver()
	th.mu.Unlock()
	w.rotateIfDue()
	return w.writeError()
}
