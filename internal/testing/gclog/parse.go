// Package gclog checks timelines against the GC log of the same run. It is for tests.
//
// The log must come from G1 with -Xlog:gc*,gc+phases=trace,gc+phases+task=trace:
//
//	log, err := gclog.Parse(file)
//	...
//	var oracle gclog.Oracle
//	for c := range collections {
//		oracle.Check(log, c)
//	}
//	if err := oracle.Err(); err != nil {
//		t.Error(err)
//	}
package gclog

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// A Log is what a GC log says about each gcId.
type Log map[uint32]*Entry

// An Entry is the lines of one collection.
type Entry struct {
	Pauses           []Pause
	EvacuationFailed bool

	// Times are the per-worker lines in milliseconds, by title.
	Times map[string]Workers
	// Counts are the per-worker lines of work items, by the phase's title and their own.
	Counts map[[2]string]Workers
	// Decimals is the precision of Times.
	Decimals int
}

// A Pause is the line that ends a pause.
type Pause struct {
	Title        string // such as "Pause Young (Normal) (G1 Evacuation Pause)"
	Milliseconds float64
}

// Workers holds the figure of each worker that took part.
type Workers map[int]float64

var (
	linePattern    = regexp.MustCompile(`^(?:\[[^\]]*\])* ?GC\((\d+)\) +(.*)`)
	pausePattern   = regexp.MustCompile(`^(Pause .*?) (?:\S+->\S+ )?([\d.]+)ms$`)
	summaryPattern = regexp.MustCompile(`^(.*?)( \(ms\))?:? +(?:Min:|skipped$)`)
)

// Parse reads a log in HotSpot's unified format.
func Parse(r io.Reader) (Log, error) {
	log := make(Log)
	var phase string     // the title of the latest line of times
	var awaiting Workers // the line whose per-worker figures come next
	var isTime bool      // whether those are times
	lines := bufio.NewScanner(r)
	for lines.Scan() {
		m := linePattern.FindStringSubmatch(lines.Text())
		if m == nil {
			continue
		}
		id, err := strconv.ParseUint(m[1], 10, 32)
		if err != nil {
			return nil, fmt.Errorf("gclog: %w", err)
		}
		e, text := log[uint32(id)], strings.TrimSpace(m[2])
		if e == nil {
			e = &Entry{Times: make(map[string]Workers), Counts: make(map[[2]string]Workers)}
			log[uint32(id)] = e
		}
		if awaiting != nil && awaiting.parse(text) {
			if _, fraction, ok := strings.Cut(strings.Trim(text, "- "), "."); ok && isTime {
				e.Decimals = len(strings.Fields(fraction)[0])
			}
			awaiting = nil
		} else if m := summaryPattern.FindStringSubmatch(text); m != nil {
			awaiting = make(Workers)
			if isTime = m[2] != ""; isTime {
				phase = m[1]
				e.Times[phase] = awaiting
			} else {
				e.Counts[[2]string{phase, m[1]}] = awaiting
			}
		} else if m := pausePattern.FindStringSubmatch(text); m != nil {
			milliseconds, err := strconv.ParseFloat(m[2], 64)
			if err != nil {
				return nil, fmt.Errorf("gclog: %w", err)
			}
			e.Pauses = append(e.Pauses, Pause{m[1], milliseconds})
			e.EvacuationFailed = e.EvacuationFailed || strings.Contains(m[1], "(Evacuation Failure")
		} else if text == "To-space exhausted" {
			e.EvacuationFailed = true
		}
	}
	return log, lines.Err()
}

// parse fills w from a line of figures, with "-" for a worker that took no part.
// It reports whether text is such a line.
func (w Workers) parse(text string) bool {
	for worker, field := range strings.Fields(text) {
		if field == "-" {
			continue
		}
		figure, err := strconv.ParseFloat(field, 64)
		if err != nil {
			clear(w)
			return false
		}
		w[worker] = figure
	}
	return true
}
