package jfrreader_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/timeline"
)

var gcEpoch = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)

// A gcScript writes GC events. Times are microseconds from its start.
type gcScript struct {
	t     testing.TB
	w     *jfrwriter.Writer
	start time.Time

	spans       *jfrwriter.EventType[schema.EventGCPhaseParallel]
	pauses      *jfrwriter.EventType[schema.EventGCPhasePause]
	levels      *jfrwriter.EventType[schema.EventGCPhasePauseLevel1]
	collections *jfrwriter.EventType[schema.EventGarbageCollection]
}

func gcType[T any](s *gcScript) *jfrwriter.EventType[T] {
	typ, err := jfrwriter.Register[T](s.w)
	s.check(err)
	return typ
}

func recordGC(t testing.TB, start time.Time, write func(*gcScript)) []byte {
	var buf bytes.Buffer
	w, err := jfrwriter.NewWriter(&buf, &jfrwriter.Options{Start: start})
	s := &gcScript{t: t, w: w, start: start}
	s.check(err)
	s.spans, s.pauses = gcType[schema.EventGCPhaseParallel](s), gcType[schema.EventGCPhasePause](s)
	s.levels, s.collections = gcType[schema.EventGCPhasePauseLevel1](s), gcType[schema.EventGarbageCollection](s)
	write(s)
	s.check(w.Close())
	return buf.Bytes()
}

func (s *gcScript) check(err error) {
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *gcScript) times(from, to int) (time.Time, time.Duration) {
	return s.start.Add(time.Duration(from) * time.Microsecond), time.Duration(to-from) * time.Microsecond
}

func (s *gcScript) span(id, worker uint32, name string, from, to int) {
	e := schema.EventGCPhaseParallel{GCID: id, GCWorkerID: worker, Name: name, EventThread: &schema.Thread{OSName: "GC Thread"}}
	e.StartTime, e.Duration = s.times(from, to)
	s.check(s.spans.Commit(nil, &e))
}

func (s *gcScript) pause(id uint32, name string, from, to int) {
	e := schema.EventGCPhasePause{GCID: id, Name: name}
	e.StartTime, e.Duration = s.times(from, to)
	s.check(s.pauses.Commit(nil, &e))
}

func (s *gcScript) level(id uint32, name string, from, to int) {
	e := schema.EventGCPhasePauseLevel1{GCID: id, Name: name}
	e.StartTime, e.Duration = s.times(from, to)
	s.check(s.levels.Commit(nil, &e))
}

func (s *gcScript) collection(id uint32, name string, from, to int) {
	e := schema.EventGarbageCollection{GCID: id, Name: name, LongestPause: 500 * time.Microsecond}
	e.StartTime, e.Duration = s.times(from, to)
	s.check(s.collections.Commit(nil, &e))
}

func (s *gcScript) endChunk() { s.check(s.w.Flush()) }

func timelineOf(t testing.TB, recordings ...[]byte) *timeline.Timeline {
	t.Helper()
	r, err := jfrreader.FromBytes(slices.Concat(recordings...), nil)
	if err != nil {
		t.Fatal(err)
	}
	tl, err := jfrreader.ReadTimeline(r)
	if err != nil {
		t.Fatal(err)
	}
	return tl
}

// outline gives a line for each collection, pause and span, with times in microseconds.
func outline(tl *timeline.Timeline) (lines []string) {
	for _, c := range tl.Collections {
		lines = append(lines, fmt.Sprintf("GC(%d) %s", c.GCID, c.Name))
		for _, p := range c.Pauses {
			line := fmt.Sprintf("%s %d+%d", p.Kind, p.Start.Sub(gcEpoch).Microseconds(), p.Duration.Microseconds())
			if p.Inferred {
				line += " inferred"
			}
			if p.EvacuationFailed {
				line += " failed"
			}
			lines = append(lines, line)
			for _, s := range p.Spans {
				lines = append(lines, fmt.Sprintf("w%d d%d %s %s %d", s.Worker, s.Depth, s.Round, s.Name, s.Offset.Microseconds()))
			}
		}
	}
	return lines
}

