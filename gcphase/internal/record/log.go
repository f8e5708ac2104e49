package record

import (
	"bufio"
	"fmt"
	"io"
	"time"
)

// A Level is how detailed a line of the log is.
type Level string

// The levels.
const (
	Info  Level = "info"
	Debug Level = "debug"
	Trace Level = "trace"
)

// A Log writes lines as HotSpot's -Xlog does. A nil Log writes nothing.
type Log struct {
	out    *bufio.Writer
	failed error
}

// NewLog returns a log that writes to w, or nil if w is nil.
func NewLog(w io.Writer) *Log {
	if w == nil {
		return nil
	}
	return &Log{out: bufio.NewWriterSize(w, 64<<10)}
}

// Printf writes a line.
func (l *Log) Printf(uptime time.Duration, level Level, tags, format string, args ...any) {
	if l != nil {
		fmt.Fprintf(l.out, "[%.3fs][%-5s][%-15s] ", uptime.Seconds(), level, tags)
		fmt.Fprintf(l.out, format, args...)
		l.failed = l.out.WriteByte('\n') // errors stick
	}
}

func (l *Log) flush() {
	if l != nil {
		l.failed = l.out.Flush()
	}
}

func (l *Log) err() error {
	if l == nil || l.failed == nil {
		return nil
	}
	return fmt.Errorf("gcphase: writing the log: %w", l.failed)
}

// Millis returns d in the log's unit.
func Millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
