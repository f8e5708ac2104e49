package gcjson

import (
	"encoding/json"
	"io"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/timeline"
)

// A line is one stop or stall of a running JVM. Its members are like the items of a [List].
type line struct {
	Stop  *stop  `json:"stop,omitempty"`
	Pause *pause `json:"pause,omitempty"`
	Stall *stall `json:"stall,omitempty"`
}

// WriteStopLine writes a stop as a document on one line, with the longest pause in it unless p is nil.
func WriteStopLine(w io.Writer, s *timeline.Stop, c *timeline.Collection, p *timeline.Pause) error {
	l := line{Stop: newStop(s, 0)}
	if p != nil {
		l.Pause = newPause(c, p, 0, false)
	}
	return l.write(w)
}

// WriteStallLine writes an allocation stall as a document on one line.
func WriteStallLine(w io.Writer, s *timeline.Stall) error {
	return line{Stall: newStall(s, 0)}.write(w)
}

func (l line) write(w io.Writer) error {
	text, err := json.Marshal(l)
	if err == nil {
		_, err = w.Write(append(display.PrintableJSON(text), '\n'))
	}
	return err
}
