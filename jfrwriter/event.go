package jfrwriter

import (
	"errors"
	"fmt"
	"reflect"
	"time"
)

// An EventType commits values of T to the [Writer] it was registered with.
// It is safe for concurrent use.
type EventType[T any] struct {
	w *Writer
	s *structEvent
}

// A structEvent is the registration of a tagged struct.
type structEvent struct {
	registration
	eventTimes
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
	s, err := w.registerStruct(t)
	if err != nil {
		return nil, fmt.Errorf("jfrwriter: register %v: %w", t, err)
	}
	return &EventType[T]{w, s}, nil
}

func (w *Writer) registerStruct(t reflect.Type) (*structEvent, error) {
	c := newCompiler(w.options.AllowNonPortable)
	event, err := c.event(t)
	if err != nil {
		return nil, err
	}
	w.typesMu.Lock()
	defer w.typesMu.Unlock()
	for _, declared := range c.types {
		if err := checkUnique(w.tagged, declared); err != nil {
			return nil, err
		}
	}
	s := &structEvent{eventTimes: event.eventTimes}
	s.name = event.described.Name
	s.prepare = func(inForce *typeSet) (*plan, error) { return c.plan(event, inForce) }
	if err := w.register(&s.registration, c.reshapesStandardType()); err != nil {
		return nil, err
	}
	for _, declared := range c.types {
		w.tagged[declared.Name] = declared
	}
	return s, nil
}

// ID returns the number by which a jdk.ActiveSetting event refers to this type.
// It can change only when other types take over, as at the start of a copy.
func (t *EventType[T]) ID() int64 { return t.w.idOf(&t.s.registration) }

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
	return t.w.commitWithOwnTimes(th, t.s, addressOf(ev))
}

// CommitSince is like [EventType.Commit], but the event lasts from start, a
// result of [Writer.Begin], until now, whatever times ev holds.
// A type that has a StartTime field but no Duration records only start.
func (t *EventType[T]) CommitSince(th *Thread, start Ticks, ev *T) error {
	if start <= 0 {
		return commitError(t.s.name, errNoBegin)
	}
	return t.w.commit(th, t.s, int64(start), max(t.w.clock.now()-int64(start), 0), addressOf(ev))
}

var (
	errNilEvent = errors.New("the event is nil")
	errNoBegin  = errors.New("the start is not from Begin")
)

func (w *Writer) commitWithOwnTimes(th *Thread, s *structEvent, ev address) error {
	if ev.isNil() {
		return commitError(s.name, errNilEvent)
	}
	var start time.Time
	var duration int64
	if s.start != nil {
		start = load[time.Time](ev.add(s.start.Offset))
	}
	if s.duration != nil {
		duration = load[int64](ev.add(s.duration.Offset))
	}
	ticks, ok := ticksOf(start)
	switch {
	case ok:
	case !start.IsZero():
		return commitError(s.name, timeRangeError(start))
	default:
		ticks = w.clock.startToEndNow(duration)
	}
	return w.commit(th, s, ticks, duration, ev)
}

func (w *Writer) commit(th *Thread, s *structEvent, start, duration int64, ev address) (err error) {
	if ev.isNil() {
		return commitError(s.name, errNilEvent)
	}
	if th == nil {
		th = w.shared
	}
	th.mu.Lock()
	p := s.plan.Load()
	if !w.isReady(th, p) {
		if p, err = w.ready(th, &s.registration); err != nil {
			return err
		}
	}
	if err := th.encoder.structEvent(p, s.timed, start, duration, ev); err != nil {
		th.mu.Unlock()
		return commitError(s.name, err)
	}
	if th.covered.include(periodOf(start, duration)); w.isDue(th) {
		return w.release(th)
	}
	th.mu.Unlock()
	return nil
}
