package gcjson

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/timeline"
)

type stop struct {
	Kind        timeline.StopKind `json:"kind"`
	Start       time.Time         `json:"start"`
	Duration    time.Duration     `json:"durationNs"`
	Reaching    time.Duration     `json:"reachingNs"`
	Paused      time.Duration     `json:"pausedNs"`
	Operation   string            `json:"operation,omitempty"`
	Thread      string            `json:"thread,omitempty"`
	GCID        *uint32           `json:"gcId,omitempty"`
	Cause       string            `json:"cause,omitempty"`
	JVM         int               `json:"jvm"`
	Explanation string            `json:"explanation"`
	Advice      string            `json:"advice,omitempty"`
}

// AddStop adds a stop.
func (l *List) AddStop(s *timeline.Stop) error { return l.stops.add(newStop(s, l.number(s.JVM))) }

func newStop(s *timeline.Stop, jvm int) *stop {
	sentence, advice := explain.JudgeStop(s)
	return &stop{s.Kind, s.Start, s.Duration, s.Reaching, s.Paused, s.Operation, s.Thread, ifKnown(s.GCID, s.Paused > 0), s.Cause, jvm, sentence, advice}
}

type stall struct {
	Start    time.Time     `json:"start"`
	Duration time.Duration `json:"durationNs"`
	Thread   string        `json:"thread"`
	Size     int64         `json:"sizeBytes"`
	Site     string        `json:"site,omitempty"`
	JVM      int           `json:"jvm"`
}

// AddStall adds an allocation stall.
func (l *List) AddStall(s *timeline.Stall) error { return l.stalls.add(newStall(s, l.number(s.JVM))) }

func newStall(s *timeline.Stall, jvm int) *stall {
	return &stall{s.Start, s.Duration, s.Thread, s.Size, s.Site, jvm}
}

// A backlog is a list that has to wait until the pauses are written. It waits as compressed text.
type backlog struct {
	packed bytes.Buffer
	w      *s2.Writer
}

func (b *backlog) add(item any) error {
	if b.w != nil {
		return write(b.w, ",\n", item)
	}
	b.w = s2.NewWriter(&b.packed, s2.WriterConcurrency(1), s2.WriterBlockSize(1<<16))
	return write(b.w, "\n", item)
}

// writeTo writes the list as a further member of an object.
func (b *backlog) writeTo(w *bufio.Writer, key string) (err error) {
	fmt.Fprintf(w, ",\n%q:[", key)
	if b.w != nil {
		if err = b.w.Close(); err == nil {
			_, err = io.Copy(w, s2.NewReader(&b.packed))
		}
	}
	fmt.Fprint(w, "\n]")
	return err
}