func TestCollectionsAssembly(t *testing.T) {
	rounds := func(s *gcScript) {
		for i, name := range []string{"ObjCopy", "ObjCopy", "Termination", "OptMergeRS", "ScanHR", "Termination", "ObjCopy", "ObjCopy", "Termination", "RedirtyCards"} {
			s.span(1, 0, name, i, i+1)
		}
		s.pause(1, "GC Pause", 0, 20)
	}
	wantRounds := []string{
		"GC(1) ", "other 0+20", "w0 d0 main ObjCopy 0", "w0 d0 main ObjCopy 1", "w0 d0 main Termination 2",
		"w0 d0 optional OptMergeRS 3", "w0 d0 optional ScanHR 4", "w0 d0 optional Termination 5",
		"w0 d0 references ObjCopy 6", "w0 d0 references ObjCopy 7", "w0 d0 references Termination 8", "w0 d0 main RedirtyCards 9",
	}
	for _, test := range []struct {
		name  string
		write func(*gcScript)
		want  []string
	}{
		{"nesting, copies and indentation", func(s *gcScript) {
			s.span(1, 1, "    Child ", 11, 12)
			s.span(1, 1, "Same", 13, 15)
			s.span(1, 1, "Same", 13, 15)
			s.span(1, 1, "AroundSame", 13, 15)
			s.span(1, 1, "  Parent", 11, 15)
			s.span(1, 1, "Next", 15, 16)
			s.span(1, 0, "Optimize", 12, 13)
			s.pause(1, "GC Pause", 10, 20)
			s.collection(1, "G1New", 10, 20)
		}, []string{
			"GC(1) G1New", "young 10+10", "w0 d0 main Optimize 2",
			"w1 d0 main Parent 1", "w1 d1 main Child 1", "w1 d1 main AroundSame 3", "w1 d2 main Same 3", "w1 d0 main Next 5",
		}},
		{"rounds by pause levels", func(s *gcScript) { rounds(s); s.level(1, "Notify Soft/WeakReferences", 6, 9) }, wantRounds},
		{"rounds without pause levels", rounds, wantRounds},
		{"a pause in four chunks, its end first", func(s *gcScript) {
			s.collection(1, "G1New", 10, 20)
			s.endChunk()
			s.span(1, 0, "B", 13, 14)
			s.endChunk()
			s.pause(1, "GC Pause", 10, 20)
			s.endChunk()
			s.span(1, 0, "A", 11, 12)
		}, []string{"GC(1) G1New", "young 10+10", "w0 d0 main A 1", "w0 d0 main B 3"}},
		{"a cycle around another collection", func(s *gcScript) {
			s.pause(1, "Pause Remark", 100, 110)
			s.pause(2, "GC Pause", 200, 300)
			s.collection(2, "G1New", 200, 300)
			s.pause(1, "Pause Cleanup", 400, 401)
			s.collection(1, "G1Old", 0, 9000)
			s.collection(3, "G1Old", 9100, 9900)
		}, []string{"GC(2) G1New", "young 200+100", "GC(1) G1Old", "remark 100+10", "cleanup 400+1", "GC(3) G1Old"}},
		{"no pause events", func(s *gcScript) {
			s.span(1, 0, "RemoveSelfForwardingPtr", 12, 13)
			s.collection(1, "G1New", 10, 20)
			s.collection(2, "SerialOld", 30, 9000)
			s.collection(3, "ConcurrentMarkSweep", 9100, 99000)
		}, []string{
			"GC(1) G1New", "young 10+10 inferred failed", "w0 d0 main RemoveSelfForwardingPtr 2",
			"GC(2) SerialOld", "full 30+8970 inferred", "GC(3) ConcurrentMarkSweep",
		}},
		{"only a worker pool's spans", func(s *gcScript) {
			s.span(7, math.MaxInt32, "fetch", 10, 20)
			s.span(7, 0, "store", 5000, 6000)
		}, []string{"GC(7) ", "other 10+5990 inferred", "w0 d0 main store 4990", "w2147483647 d0 main fetch 0"}},
		{"concurrent work that Shenandoah writes as parallel", func(s *gcScript) {
			s.span(1, 0, "Concurrent Reset", 10, 20)
			s.pause(1, "Pause Init Mark", 100, 150)
			s.span(1, 0, "A future phase", 3000, 3010)
			s.collection(1, "Shenandoah", 0, 5000)
			s.span(2, 0, "Concurrent Reset", 6000, 6010)
			s.span(2, 0, "  Update Region States", 6700, 6710)
		}, []string{"GC(1) Shenandoah", "other 100+50", "GC(2) ", "other 6700+10 inferred", "w0 d0 main Update Region States 0"}},
		{"orphans of a concurrent cycle", func(s *gcScript) {
			s.collection(0, "Shenandoah", 0, 5)
			s.span(1, 0, "  Finish Mark", 10, 20)
			s.span(1, 0, "  Update", 9000, 9010)
			s.span(2, 0, "Longer than any pause", 10000, 12000)
			s.collection(2, "Shenandoah", 9500, 13000)
		}, []string{
			"GC(0) Shenandoah", "GC(1) ", "other 10+10 inferred", "w0 d0 main Finish Mark 0",
			"other 9000+10 inferred", "w0 d0 main Update 0", "GC(2) Shenandoah",
		}},
	} {
		if diff := cmp.Diff(test.want, outline(timelineOf(t, recordGC(t, gcEpoch, test.write)))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestStallsAndProcessors(t *testing.T) {
	type stall struct {
		_         struct{} `jfr:"jdk.ZAllocationStall"`
		StartTime time.Time
		Duration  time.Duration
	}
	type cpu struct {
		_         struct{} `jfr:"jdk.CPUInformation"`
		StartTime time.Time
		Threads   uint32 `jfr:"hwThreads"`
	}
	type container struct {
		_         struct{} `jfr:"jdk.ContainerConfiguration"`
		StartTime time.Time
		CPUs      int64 `jfr:"effectiveCpuCount"`
	}
	jvm := timelineOf(t, recordGC(t, gcEpoch, func(s *gcScript) {
		stalls := gcType[stall](s)
		s.check(gcType[container](s).Commit(nil, &container{StartTime: gcEpoch, CPUs: 3}))
		s.check(gcType[cpu](s).Commit(nil, &cpu{StartTime: gcEpoch, Threads: 64}))
		s.check(stalls.Commit(nil, &stall{StartTime: gcEpoch, Duration: 5 * time.Millisecond}))
		s.endChunk()
		s.check(stalls.Commit(nil, &stall{StartTime: gcEpoch.Add(time.Second), Duration: 2 * time.Millisecond}))
	})).JVMs[0]
	if jvm.Processors != 3 || jvm.Stalls != 2 || jvm.StallTime != 7*time.Millisecond || jvm.LongestStall != 5*time.Millisecond {
		t.Errorf("got %+v, want 3 processors and stalls of 5 and 2 ms", jvm)
	}
}

func TestCollectionsOfAnotherLayout(t *testing.T) {
	type phase struct {
		_         struct{} `jfr:"jdk.GCPhaseParallel"`
		StartTime time.Time
		Duration  time.Duration
		Name      string `jfr:",pool=example.Phase"`
		Worker    int16  `jfr:"gcWorkerId"`
		ID        int64  `jfr:"gcId"`
	}
	var buf bytes.Buffer
	w, err := jfrwriter.NewWriter(&buf, &jfrwriter.Options{Start: gcEpoch})
	s := &gcScript{t: t, w: w}
	s.check(err)
	s.check(gcType[phase](s).Commit(nil, &phase{StartTime: gcEpoch, Duration: time.Millisecond, Name: "fetch", Worker: 3, ID: 9}))
	s.check(w.Close())
	if diff := cmp.Diff([]string{"GC(9) ", "other 0+1000 inferred", "w3 d0 main fetch 0"}, outline(timelineOf(t, buf.Bytes()))); diff != "" {
		t.Error(diff)
	}
}

func TestCollectionsHoldWorkItems(t *testing.T) {
	want := []timeline.WorkItem{{Phase: "A", Name: "x", Count: 1}, {Phase: "A", Name: "x", Worker: 1, Count: 2}, {Phase: "B", Name: "a", Count: 3}}
	tl := timelineOf(t, recordGC(t, gcEpoch, func(s *gcScript) {
		s.pause(1, "Init", 0, 10)
		s.pause(1, "Final", 20, 30)
		items := gcType[schema.EventGCPhaseWorkItem](s)
		at, _ := s.times(25, 25)
		for _, w := range slices.Backward(want) {
			s.check(items.Commit(nil, &schema.EventGCPhaseWorkItem{StartTime: at, GCID: 1, GCWorkerID: uint32(w.Worker), Phase: w.Phase, Name: w.Name, Count: w.Count}))
		}
	}))
	pauses := tl.Collections[0].Pauses
	if diff := cmp.Diff([][]timeline.WorkItem{nil, want}, [][]timeline.WorkItem{pauses[0].WorkItems, pauses[1].WorkItems}); diff != "" {
		t.Error(diff)
	}
}

func TestCollectionsOfAnonymousRunsStayApart(t *testing.T) {
	for name, write := range map[string]func(*gcScript){
		"with ends":  func(s *gcScript) { s.collection(1, "G1New", 10, 20) },
		"only spans": func(s *gcScript) { s.span(1, 0, "fetch", 10, 20) },
	} {
		tl := timelineOf(t, recordGC(t, gcEpoch, write), recordGC(t, gcEpoch.Add(time.Second), write))
		if len(tl.JVMs) != 2 || len(tl.Collections) != 2 || tl.Collections[1].Duration != 10*time.Microsecond {
			t.Errorf("%s: %d JVMs with %v", name, len(tl.JVMs), outline(tl))
		}
	}
}

func TestLongAnonymousRunsStayApart(t *testing.T) {
	write := func(s *gcScript) {
		for id := range 1000 {
			for worker := range 100 {
				s.span(uint32(id), uint32(worker), "fetch", id*1000, id*1000+10)
			}
			if id%100 == 0 {
				s.endChunk()
			}
		}
	}
	perJVM := make(map[*timeline.JVM]int)
	for _, c := range timelineOf(t, recordGC(t, gcEpoch, write), recordGC(t, gcEpoch.Add(time.Hour), write)).Collections {
		perJVM[c.JVM]++
	}
	checkEqual(t, slices.Collect(maps.Values(perJVM)), []int{1000, 1000})
}

// longRun has enough events for collections to be released on the way, and pauses that cross chunks.
func longRun(s *gcScript) {
	s.pause(0, "Pause Remark", 0, 5)
	for id := 1; id <= 1500; id++ {
		at := id * 1000
		s.pause(uint32(id), "GC Pause", at, at+200)
		s.collection(uint32(id), "G1New", at, at+200)
		for i := range 100 {
			if s.span(uint32(id), uint32(i%4), "ObjCopy", at+i, at+i+1); i == 50 && id%100 == 0 {
				s.endChunk()
			}
		}
	}
	s.collection(0, "G1Old", 0, 2_000_000)
}

func TestCollectionsStream(t *testing.T) {
	recording := recordGC(t, gcEpoch, longRun)
	input := bytes.NewReader(recording)
	counter := &gcInput{r: input}
	r, err := jfrreader.NewReader(counter, nil)
	if err != nil {
		t.Fatal(err)
	}
	var ids []uint32
	for c, err := range jfrreader.Collections(r) {
		if err != nil {
			t.Fatal(err)
		}
		if len(ids) == 0 && counter.done.Load() {
			t.Error("the first collection came only after the whole input was read")
		}
		ids = append(ids, c.GCID)
		if len(c.Pauses) != 1 || c.GCID != 0 && len(c.Pauses[0].Spans) != 100 || c.Name == "" {
			t.Fatalf("GC(%d) is not whole", c.GCID)
		}
	}
	if len(ids) != 1501 || !slices.IsSorted(ids[:1500]) || ids[1500] != 0 {
		t.Errorf("got %d collections, or not in order of their end", len(ids))
	}

	r, err = jfrreader.FromBytes(recording, nil)
	if err != nil {
		t.Fatal(err)
	}
	visits := 0
	_, err = jfrreader.WalkCollections(r, func(*timeline.Collection) error { visits++; return io.ErrClosedPipe })
	if !errors.Is(err, io.ErrClosedPipe) || visits != 1 {
		t.Errorf("a walk that was stopped made %d visits and returned %v", visits, err)
	}
}

// A gcInput tells when it has been read to its end.
type gcInput struct {
	r    *bytes.Reader
	done atomic.Bool
}

func (in *gcInput) Read(p []byte) (int, error) {
	n, err := in.r.Read(p)
	in.done.Store(in.r.Len() == 0)
	return n, err
}

func TestCollectionsOfHostileShapes(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 500,000 spans")
	}
	const n = 100_000
	for name, write := range map[string]func(s *gcScript, i int){
		"distinct names":   func(s *gcScript, i int) { s.span(1, 0, strconv.Itoa(i), n-i, n-i+1) },
		"distinct workers": func(s *gcScript, i int) { s.span(1, uint32(i)*40_000, "Termination", i, n) },
		"distinct ids":     func(s *gcScript, i int) { s.span(uint32(i), 0, "ObjCopy", i, i+1) },
		"deep nesting":     func(s *gcScript, i int) { s.span(1, 0, "ObjCopy", i, 2*n-i) },
		"many pauses":      func(s *gcScript, i int) { s.span(1, 0, "ObjCopy", 2*i, 2*i+1); s.pause(1, "Pause", 2*i, 2*i+1) },
	} {
		spans := 0
		tl := timelineOf(t, recordGC(t, gcEpoch, func(s *gcScript) {
			for i := range n {
				write(s, i)
			}
		}))
		for i := range tl.Collections {
			spans += gctest.Check(t, &tl.Collections[i])
		}
		if spans != n {
			t.Errorf("%s: %d spans, want %d", name, spans, n)
		}
	}
}

func TestCollectionsCutOverlongNames(t *testing.T) {
	tl := timelineOf(t, recordGC(t, gcEpoch, func(s *gcScript) { s.span(1, 0, strings.Repeat("€", 5000), 1, 2) }))
	if got, want := tl.Collections[0].Pauses[0].Spans[0].Name, strings.Repeat("€", 341)+"..."; got != want {
		t.Errorf("got a name of %d bytes, want %d", len(got), len(want))
	}
}

func FuzzCollections(f *testing.F) {
	f.Add(recordGC(f, gcEpoch, func(s *gcScript) {
		for w := range uint32(2) {
			for i, name := range []string{"MergeRS", "ExtRootScan", "ScanHR", "ObjCopy", "Termination", "OptObjCopy", "Termination", "ObjCopy", "ObjCopy", "Termination"} {
				s.span(1, w, name, 10*i+int(w), 10*i+9)
			}
			s.span(1, w, "ThreadRoots", 12, 15)
		}
		s.level(1, "Notify Soft/WeakReferences", 70, 100)
		s.pause(1, "GC Pause", 0, 110)
		s.collection(1, "G1New", 0, 110)
	}))
	f.Add(recordGC(f, gcEpoch, func(s *gcScript) {
		s.span(1, 0, "  Finish Mark", 10, 20)
		s.pause(1, "Pause Final Mark", 5, 25)
		s.endChunk()
		s.span(1, 1, "  Degen Update Roots", 5000, 5100)
		s.collection(1, "Shenandoah", 0, 6000)
	}))
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := jfrreader.FromBytes(data, &jfrreader.Options{MaxChunkBytes: 1 << 22, OnDamage: func(*jfrreader.FormatError) error { return nil }})
		if err != nil {
			return
		}
		defer r.Close()
		for c, err := range jfrreader.Collections(r) {
			if err == nil {
				gctest.Check(t, c)
			}
		}
	})
}

func BenchmarkCollections(b *testing.B) {
	recording := recordGC(b, gcEpoch, longRun)
	b.SetBytes(int64(len(recording)))
	b.ReportAllocs()
	for b.Loop() {
		timelineOf(b, recording)
	}
}

func TestEpsilonIsToldFromSerial(t *testing.T) {
	type information struct {
		_            struct{} `jfr:"jdk.JVMInformation"`
		JVMArguments string
	}
	for arguments, want := range map[string]string{"-Xmx1g -XX:+UseEpsilonGC": "Epsilon", "-Dchild=-XX:+UseEpsilonGC": "Serial"} {
		tl := timelineOf(t, recordGC(t, gcEpoch, func(s *gcScript) {
			s.check(gcType[information](s).Commit(nil, &information{JVMArguments: arguments}))
			s.collection(0, "DefNew", 0, 10)
		}))
		checkEqual(t, tl.JVMs[0].Collector, want)
	}
}
