package jfrtest

import (
	"bytes"
	"fmt"
	"iter"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/spelling"
	"github.com/jfrkit/jfrkit/internal/format/structtag"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

var start = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

// Record returns the recording that f writes. It starts at midnight UTC on
// 1 January 2025 and reads no real clock, so the same calls give the same bytes.
// Each event without a StartTime ends at the next microsecond. Calling Flush on the writer ends a chunk.
//
// The writer accepts every valid shape, as with [jfrwriter.Options.AllowNonPortable].
func Record(t testing.TB, f func(*jfrwriter.Writer)) []byte {
	t.Helper()
	return recordFrom(t, start, f)
}

func recordFrom(t testing.TB, start time.Time, f func(*jfrwriter.Writer)) []byte {
	t.Helper()
	var out bytes.Buffer
	w, err := jfrwriter.NewWriter(&out, &jfrwriter.Options{Start: start, Zone: start.Location(), AllowNonPortable: true})
	check(t, err)
	f(w)
	check(t, w.Close())
	return out.Bytes()
}

// Commit registers T with w and commits the events, with the times and threads in their fields.
func Commit[T any](t testing.TB, w *jfrwriter.Writer, events ...T) {
	t.Helper()
	eventType, err := jfrwriter.Register[T](w)
	check(t, err)
	for i := range events {
		check(t, eventType.Commit(nil, &events[i]))
	}
}

// Events returns the events of the type that T's tag names, in file order.
// The recording may be compressed, but not damaged.
//
// A type that the recording does not declare has no events, so a mistyped name passes. [DeclaredEvents] fails on it.
func Events[T any](t testing.TB, recording []byte) []T {
	t.Helper()
	var events []T
	check(t, read(recording, func(r *jfrreader.Reader) iter.Seq2[T, error] { return jfrreader.All[T](r) }, func(ev T) error {
		events = append(events, ev)
		return nil
	}))
	return events
}

// DeclaredEvents is like [Events], but ends the test unless the recording declares the type that T's tag names.
// An empty result then means that no such event happened, and not that the name is wrong.
func DeclaredEvents[T any](t testing.TB, recording []byte) []T {
	t.Helper()
	events := Events[T](t, recording)
	if len(events) > 0 {
		return events
	}
	s, err := structtag.Parse(reflect.TypeFor[T]())
	check(t, err)
	check(t, declares(recording, s.Name))
	return nil
}

// declares returns an error unless the recording has an event type that answers to name.
func declares(recording []byte, name string) error {
	r, err := jfrreader.FromBytes(recording, nil)
	if err != nil {
		return err
	}
	defer r.Close()
	found, names := false, make(map[string]bool)
	err = pass.Run(r, pass.InOrder(func(c *pass.Chunk) error {
		for _, t := range c.Meta.Types {
			if t.Event {
				found, names[t.Name] = found || t.AnswersTo(func(s string) bool { return s == name }), true
			}
		}
		return nil
	}))
	if err != nil || found {
		return err
	}
	if nearest, _ := spelling.Nearest(name, slices.Values(slices.Sorted(maps.Keys(names)))); nearest != "" {
		return fmt.Errorf("the recording does not declare the event type %q; the nearest is %q", name, nearest)
	}
	return fmt.Errorf("the recording does not declare the event type %q, nor any other", name)
}

// read calls use on each item that items finds in the recording.
func read[T any](recording []byte, items func(*jfrreader.Reader) iter.Seq2[T, error], use func(T) error) error {
	r, err := jfrreader.FromBytes(recording, nil)
	if err != nil {
		return err
	}
	defer r.Close()
	for item, err := range items(r) {
		if err == nil {
			err = use(item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func check(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatalf("jfrtest: %v", err)
	}
}
