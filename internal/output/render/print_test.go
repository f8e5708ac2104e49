package render_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

var formats = []render.Format{render.Text, render.JSON, render.JSONLines}

func printTo(w io.Writer, recording []byte, o render.Options) (int, error) {
	r, err := jfrreader.FromBytes(recording, &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }})
	if err != nil {
		return 0, err
	}
	defer r.Close()
	return render.Events(w, r, &o)
}

func printed(t *testing.T, recording []byte, o render.Options) (text []byte, events int) {
	t.Helper()
	var b bytes.Buffer
	events, err := printTo(&b, recording, o)
	if err != nil {
		t.Fatal(err)
	}
	return b.Bytes(), events
}

func TestText(t *testing.T) {
	o := render.Options{StackDepth: 5}
	text, _ := printed(t, craft.Everything().Bytes(), o)
	const want = `test.Everything {
  startTime = 2026-01-31 12:00:00.000000 Z
  duration = 500 ns
  eventThread = "main" (javaThreadId = 1)
  stackTrace = [
    libc.so.read line: 10
    N/A
  ]
  flag = true
  small = -2
  letter = 'é'
  count = 0
  size = 2147483648
  share = 0.25
  name = "name"
  note = "hé"
  numbers = [
    7
    8
  ]
  points = [
    {
      x = 1
      y = 2
    }
    {
      x = 3
      y = 4
    }
  ]
  node = {
    id = 1
    next = {
      id = 2
      next = N/A
    }
  }
}
`
	if !strings.Contains(string(text), want) {
		t.Errorf("got\n%s\nwant it to hold\n%s", text, want)
	}
}

func TestLinesHoldTheSameEventsAsTheDocument(t *testing.T) {
	for _, recording := range [][]byte{craft.Everything().Bytes(), testenv.Unpacked(t, testenv.Recording("jdk25-g1-list.jfr.gz"))} {
		var document struct{ Recording struct{ Events []any } }
		text, n := printed(t, recording, render.Options{Format: render.JSON, StackDepth: 3})
		if err := json.Unmarshal(text, &document); err != nil {
			t.Fatal(err)
		}
		var events []any
		text, _ = printed(t, recording, render.Options{Format: render.JSONLines, StackDepth: 3})
		for line := range bytes.Lines(text) {
			var e any
			if err := json.Unmarshal(line, &e); err != nil {
				t.Fatal(err)
			}
			events = append(events, e)
		}
		if diff := cmp.Diff(document.Recording.Events, events); diff != "" || len(events) != n {
			t.Errorf("%d lines for %d events; -document +lines:\n%s", len(events), n, diff)
		}
	}
}

func TestExpansionIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("expands values up to the limits")
	}
	c := craft.New(10)
	c.Struct("test.Node", "left *test.Node", "right *test.Node")
	c.EventType("test.Bomb", "startTime", "root *test.Node")
	c.Event("test.Bomb", craft.StartTicks, 1)
	var entries [][]byte
	for key := 1; key <= 100; key++ {
		entries = append(entries, craft.Values(key, key+1, key+1))
	}
	c.Checkpoint(c.Pool("test.Node", entries...))
	for _, format := range formats {
		if _, err := printTo(io.Discard, c.Bytes(), render.Options{Format: format}); !errors.Is(err, jfrreader.ErrLimit) {
			t.Errorf("format %d: got %v, want ErrLimit", format, err)
		}
	}
}

func TestNoAllocationPerJSONEvent(t *testing.T) {
	chunk := testenv.Unpacked(t, testenv.Recording("jdk17-g1-mixed.jfr.gz"))
	var events int
	allocations := func(copies int) float64 {
		recording := bytes.Repeat(chunk, copies)
		return testing.AllocsPerRun(1, func() { events, _ = printTo(io.Discard, recording, render.Options{Format: render.JSON}) })
	}
	if extra := -allocations(3) + allocations(9); extra > float64(events)/100 {
		t.Errorf("six more chunks take %v allocations, for %d events in all", extra, events)
	}
}

// FuzzPrint checks that any input prints as valid JSON, and as text that cannot steer a terminal.
func FuzzPrint(f *testing.F) {
	f.Add(craft.Everything().Bytes())
	c := craft.New(2)
	c.EventType("test.\x1b]0;title\a", "startTime", "\u009b2J\u202e java.lang.String")
	c.Event("test.\x1b]0;title\a", craft.StartTicks, "\r\u202e\x7f")
	f.Add(c.Bytes())
	f.Fuzz(func(t *testing.T, recording []byte) {
		for _, format := range formats {
			var b bytes.Buffer
			_, err := printTo(&b, recording, render.Options{Format: format, StackDepth: 5})
			if bytes.ContainsFunc(b.Bytes(), func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
				t.Errorf("format %d prints a control character: %q", format, &b)
			}
			if err == nil && format == render.JSON && !json.Valid(b.Bytes()) {
				t.Errorf("invalid JSON: %s", &b)
			}
		}
	})
}
