package gcphase

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/timeline"
)

// An event has the fields of all the types that say more about the pauses.
type event struct {
	StartTime   time.Time
	Duration    time.Duration
	EventThread *schema.Thread
	StackTrace  *schema.StackTrace
	GCID        uint32
	Name        string

	SafepointID       int64
	Operation         string
	Caller            *schema.Thread
	InvokedConcurrent bool

	UserTime, SystemTime, RealTime   time.Duration
	JVMUser, JVMSystem, MachineTotal float32

	Age, TenuringThreshold, Size, Count int64
	Type, When                          string
	SurvivorUsedSize, OldGenUsedSize    int64

	AllocationTime                 time.Time
	ObjectAge                      time.Duration
	ObjectSize, LastKnownHeapUsage int64
	Object                         *struct{ Address uint64 }
}

func (e *event) end() time.Time { return e.StartTime.Add(e.Duration) }

func (e *event) holds(start time.Time, d time.Duration) bool {
	return !start.Before(e.StartTime) && !start.Add(d).After(e.end())
}

// jdkEvents returns the events of a type such as "CPULoad", in the order of the file.
func jdkEvents(t *testing.T, recording []byte, name string) (all []event) {
	t.Helper()
	for e, err := range jfrreader.All[event](readtest.Bytes(t, recording), "jdk."+name) {
		must(t, err)
		all = append(all, e)
	}
	return all
}

// declarations returns a line for each of the named types, for the types of old objects, and for each of their fields.
func declarations(t *testing.T, recording []byte, names ...string) (lines []string) {
	notes := func(list schema.Annotations) (text []string) {
		for _, a := range list {
			if a.Name != "jdk.jfr.Description" && a.Name != "jdk.jfr.Name" {
				text = append(text, fmt.Sprint(a.Name, a.Values["value"]))
			}
		}
		slices.Sort(text)
		return text
	}
	for chunk, err := range readtest.Bytes(t, recording).Chunks() {
		must(t, err)
		types := slices.SortedFunc(slices.Values(chunk.Types()), func(a, b *schema.Type) int { return strings.Compare(a.Name, b.Name) })
		for _, typ := range types {
			ofOldObjects := strings.HasPrefix(typ.Name, "jdk.types.OldObject") && !typ.Simple || typ.Name == "jdk.types.Reference"
			if !ofOldObjects && !slices.Contains(names, strings.TrimPrefix(typ.Name, "jdk.")) {
				continue
			}
			lines = append(lines, fmt.Sprint(typ.Name, notes(typ.Annotations)))
			for _, f := range typ.Fields {
				lines = append(lines, fmt.Sprintf("%s %s pooled=%t %s", f.Type.Name, f.Name, f.Pooled, notes(f.Annotations)))
			}
		}
		break
	}
	return lines
}

func TestTypesAreThoseOfTheRelease(t *testing.T) {
	names := strings.Fields("SafepointBegin ExecuteVMOperation GCCPUTime TenuringDistribution GCReferenceStatistics SystemGC CPULoad ActiveSetting OldObjectSample")
	// Neither field ever has a value. A short in a pooled struct is not portable.
	deviations := strings.NewReplacer("short modifiers", "int modifiers", "Skip value", "Skip Value")
	for jdk, path := range map[int]string{12: "public/metadata_new.jfr", 17: "gc/jdk17-g1-steady.jfr", 21: "gc/jdk21-g1-cards.jfr", 25: "gc/jdk25-g1-steady.jfr"} {
		want := declarations(t, testenv.ReadFile(t, testenv.Shared(t, "recordings/"+path)), names...)
		for i := range want {
			want[i] = deviations.Replace(want[i])
		}
		recording, _ := generate(t, Config{JDK: jdk, HeapBytes: minHeap, Collections: 1})
		if diff := cmp.Diff(want, declarations(t, recording, names...)); diff != "" || len(want) < 50 {
			t.Errorf("JDK %d, %d lines (-JVM +engine):\n%s", jdk, len(want), diff)
		}
	}
}

// A stop is what a JVM records around a pause.
type stop struct {
	operation string
	caller    string // empty for a thread of the application

	cpuTimes, ages, referenceCounts int // events of the collection within the operation
}

