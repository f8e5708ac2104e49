package profile

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

// event returns a line of text for an event of one of the JDK's types.
func event(name, at, values string) string {
	return fmt.Sprintf(`{"type":%q,"values":{"startTime":%q,%s}}`+"\n", name, at, values)
}

// inChunks returns a recording of one JVM with a chunk for each text.
func inChunks(t *testing.T, texts ...string) []byte {
	return jfrtest.Record(t, func(w *jfrwriter.Writer) {
		for _, text := range texts {
			jfrtest.CommitText(t, w, text, nil)
			must(t, w.Flush())
		}
	})
}

// totalsBy sums a profile by one of its labels.
func totalsBy(p *Profile, label func(Labels) uint32) map[string]Weight {
	totals := make(map[string]Weight)
	for _, s := range p.Samples {
		name := p.Labels[label(s.Labels)]
		totals[name] = totals[name].Plus(s.Weight)
	}
	return totals
}

func byThread(l Labels) uint32 { return l.Thread }
func byClass(l Labels) uint32  { return l.Class }

func TestFirstAllocationSamples(t *testing.T) {
	sample := func(at, thread string, weight int) string {
		return event("ObjectAllocationSample", at, fmt.Sprintf(`"eventThread":%s,"weight":%d`, thread, weight))
	}
	virtual := func(id int) string { return fmt.Sprintf(`{"javaName":"virtual","javaThreadId":%d,"virtual":true}`, id) }
	const carrier = `{"javaName":"carrier","javaThreadId":50,"group":"CarrierThreads"}`
	recording := inChunks(t,
		event("ThreadStart", "1ms", `"thread":"main"`)+ // the JVM's own, long after the thread began
			event("ThreadStart", "1ms", `"thread":"new","parentThread":"main"`)+
			event("ThreadStart", "1ms", `"thread":"late","parentThread":"main"`)+
			event("ThreadCPULoad", "1ms", `"eventThread":`+carrier)+
			sample("3ms", `"main"`, 10)+sample("2ms", `"main"`, 9000)+sample("2ms", `"new"`, 20)+
			sample("2ms", virtual(60), 8000)+sample("3ms", virtual(61), 30)+sample("4ms", virtual(62), 40),
		sample("5ms", `"main"`, 1)+sample("5ms", `"late"`, 2)+sample("5ms", `"old"`, 7000)+sample("6ms", `"old"`, 3)+sample("6ms", virtual(63), 4))
	p := build(t, Options{Kind: Alloc}, readtest.Bytes(t, recording))
	want := map[string]Weight{"main": {3, 11}, "new": {1, 20}, "late": {1, 2}, "old": {2, 3}, "virtual": {4, 74}}
	if diff := cmp.Diff(want, totalsBy(p, byThread)); diff != "" || p.earlierBytes != (Weight{3, 24000}) {
		t.Errorf("left out %v (-want +got):\n%s", p.earlierBytes, diff)
	}

	// The first sample within a window is not the thread's first.
	var o Options
	must(t, o.Window.From.Set("2500us"))
	if got := totalsBy(build(t, o, readtest.Bytes(t, recording)), byThread)["main"]; got != (Weight{2, 11}) {
		t.Errorf("in a window, main has %v", got)
	}
}

func TestLateRecordingWeighsWhatItAllocated(t *testing.T) {
	p := build(t, Options{Kind: Alloc}, readtest.File(t, testenv.Shared(t, "recordings/problems/late-recording.jfr.gz")))
	if got := float64(p.Total.Amount); math.Abs(got/400e6-1) > 0.03 {
		t.Errorf("it weighs %.0f MB, where the program allocated 400", got/1e6)
	}
}

func window(t *testing.T, kind *Kind, from, to string) Options {
	o := Options{Kind: kind}
	must(t, o.Window.From.Set(from))
	must(t, o.Window.To.Set(to))
	return o
}

