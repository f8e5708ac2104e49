// Package render prints events and their types, as text or as the JDK's JSON.
package render

import (
	"io"
	"runtime"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/jfrreader"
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

// Events prints the selected events of r, ordered by their end within each chunk, and returns their number.
func Events(w io.Writer, r *jfrreader.Reader, o *Options) (printed int, err error) {
	// More goroutines than this only wait for the writer.
	const mostPrinters = 4
	printers := make([]printer, min(runtime.GOMAXPROCS(0), mostPrinters))
	for i := range printers {
		if printers[i] = newJSONPrinter(o); o.Format == Text {
			printers[i] = &textPrinter{stackDepth: o.StackDepth}
		}
	}
	out := &document{w: w}
	if o.Format == JSON {
		out.open, out.separator, out.close = jsonOpen, jsonSeparator, jsonClose
	}
	lanes := newLanes(printers)
	var orders orderPool
	for order, err := range jfrreader.MapChunks(r, 2, func(c *jfrreader.Chunk) (*order, error) {
		return orders.sort(wire.Of(c), o), nil
	}) {
		if err == nil {
			err = lanes.print(out, order)
		}
		if err != nil {
			return printed, err
		}
		printed += len(order.events)
		orders.put(order)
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
		d.begun, events = true, events[len(d.separator):]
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