// usualStop returns what surrounds a pause in JDK 17 and later, and whether that is known.
func usualStop(gc *timeline.Collection, p *timeline.Pause) (stop, bool) {
	const control = "Shenandoah Control Thread"
	title, _, _ := strings.Cut(p.Name, " (")
	s, known := map[string]stop{
		"GC Pause":                {"G1CollectForAllocation", "", 1, 15, 4},
		"Pause Remark":            {"G1PauseRemark", "G1 Main Marker", 1, 0, 4},
		"Pause Cleanup":           {"G1PauseCleanup", "G1 Main Marker", 1, 0, 0},
		"Pause Init Mark":         {operation: "ShenandoahInitMark", caller: control},
		"Pause Final Mark":        {operation: "ShenandoahFinalMarkStartEvac", caller: control},
		"Pause Init Update Refs":  {operation: "ShenandoahInitUpdateRefs", caller: control},
		"Pause Final Update Refs": {operation: "ShenandoahFinalUpdateRefs", caller: control},
		"Pause Degenerated GC":    {operation: "ShenandoahDegeneratedGC", caller: control},
		"Pause Full":              {operation: "ShenandoahDegeneratedGC", caller: control},
	}[title]
	if p.Kind == timeline.Full && gc.Cause == "System.gc()" {
		s.operation = map[string]string{"G1Full": "G1CollectFull", "Shenandoah": "ShenandoahFullGC"}[gc.Name]
	}
	return s, known
}

// checkStops checks the events around each pause. It serves real JVMs' recordings too, which is what makes it an oracle.
func checkStops(t *testing.T, recording []byte, jdk int) {
	t.Helper()
	all := make(map[string][]event)
	for _, name := range strings.Fields("SafepointBegin ExecuteVMOperation SystemGC GCCPUTime TenuringDistribution GCReferenceStatistics") {
		all[name] = jdkEvents(t, recording, name)
	}
	find := func(name string, match func(*event) bool) (found []event) {
		for _, e := range all[name] {
			if match(&e) {
				found = append(found, e)
			}
		}
		return found
	}
	first := slices.MinFunc(all["SafepointBegin"], func(a, b event) int { return a.StartTime.Compare(b.StartTime) })
	checked := 0
	for _, gc := range decode(t, recording) {
		if gc.Name == "" || gc.Start.Before(first.StartTime) && gc.JVM.Name != "jfrkit synthetic VM" {
			continue // a JVM's recording has ragged ends
		}
		for _, p := range gc.Pauses {
			want, known := usualStop(gc, &p)
			if !known {
				continue
			}
			if jdk == 12 {
				if want.cpuTimes = 0; want.caller == "G1 Main Marker" {
					want.operation = "CGC_Operation"
				}
			}
			operations := find("ExecuteVMOperation", func(e *event) bool { return e.holds(p.Start, p.Duration) })
			if len(operations) != 1 {
				t.Fatalf("%s of GC(%d) is within %d operations", p.Name, gc.GCID, len(operations))
			}
			op := operations[0]
			within := func(name string) int {
				return len(find(name, func(e *event) bool { return e.GCID == gc.GCID && op.holds(e.StartTime, 0) }))
			}
			got := stop{op.Operation, op.Caller.OSName, within("GCCPUTime"), within("TenuringDistribution"), within("GCReferenceStatistics")}
			if op.Caller.JavaName != "" {
				got.caller = ""
			}
			if got != want {
				t.Errorf("%s of GC(%d) has %+v, want %+v", p.Name, gc.GCID, got, want)
			}
			begins := find("SafepointBegin", func(e *event) bool { return e.SafepointID == op.SafepointID })
			if len(begins) != 1 || begins[0].end().After(op.StartTime) || begins[0].EventThread.Name() != "VM Thread" || op.EventThread.Name() != "VM Thread" {
				t.Errorf("%+v follows %+v", op, begins)
			}
			checked++
		}
		counts := find("GCReferenceStatistics", func(e *event) bool { return e.GCID == gc.GCID })
		if gc.Name == "Shenandoah" && (len(counts) != 4 || counts[0].StartTime.Before(gc.Start.Add(gc.Duration))) {
			t.Errorf("GC(%d) does not end with the four counts of references: %+v", gc.GCID, counts)
		}
		if gc.Cause == "System.gc()" && jdk > 12 {
			calls := find("SystemGC", func(e *event) bool { return e.holds(gc.Start, gc.Duration) })
			cycle := gc.Name == "Shenandoah" && (len(gc.Pauses) == 0 || gc.Pauses[0].Kind != timeline.Full)
			if len(calls) == 0 || calls[0].InvokedConcurrent != cycle || calls[0].EventThread.JavaName == "" ||
				calls[0].StackTrace.Frames[0].Class != "java/lang/Runtime" || calls[0].StackTrace.Frames[1].Class != "java/lang/System" {
				t.Errorf("GC(%d) is within the calls %+v", gc.GCID, calls)
			}
		}
	}
	if checked == 0 {
		t.Error("no pause was checked")
	}
}

