package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

func TestClampedTimesAreNoted(t *testing.T) {
	const year = 365 * 24 * 3600 * 1_000_000_000
	c := craft.New(2)
	c.Header.StartNanos, c.Header.DurationNanos = 50*year, 1e9
	c.EventType("jdk.GCPhasePause", "startTime", "duration long Timespan=TICKS", "gcId int", "name java.lang.String")
	c.EventType("app.Lease", "startTime", "term long Timespan=SECONDS")
	c.Event("jdk.GCPhasePause", 0, 1000, 1, "GC Pause")
	c.Event("jdk.GCPhasePause", -100*year, 1000, 2, "GC Pause")
	c.Event("jdk.GCPhasePause", 5000, 2*year, 3, "GC Pause")
	c.Event("jdk.GCPhasePause", 7000, -1, 4, "GC Pause")
	c.Event("app.Lease", 0, 1<<40)
	t.Chdir(t.TempDir())
	testenv.Must(t, os.WriteFile("in.jfr", c.Bytes(), 0o666))

	pauses := []string{"in.jfr: clamped the start of 1 event ", "in.jfr: clamped the duration of 2 events "}
	const timespan = "in.jfr: clamped 1 timespan "
	for command, want := range map[string][]string{
		"print":                      nil,
		"gc":                         pauses,
		"analyze":                    pauses,
		"report -o out.html":         pauses,
		"export --format trace -o -": pauses,
		"export --format csv --table pauses -o -":   pauses,
		"export --format csv --events Lease -o -":   {timespan},
		"export --format trace --events Lease -o -": append(pauses, timespan),
		"export --format parquet -o tables":         append(pauses, timespan),
	} {
		var stderr strings.Builder
		cmd := exec.Command(program, append(strings.Fields(command), "in.jfr")...)
		cmd.Stderr = &stderr
		testenv.Must(t, cmd.Run())
		if got := stderr.String(); strings.Count(got, "clamped") != len(want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
		for _, note := range want {
			if !strings.Contains(stderr.String(), note) {
				t.Errorf("%s: got %q, want %q", command, &stderr, note)
			}
		}
	}
}