func TestNoThreadWeighsMoreThanTheWindow(t *testing.T) {
	for _, name := range []string{"FastSlow_2024_01_16_180855", "wall"} {
		path := testenv.Shared(t, "recordings/public/"+name+".jfr.gz")
		threads := totalsBy(build(t, window(t, Wall, "5s", "5.1s"), readtest.File(t, path)), byThread)
		if len(threads) < 10 {
			t.Errorf("%s has only %d threads in the window", name, len(threads))
		}
		for thread, w := range threads {
			if w.Amount > 110*ms {
				t.Errorf("%s: %s has %v in 100 ms", name, thread, time.Duration(w.Amount))
			}
		}
		before := build(t, window(t, Wall, "0s", "3.3333s"), readtest.File(t, path)).Total
		after := build(t, window(t, Wall, "3.3333s", "1h"), readtest.File(t, path)).Total
		if whole := build(t, Options{Kind: Wall}, readtest.File(t, path)).Total; before.Plus(after) != whole {
			t.Errorf("%s: two windows have %v and %v, and the whole has %v", name, before, after, whole)
		}
	}
}

func TestWaitsAreCutToTheWindow(t *testing.T) {
	for kind, name := range map[*Kind]string{Lock: "JavaMonitorEnter", Pinned: "VirtualThreadPinned", IO: "SocketRead"} {
		recording := jfrtest.RecordText(t, event(name, "1s", `"duration":"4s"`)+event(name, "2500ms", `"duration":"100ms"`)+event(name, "7s", `"duration":"1s"`))
		if got := build(t, window(t, kind, "2s", "3s"), readtest.Bytes(t, recording)).Total; got != (Weight{2, 1100 * ms}) {
			t.Errorf("%s: got %v", kind.Name, got)
		}
	}
}

