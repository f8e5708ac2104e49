// Package render prints events and their types, as text or as the JDK's JSON.
package render

import (
	"context"
	"errors"
	"io"
	"runtime"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// A Format is a way to print events.
type Format int

// The formats.
const (
	Text      Format = iota
	JSON             // one document, as jfr print --json of JDK 25 writes it
	JSONLines        // the same events, one on each line
)

// Options say which events to print, and how.
type Options struct {
	Format     Format
	Exact      bool // text is not rounded; JSON never is
	StackDepth int
	Types      filter.Types
	Window     filter.Window
}

// A printer appends the events of one chunk at a time. Each goroutine has its own.
type printer interface {
	begin(c *wire.Chunk)
	// appendEvent adds what would separate e from an event before it, then e.
	appendEvent(dst []byte, e wire.Event) ([]byte, error)
}

// Events prints the selected events, ordered by their end within each chunk, and returns their number.
func Events(w io.Writer, recording pass.Source, o *Options) (printed int, err error) {
	// More goroutines than this only wait for the writer.
	const mostPrinters = 4
	printers := make([]printer, min(runtime.GOMAXPROCS(0), mostPrinters))
	for i := range printers {
		if o.Format == Text {
			printers[i] = &textPrinter{stackDepth: o.StackDepth, exact: o.Exact}
		} else {
			printers[i] = newJSONPrinter(o)
		}
	}
	out := &document{w: w}
	if o.Format == JSON {
		out.open, out.separator, out.close = jsonOpen, jsonSeparator, jsonClose
	}
	lanes := newLanes(printers)
	var orders orderPool
	err = pass.Run(recording, pass.Consumer{
		Width: 2, // one chunk is sorted while the one before it is printed
		Read: func(c *pass.Chunk) (pass.Merge, error) {
			order := orders.sort(c.Chunk, o)
			return func() error {
				if err := lanes.print(out, order); err != nil {
					return err
				}
				printed += len(order.events)
				orders.put(order)
				return nil
			}, nil
		},
	})
	if err != nil && !errors.Is(err, context.Canceled) { // which is how the following of a JVM is ended
		return printed, err
	}
	return printed, out.finish()
}

// A document writes its opening only once there is something to print,
// so that unreadable input leaves no output.
type document struct {
	w                      io.Writer
	open, separator, close string
	begun                  bool
}

func (d *document) write(events []byte) error {
	if len(events) == 0 {
		return nil
	}
	if !d.begun {
		if _, err := io.WriteString(d.w, d.open); err != nil {
			return err
		}
		d.begun = true
		events = events[len(d.separator):]
	}
	_, err := d.w.Write(events)
	return err
}

func (d *document) finish() error {
	rest := d.close
	if !d.begun {
		rest = d.open + d.close
	}
	_, err := io.WriteString(d.w, rest)
	return err
}
