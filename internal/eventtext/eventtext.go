// Package eventtext turns events in JSON into a recording: what "print --json" or
// "print --jsonl" wrote, or lines written by hand. docs/text.md describes the text.
//
// The text is read twice. [Survey] learns what must be known before the first event is
// written: when the recording starts, and the fields of the types that have to be inferred.
package eventtext

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

// Options say where the types come from.
type Options struct {
	Types *Recorded // may be nil
	JDK   int       // the release whose built-in types serve for the names that Types lacks

	// DeclareAll declares the event types that the text does not use too, as a JVM does.
	DeclareAll bool
}

// A Text is events that have been surveyed.
type Text struct {
	// Notes tell the user of what may not be as they meant. There are more after Write.
	Notes []string

	input   io.ReadSeeker
	catalog *catalog

	// These are in the zone of the text's first date, and zero if no event has a date.
	start, first, last time.Time
}

// Survey reads the text for the first time. The input must stay open until it has been written.
func Survey(input io.ReadSeeker, o Options) (*Text, error) {
	c, err := newCatalog(o)
	if err != nil {
		return nil, err
	}
	t := &Text{input: input, catalog: c}
	events := 0
	err = t.each(c.needsInference, func(e event) error {
		events++
		t.noteStart(e.values.member("startTime"))
		return c.survey(e)
	})
	if err == nil && events == 0 {
		err = errors.New("there is no event in it")
	}
	if err == nil {
		t.Notes, err = c.finish()
	}
	t.start = t.first
	if start := o.Types.startAround(t.first); !start.IsZero() {
		t.start = start.In(t.first.Location())
	}
	return t, t.located(err)
}

func (t *Text) noteStart(n *node) {
	if n == nil || n.kind != jsontext.KindString {
		return
	}
	// A date that a recording cannot start at is left for Write to judge.
	at, ok := parseDate(n.text)
	switch {
	case !ok || at.Unix() < 0 || at.Year() > 2261:
	case t.first.IsZero():
		t.first, t.last = at, at
	case at.Before(t.first):
		t.first = at.In(t.first.Location())
	case at.After(t.last):
		t.last = at
	}
}

// Start returns when the recording should start, in the zone of the text's first date.
// That is the earliest date of an event or, if the text has none, the given time.
func (t *Text) Start(otherwise time.Time) time.Time {
	if t.start.IsZero() {
		return otherwise
	}
	return t.start
}

// Write commits the events to w. Times without a date count from w's start.
func (t *Text) Write(w *jfrwriter.Writer) error {
	c := &converter{start: w.Start(), threads: newThreads(), catalog: t.catalog}
	t.catalog.w = w
	err := t.each(func(string) bool { return true }, func(e event) error {
		typ, values, err := c.event(e)
		if err != nil {
			return err
		}
		declared, err := t.catalog.declare(typ)
		if err == nil {
			err = declared.Commit(nil, values)
		}
		if err != nil {
			return &mistake{offset: e.offset, err: err}
		}
		return nil
	})
	if note := c.stacks.warning(); note != "" {
		t.Notes = append(t.Notes, note)
	}
	if c.numberedSettings && t.catalog.Types == nil {
		t.Notes = append(t.Notes, "jdk.ActiveSetting gives event types by numbers that differ from one recording to the next, "+
			"so some settings may now be those of other types: take the types from the recording, or give names for the numbers")
	}
	if types := t.catalog.Types; types != nil && types.jvmsWithin(t.first, t.last) > 1 {
		t.Notes = append(t.Notes, "the text seems to hold the events of several JVMs, which now look like one: "+
			"tools will take their collections for each other's, so convert each JVM's events apart and join the results")
	}
	return t.located(err)
}

// located gives a mistake its line. Counting lines only now costs correct text nothing.
func (t *Text) located(err error) error {
	m, ok := errors.AsType[*mistake](err)
	if !ok {
		return err
	}
	line, err := t.lineAt(m.offset)
	if err != nil {
		return errors.Join(m, err)
	}
	if begins, _ := t.lineAt(m.eventOffset); m.eventOffset > 0 && begins != line {
		return fmt.Errorf("line %d, in the event that begins on line %d: %w", line, begins, m)
	}
	return fmt.Errorf("line %d: %w", line, m)
}

// fieldNames returns the names of t's fields.
func fieldNames(t *wire.Type) (names []string) {
	for i := range t.Fields {
		names = append(names, t.Fields[i].Name)
	}
	return names
}
