package jfrreader_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/timeline"
)

func gcRecording(t *testing.T, name string) []byte {
	t.Helper()
	f, err := os.Open(testenv.Recording(name + ".jfr.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	z, err := gzip.NewReader(f)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(z)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestCollectionsDescribeTheJVM(t *testing.T) {
	for _, test := range []struct {
		name, collector     string
		parallel            timeline.Setting
		collections, pauses int
	}{
		{"jdk11-g1-steady", "G1", timeline.Unsupported, 11, 11},
		{"jdk17-g1-mixed", "G1", timeline.On, 43, 45},
		{"jdk25-shenandoah-steady", "Shenandoah", timeline.On, 9, 24},
		{"jdk25-zgc-steady", "ZGC", timeline.On, 3, 9},
	} {
		tl, pauses := gctest.Committed(t, test.name), 0
		for c, p := range gctest.Pauses(tl) {
			if pauses++; p.Inferred || c.JVM != tl.JVMs[0] || p.Start.After(c.JVM.Recorded[0].End) {
				t.Errorf("%s: GC(%d) is inferred, of another JVM or after the end", test.name, c.GCID)
			}
		}
		jvm := tl.JVMs[0]
		if len(tl.JVMs) != 1 || jvm.Name != "OpenJDK 64-Bit Server VM" || jvm.Collector != test.collector || jvm.ParallelEvents != test.parallel ||
			len(tl.Collections) != test.collections || pauses != test.pauses {
			t.Errorf("%s: %d collections with %d pauses of %+v, want %+v", test.name, len(tl.Collections), pauses, jvm, test)
		}
	}
}

func TestCollectionsKeepACycleApartFromItsPauses(t *testing.T) {
	c := gctest.Collection(t, gctest.Committed(t, "jdk17-g1-mixed"), 13)
	if len(c.Pauses) != 2 || c.Pauses[0].Kind != timeline.Remark || c.Pauses[1].Kind != timeline.Cleanup ||
		c.Pauses[0].Duration+c.Pauses[1].Duration > c.Duration/10 {
		t.Errorf("the cycle of %v has %v", c.Duration, outline(&timeline.Timeline{Collections: []timeline.Collection{*c}}))
	}
}

func TestCollectionsOfJoinedFiles(t *testing.T) {
	list, mixed, chunked := gcRecording(t, "jdk25-g1-list"), gcRecording(t, "jdk17-g1-mixed"), gcRecording(t, "multichunk-jdk17")
	for name, parts := range map[string][][]byte{
		"a file and itself": {list, list}, "several chunks and themselves": {chunked, chunked}, "three JVMs": {list, mixed, chunked},
	} {
		var want timeline.Timeline
		for _, part := range parts {
			tl := timelineOf(t, part)
			if len(want.JVMs) > 0 {
				tl.JVMs[0].FileStart = want.JVMs[0].FileStart
			}
			want.JVMs, want.Collections = append(want.JVMs, tl.JVMs...), append(want.Collections, tl.Collections...)
			want.Stops = append(want.Stops, tl.Stops...)
		}
		if got := timelineOf(t, parts...); len(got.JVMs) != len(parts) || !reflect.DeepEqual(got, &want) {
			t.Errorf("%s: joined they have %d JVMs and %d collections, which differ from the %d apart", name, len(got.JVMs), len(got.Collections), len(want.Collections))
		}
	}
}

func TestCollectionsIgnoreAProfilersChunks(t *testing.T) {
	jvm := gcRecording(t, "multichunk-jdk17")
	want := timelineOf(t, jvm)
	var profile bytes.Buffer
	w, err := jfrwriter.NewWriter(&profile, &jfrwriter.Options{Start: want.JVMs[0].Recorded[0].Start})
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	var mixed [][]byte
	for rest := jvm; len(rest) > 0; {
		size := binary.BigEndian.Uint64(rest[8:])
		mixed, rest = append(mixed, profile.Bytes(), rest[:size]), rest[size:]
	}
	if got := timelineOf(t, mixed...); !reflect.DeepEqual(got, want) {
		t.Errorf("with a profiler's chunks between them: %d JVMs and %d collections", len(got.JVMs), len(got.Collections))
	}
	if alone := timelineOf(t, profile.Bytes()); len(alone.JVMs) != 1 {
		t.Errorf("a profiler's chunk alone has %d JVMs, want 1", len(alone.JVMs))
	}
}

// Each chunk reads the wall clock anew, so the same tick has a slightly different time in each.
func TestCollectionsBridgeAClockAdjustment(t *testing.T) {
	recording := recordGC(t, gcEpoch, func(s *gcScript) {
		s.span(1, 0, "Child", 12, 13)
		s.endChunk()
		s.span(1, 0, "Parent", 11, 14)
		s.pause(1, "GC Pause", 10, 20)
	})
	want := outline(timelineOf(t, recording))
	startNanos := recording[binary.BigEndian.Uint64(recording[8:])+32:]
	binary.BigEndian.PutUint64(startNanos, binary.BigEndian.Uint64(startNanos)+uint64(3*time.Millisecond))
	if got := outline(timelineOf(t, recording)); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCollectionsComeBeforeDamage(t *testing.T) {
	r, err := jfrreader.Open(testenv.Recording("cut-last-chunk-jdk17.jfr.gz"), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if tl, err := jfrreader.ReadTimeline(r); !errors.Is(err, io.ErrUnexpectedEOF) || len(tl.Collections) != 2 {
		t.Errorf("got %d collections and %v, want 2 and an unexpected end", len(tl.Collections), err)
	}
}

func TestCollectionsCountJDK12sCopiesOnce(t *testing.T) {
	spans, total := 0, time.Duration(0)
	for _, p := range gctest.Pauses(gctest.Read(t, testenv.Shared(t, "recordings/public/metadata_new.jfr"))) {
		for _, s := range p.Spans {
			if s.Name == "YoungFreeCSet" {
				spans, total = spans+1, total+s.Duration
			}
		}
	}
	if total = total.Round(time.Microsecond); spans != 25 || total != 144*time.Microsecond {
		t.Errorf("%d spans of YoungFreeCSet take %v, want 25 and 144µs", spans, total)
	}
}

// The pause levels say where reference processing begins. Without them, the pattern of spans has to.
func TestCollectionsFindRoundsWithoutLevels(t *testing.T) {
	for _, path := range append(testenv.SharedGlob(t, "recordings/gc/jdk*-g1-*.jfr"), testenv.Shared(t, "recordings/public/metadata_new.jfr")) {
		r, err := jfrreader.Open(path, nil)
		if err != nil {
			t.Fatal(err)
		}
		bare := timelineOf(t, recordGC(t, gcEpoch, func(s *gcScript) {
			for e, err := range jfrreader.All[schema.EventGCPhaseParallel](r) {
				s.check(errors.Join(err, s.spans.Commit(nil, &e)))
			}
		}))
		r.Close()
		whole := gctest.Read(t, path)
		for c, p := range gctest.Pauses(bare) {
			if !slices.EqualFunc(p.Spans, gctest.Collection(t, whole, c.GCID).Pauses[0].Spans, func(a, b timeline.Span) bool { return a.Round == b.Round }) {
				t.Errorf("%s: GC(%d) has other rounds without its levels", path, c.GCID)
			}
		}
	}
}
