package jfrtest

import (
	"cmp"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/eventtext"
	"github.com/jfrkit/jfrkit/internal/format/jdktypes"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

// TextOptions say where the types of a text come from. A nil *TextOptions means those of JDK 25.
type TextOptions struct {
	JDK   int    // the release whose built-in types to use: 17, 21 or 25
	Types []byte // a recording whose types come before the built-in ones
}

// RecordText returns the recording that text describes, with the types of JDK 25.
// The text is what "jfrgen --input" takes: events as "jfrdump print --json" or
// "--jsonl" writes them, or lines in the brief form of the example.
//
// The recording starts with the earliest event that has a date, or else when that of [Record] does.
// It declares only the event types that the text uses. The fields of an unknown type are inferred, and logged.
func RecordText(t testing.TB, text string) []byte {
	t.Helper()
	events := survey(t, text, nil)
	return recordFrom(t, events.Start(start), func(w *jfrwriter.Writer) {
		t.Helper()
		write(t, w, events)
	})
}

// CommitText commits the events of a text, as for [RecordText], to w. Times without a date count from w's start.
func CommitText(t testing.TB, w *jfrwriter.Writer, text string, o *TextOptions) {
	t.Helper()
	write(t, w, survey(t, text, o))
}

func survey(t testing.TB, text string, o *TextOptions) *eventtext.Text {
	t.Helper()
	o = cmp.Or(o, &TextOptions{})
	options := eventtext.Options{JDK: cmp.Or(o.JDK, jdktypes.Latest)}
	if o.Types != nil {
		r, err := jfrreader.FromBytes(o.Types, nil)
		check(t, err)
		defer r.Close()
		options.Types, err = eventtext.ReadTypes(r)
		check(t, err)
	}
	events, err := eventtext.Survey(strings.NewReader(text), options)
	check(t, err)
	return events
}

func write(t testing.TB, w *jfrwriter.Writer, events *eventtext.Text) {
	t.Helper()
	check(t, events.Write(w))
	for _, note := range events.Notes {
		t.Logf("jfrtest: %s", note)
	}
}
