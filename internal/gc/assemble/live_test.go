package assemble_test

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/testing/livetest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

func TestFollowedStopsAreThoseOfTheFile(t *testing.T) {
	for _, name := range []string{"jdk25-g1-safepoint", "jdk17-g1-mixed"} {
		checkReplay(t, testenv.Recording(name+".jfr.gz"))
	}
}

func TestFollowedStopsOfSharedRecordings(t *testing.T) {
	for _, path := range append(testenv.SharedGlob(t, "recordings/problems/*.jfr.gz"), testenv.SharedGlob(t, "recordings/gc/*.jfr")...) {
		t.Run(filepath.Base(path), func(t *testing.T) { checkReplay(t, path) })
	}
}

// checkReplay follows a recording from after its first flush, unless that is a whole chunk, and writes each further flush once the one before has been read.
func checkReplay(t *testing.T, path string) {
	recording := testenv.Unpacked(t, path)
	if wire.ParseHeader(recording).Minor == 0 {
		return // it has no flushes
	}
	flushes := livetest.Flushes(recording)
	from := time.Unix(0, flushes[0].Header.End())
	if flushes[0].Header.Finished() {
		from = time.Unix(0, 0)
	}
	collect := func(list *[]string) assemble.Visitor {
		return assemble.Visitor{
			Collection: func(*timeline.Collection) error { return nil },
			StopAndPause: func(s *timeline.Stop, _ *timeline.Collection, p *timeline.Pause) error {
				line := fmt.Sprintln(s.Start.Format(time.RFC3339Nano), s.Duration, s.Kind, s.GCID, s.Paused, s.Operation, s.JVM.Collector)
				if p != nil {
					line += fmt.Sprintln(p.Kind, len(p.Spans), len(p.Levels), p.Diagnose().Reason)
				}
				if !s.Start.Add(s.Duration).Before(from) {
					*list = append(*list, line)
				}
				return nil
			},
		}
	}
	var got, want []string
	_, err := collect(&want).Walk(readtest.Bytes(t, recording))
	testenv.Must(t, err)

	dir, v := livetest.Repository(t), collect(&got)
	flushes[0].Write(t, dir)
	var starts []int64 // of the flushes that have been read
	v.Chunk = func(c *pass.Chunk, _ *timeline.JVM) error {
		if starts = append(starts, c.Header.StartNanos); len(starts) < len(flushes) {
			flushes[len(starts)].Write(t, dir)
		}
		return nil
	}
	note := v.StopAndPause
	v.StopAndPause = func(s *timeline.Stop, c *timeline.Collection, p *timeline.Pause) error {
		end := s.Start.Add(s.Duration)
		if c != nil && c.Start.Add(c.Duration).After(end) {
			end = c.Start.Add(c.Duration)
		}
		if n := len(starts); end.Before(from) && c == nil || p != nil && n > 1 && end.Add(2*time.Millisecond).UnixNano() < starts[n-2] {
			t.Errorf("the stop that ended at %v came with flush %d", end, n)
		}
		return note(s, c, p)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	r, err := jfrreader.Follow(ctx, dir, &jfrreader.Options{From: from.Add(1)})
	testenv.Must(t, err)
	_, err = v.Walk(r)
	testenv.Must(t, err)
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-file +followed:\n%s", diff)
	}
}