func TestEventsAroundPauses(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	for _, c := range append(everyKind(), Config{Collector: Shenandoah, HeapBytes: minHeap, Collections: 60}) {
		for _, c.RealTime = range clocks() {
			t.Run(describe(c), func(t *testing.T) {
				recording, _ := generate(t, c)
				checkStops(t, recording, c.withDefaults().JDK)
			})
		}
	}
}

func TestAgesAddUpToTheSurvivors(t *testing.T) {
	recording, _ := generate(t, Config{HeapBytes: 4 << 20, Collections: 12})
	ages, survivors := make(map[uint32][]int64), make(map[uint32]int64)
	for _, e := range jdkEvents(t, recording, "TenuringDistribution") {
		if ages[e.GCID] = append(ages[e.GCID], e.Size); int(e.Age) != len(ages[e.GCID]) {
			t.Fatalf("GC(%d) has age %d in place %d", e.GCID, e.Age, len(ages[e.GCID]))
		}
	}
	for _, e := range jdkEvents(t, recording, "G1HeapSummary") {
		survivors[e.GCID] = e.SurvivorUsedSize // the last is after the pause
	}
	for _, young := range jdkEvents(t, recording, "YoungGarbageCollection") {
		var sum int64
		for i, size := range ages[young.GCID] {
			sum += size
			if i > 0 && size > 0 && (int64(i) >= young.TenuringThreshold || size > ages[young.GCID-1][i-1]) {
				t.Errorf("GC(%d) with threshold %d has the ages %d after %d", young.GCID, young.TenuringThreshold, ages[young.GCID], ages[young.GCID-1])
			}
		}
		// The regions also hold the unused ends of buffers.
		if used := survivors[young.GCID]; sum > used || sum < used*8/10 {
			t.Errorf("GC(%d) has ages of %d bytes in survivor regions of %d", young.GCID, sum, used)
		}
	}
}

func TestReferencesAreCountedByClass(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	for _, collector := range []Collector{G1, Shenandoah} {
		counts := func(s Scenario) map[string]int64 {
			recording, _ := generate(t, Config{Collector: collector, Scenario: s, JDK: 17, HeapBytes: 4 << 20, Collections: 40})
			sums := make(map[string]int64)
			for _, e := range jdkEvents(t, recording, "GCReferenceStatistics") {
				sums[strings.TrimSuffix(e.Type, " reference")] += e.Count
			}
			return sums
		}
		steady, finalizing := counts(Steady), counts(ReferenceProcessing)
		if min(steady["Soft"], steady["Weak"], steady["Final"], steady["Phantom"]) == 0 ||
			finalizing["Final"] < 50*steady["Final"] || finalizing["Soft"]+finalizing["Weak"]+finalizing["Phantom"] > 0 {
			t.Errorf("%s: %v when steady, and %v with finalizers", collector, steady, finalizing)
		}
	}
}

func TestOldObjectsAreAlive(t *testing.T) {
	if testing.Short() {
		t.Skip("makes many runs in virtual time")
	}
	for _, c := range []Config{{}, {Scenario: EvacuationFailure}, {Collector: Shenandoah}, {Collector: Shenandoah, NoUpdateRefs: true}} {
		c.HeapBytes, c.Collections, c.Samples = minHeap, 40, true
		var m *vm.Machine
		var out bytes.Buffer
		var account []*timeline.Collection
		w := newWriter(t, &out, false)
		watch := func(running *vm.Machine) func() { m = running; return func() {} }
		must(t, run(t.Context(), w, c, watch, func(gc *timeline.Collection) bool { account = append(account, gc); return true }))
		must(t, w.Close())

		reachable, err := capture(m)
		must(t, err)
		sizes := make(map[uint64]int64)
		for i, obj := range reachable.at {
			fromEnd := uint64(m.Heap.Regions[len(m.Heap.Regions)-1].End-obj) * heap.WordBytes
			sizes[1<<32-fromEnd] = int64(reachable.nodes[i].words * heap.WordBytes)
		}
		samples := jdkEvents(t, out.Bytes(), "OldObjectSample")
		for _, s := range samples {
			var used int64
			for _, gc := range account {
				if gc.Start.Add(gc.Duration).Before(s.AllocationTime) {
					used = gc.HeapAfter
				}
			}
			if size := sizes[s.Object.Address]; size == 0 || size != s.ObjectSize || s.LastKnownHeapUsage != used || !s.AllocationTime.Add(s.ObjectAge).Equal(s.StartTime) {
				t.Errorf("%s: %+v, where an object of %d bytes is reachable and the heap had %d", describe(c), s, size, used)
			}
		}
		if len(samples) < 20 || samples[0].ObjectAge < samples[0].StartTime.Sub(w.Start())/4 {
			t.Errorf("%s: %d samples, or none that is old", describe(c), len(samples))
		}
	}
}