func TestOnlyParksForLocksCount(t *testing.T) {
	const locks = "java.util.concurrent.locks."
	contended := []string{locks + "ReentrantLock$NonfairSync", locks + "ReentrantReadWriteLock$FairSync", locks + "StampedLock", "org.acme.Mutex$Sync"}
	idle := []string{
		locks + "AbstractQueuedSynchronizer$ConditionObject", "java.util.concurrent.ForkJoinPool", "java.util.concurrent.CountDownLatch$Sync",
		"java.util.concurrent.FutureTask", "org.jctools.queues.MpscBlockingConsumerArrayQueue",
	}
	var text string
	for _, class := range slices.Concat(contended, idle) {
		text += event("ThreadPark", "1s", `"duration":"1s","parkedClass":"`+class+`"`)
	}
	p := build(t, Options{Kind: Lock}, readtest.Bytes(t, jfrtest.RecordText(t, text)))
	if diff := cmp.Diff(slices.Sorted(slices.Values(contended)), slices.Sorted(maps.Keys(totalsBy(p, byClass)))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if notes := strings.Join(p.Notes(), ""); !strings.Contains(notes, "Left out 5 parks") {
		t.Errorf("the notes are %q", notes)
	}
	if all := build(t, Options{Kind: Lock, IdleParks: true}, readtest.Bytes(t, jfrtest.RecordText(t, text))); all.Total.Count != 9 {
		t.Errorf("with idle parks there are %d", all.Total.Count)
	}
}

func TestExceptions(t *testing.T) {
	throw := func(at, class string) string { return event("JavaExceptionThrow", at, `"thrownClass":"`+class+`"`) }
	anError := func(at string) string {
		return throw(at, "a.Fatal") + event("JavaErrorThrow", at, `"thrownClass":"a.Fatal"`) + throw(at, "a.Fatal")
	}
	counted := func(at string, n int) string { return event("ExceptionStatistics", at, fmt.Sprint(`"throwables":`, n)) }
	throttle := func(rate string) string {
		return event("ActiveSetting", "0s", `"id":"jdk.JavaExceptionThrow","name":"throttle","value":"`+rate+`"`)
	}
	burst := func(at, class string) string { return strings.Repeat(throw(at, class), 10) }
	events := burst("500ms", "a.Early") + counted("1s", 50) + burst("1100ms", "a.Burst") + anError("1200ms") + throw("1700ms", "a.Rare") +
		counted("2s", 1053) + burst("2100ms", "a.Steady") + counted("3s", 1083) + burst("3100ms", "a.Late") + throw("3700ms", "a.Rare")
	for rate, want := range map[string]map[string]Weight{
		"off":   {"a.Early": {10, 10}, "a.Burst": {10, 10}, "a.Fatal": {1, 1}, "a.Rare": {2, 2}, "a.Steady": {10, 10}, "a.Late": {10, 10}},
		"100/s": {"a.Early": {10, 50}, "a.Burst": {10, 1000}, "a.Fatal": {1, 1}, "a.Rare": {2, 2}, "a.Steady": {10, 30}, "a.Late": {10, 30}},
	} {
		p := build(t, Options{}, readtest.Bytes(t, jfrtest.RecordText(t, throttle(rate)+events)))
		if diff := cmp.Diff(want, totalsBy(p, byClass)); diff != "" || p.Kind != Exceptions || p.Estimated() == (rate == "off") {
			t.Errorf("throttle %s: a profile of %s, estimated %t (-want +got):\n%s", rate, p.Kind.Name, p.Estimated(), diff)
		}
	}
}

func TestNotesTellWhatIsMissing(t *testing.T) {
	set := func(eventType, name, value string) string {
		return event("ActiveSetting", "0s", `"id":"jdk.`+eventType+`","name":"`+name+`","value":"`+value+`"`)
	}
	sample := func(at, weight string) string {
		return event("ObjectAllocationSample", at, `"eventThread":"main","weight":`+weight)
	}
	for want, text := range map[string]string{
		"only the errors, while the JVM has counted 70 exceptions": set("JavaExceptionThrow", "enabled", "false") +
			event("JavaErrorThrow", "1s", `"message":""`) + event("ExceptionStatistics", "2s", `"throwables":70`),
		"at most 100/s of jdk.JavaExceptionThrow": set("JavaExceptionThrow", "throttle", "100/s") + event("JavaExceptionThrow", "1s", `"message":""`),
		"at most 300/s of jdk.FileRead":           set("FileRead", "throttle", "300/s") + event("FileRead", "1s", `"path":""`),
		"samples no thread that sleeps":           event("NativeMethodSample", "1s", `"state":""`),
		"One sample has 90% of all bytes":         sample("1s", "5000") + sample("2s", "10") + sample("3s", "90"),
	} {
		if notes := strings.Join(build(t, Options{}, readtest.Bytes(t, jfrtest.RecordText(t, text))).Notes(), " "); !strings.Contains(notes, want) {
			t.Errorf("got %q, want %q", notes, want)
		}
	}
}

// The program makes 100 exceptions for each request.
func TestThrottledExceptionsAddUpToThoseThrown(t *testing.T) {
	p := build(t, Options{Kind: Exceptions}, readtest.File(t, testenv.Shared(t, "recordings/problems/exceptions.jfr.gz")))
	if got, want := float64(p.Total.Amount), 727*100.0; math.Abs(got/want-1) > 0.03 || p.Total.Count != 400 {
		t.Errorf("%d events stand for %v exceptions, want %v", p.Total.Count, got, want)
	}
}

func TestLiveObjectsAreThoseOfTheLastDump(t *testing.T) {
	object := func(dumped, allocated, class string) string {
		return event("OldObjectSample", dumped, `"allocationTime":"`+allocated+`","objectSize":8,"object":{"type":"`+class+`"}`)
	}
	recording := inChunks(t, object("5s", "1s", "a.Kept")+object("5s", "2s", "a.Freed"), object("9s", "1s", "a.Kept")+object("9s", "7s", "a.New"))
	p := build(t, Options{}, readtest.Bytes(t, recording))
	if diff := cmp.Diff(map[string]Weight{"a.Kept": {1, 8}, "a.New": {1, 8}}, totalsBy(p, byClass)); diff != "" || !p.GoesByCount() {
		t.Errorf("by count %t (-want +got):\n%s", p.GoesByCount(), diff)
	}
	if diff := cmp.Diff(map[string]Weight{"a.Kept": {1, 8}}, totalsBy(build(t, window(t, Live, "0s", "3s"), readtest.Bytes(t, recording)), byClass)); diff != "" {
		t.Errorf("allocated in the first 3 s (-want +got):\n%s", diff)
	}
}
