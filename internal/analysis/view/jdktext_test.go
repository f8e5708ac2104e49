package view

import (
	"math"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// This file reads what jfr view prints.

// jdkOrder is the order of jfr view all-views, which prints titles but not names.
var jdkOrder = strings.Fields(`active-recordings active-settings allocation-by-class allocation-by-thread allocation-by-site blocked-by-system-gc
	class-loaders class-modifications compiler-configuration compiler-statistics compiler-phases container-configuration container-cpu-usage
	container-memory-usage container-io-usage container-cpu-throttling contention-by-thread contention-by-class contention-by-site
	contention-by-address deprecated-methods-for-removal cpu-information cpu-load cpu-load-samples cpu-tsc deoptimizations-by-reason
	deoptimizations-by-site events-by-count events-by-name environment-variables exception-count exception-by-type exception-by-message
	exception-by-site file-reads-by-path file-writes-by-path finalizers gc gc-concurrent-phases gc-parallel-phases gc-configuration gc-references
	gc-pause-phases gc-pauses gc-allocation-trigger gc-cpu-time heap-configuration hot-methods cpu-time-hot-methods cpu-time-statistics jdk-agents
	jvm-flags jvm-information latencies-by-type memory-leaks-by-class memory-leaks-by-site method-timing method-calls modules monitor-inflation
	native-libraries native-library-failures native-memory-committed native-memory-reserved native-methods network-utilization object-statistics
	pinned-threads thread-count recording safepoints longest-compilations longest-class-loading system-properties socket-writes-by-host
	socket-reads-by-host system-information system-processes tlabs thread-allocation thread-cpu-load thread-start vm-operations`)

// A printed is a table of the JDK's. A form is a table of one row.
type printed struct {
	headings []string
	rows     [][]string
	refused  bool // the recording lacks a type or a field that the JDK wants
}

var (
	ruleLine = regexp.MustCompile(`^-+( -+)*$`)
	dashes   = regexp.MustCompile(`-+`)
)

// jdkWidth is wide enough that the JDK cuts hardly any text.
const jdkWidth = 3000

// jdkView runs JDK 25's jfr view.
func jdkView(t *testing.T, name, path string) []*printed {
	t.Helper()
	// It fails on a stack trace without frames, as the recordings of JDK 17 have for the main thread's start. What came before still counts.
	text, err := exec.Command(testenv.JDK(t, 25, "jfr"), "-J-XX:TieredStopAtLevel=1", "-J-Dstdout.encoding=UTF-8", "-J-Duser.timezone=UTC",
		"view", "--width", strconv.Itoa(jdkWidth), "--cell-height", "1", name, path).Output()
	lines := strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n")
	var tables []*printed
	var form *printed
	for i := 0; i < len(lines); i++ {
		switch line := lines[i]; {
		case strings.HasPrefix(line, "No events found for"), strings.HasPrefix(line, "Missing event found for"):
			tables, form = append(tables, &printed{refused: line[0] == 'M'}), nil
		case ruleLine.MatchString(line) && lines[i+1] == "":
			form = &printed{rows: make([][]string, 1)}
			tables = append(tables, form)
		case ruleLine.MatchString(line):
			spans := dashes.FindAllStringIndex(line, -1)
			p := &printed{headings: cutColumns(lines[i-1], spans)}
			for ; lines[i+1] != "" && !strings.HasPrefix(lines[i+1], "Can't find"); i++ {
				p.rows = append(p.rows, cutColumns(lines[i+1], spans))
			}
			tables, form = append(tables, p), nil
		case form != nil && lines[i-1] == "" && !strings.HasPrefix(line, " "):
			if heading, value, ok := strings.Cut(line, ": "); ok {
				form.headings, form.rows[0] = append(form.headings, heading), append(form.rows[0], value)
			}
		}
	}
	if err != nil {
		t.Logf("jfr view failed after %d tables: %v", len(tables), err)
		for len(tables) < len(jdkOrder) {
			tables = append(tables, &printed{refused: true})
		}
	}
	return tables
}

func cutColumns(line string, spans [][]int) (cells []string) {
	runes := []rune(line)
	for _, span := range spans {
		cells = append(cells, strings.TrimSpace(string(runes[min(span[0], len(runes)):min(span[1], len(runes))])))
	}
	return cells
}

var (
	figure = regexp.MustCompile(`(-?[\d,]+)(?:\.(\d+))? ?([A-Za-z%/]*)`)
	scales = map[string]float64{
		"": 1, "%": 0.01, "Hz": 1, "byte": 1, "bytes": 1, "kB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30, "TB": 1 << 40, "PB": 1 << 50, "EB": 1 << 60,
		"bps": 1, "kbps": 1 << 10, "Mbps": 1 << 20, "Gbps": 1 << 30, "byte/s": 1, "bytes/s": 1, "kB/s": 1 << 10, "MB/s": 1 << 20, "GB/s": 1 << 30,
		"ns": 1, "ms": 1e6, "s": 1e9, "m": 60e9, "h": 3600e9, "d": 86400e9,
	}
)

// agrees reports whether the JDK's text can be a rounding of our cell.
func agrees(text string, column *table.Column, row *table.Row, i int) bool {
	c := row.Cells[i]
	switch {
	case !c.Valid:
		return text == "" || text == "N/A" || text == "Indefinite" || text == c.Text || text == "null-bootstrap"
	case text == "Indefinite": // the time from a single event to itself
		return c.Bits == 0
	case column.List:
		return text == row.Lists[i][0].Text
	case column.Kind == table.Text:
		if x, err := strconv.ParseFloat(c.Text, 64); err == nil && text != c.Text { // the value of a flag
			n, err := strconv.ParseUint(c.Text, 10, 64) // which the JDK shows with a sign even if it has none
			return agreesWithNumber(text, x) || err == nil && agreesWithNumber(text, float64(int64(n)))
		}
		return agreesWithText(text, c.Text)
	case column.Kind == table.Bool:
		return text == strconv.FormatBool(c.Bits != 0)
	case column.Kind == table.Time:
		// The JDK times all chunks by the clock of the first, and so drifts a little from each chunk's own.
		const drift = 200 * time.Millisecond
		at := time.UnixMicro(int64(c.Bits)).UTC()
		return text == at.Add(-drift).Format(time.TimeOnly) || text == at.Add(drift).Format(time.TimeOnly)
	case column.Unit == table.Address:
		n, err := strconv.ParseUint(text, 0, 64)
		return err == nil && n == c.Bits
	}
	return agreesWithNumber(text, c.Number(column.Kind))
}

// agreesWithText takes any run of white space for one space. A text that is too long for the JDK's table may have lost its beginning.
func agreesWithText(theirs, ours string) bool {
	tooLong := len(ours) > jdkWidth
	theirs, ours = strings.Join(strings.Fields(theirs), " "), strings.Join(strings.Fields(ours), " ")
	if end, ok := strings.CutPrefix(theirs, "..."); ok && tooLong {
		return strings.HasSuffix(ours, end)
	}
	return theirs == ours
}

// agreesWithNumber allows one step of the last digit, as the JDK sometimes cuts digits off. A whole number must be exact.
func agreesWithNumber(text string, x float64) bool {
	var sum, step float64
	parts := figure.FindAllStringSubmatch(text, -1)
	for _, part := range parts { // as in "1 m 5 s"
		n, _ := strconv.ParseFloat(strings.ReplaceAll(part[1], ",", "")+"."+part[2], 64)
		sum += n * scales[part[3]]
		step = scales[part[3]] * math.Pow10(-len(part[2]))
		switch {
		case part[2] == "" && scales[part[3]] == 1 && x == math.Trunc(x), text == "0 s":
			step = 0
		case part[3] == "ms": // zeros are added after the third digit
			step = max(step, math.Pow10(int(math.Log10(math.Abs(sum)))-2))
		}
	}
	return len(parts) > 0 && math.Abs(sum-x) <= step*1.001
}
