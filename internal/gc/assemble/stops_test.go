package assemble_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/timeline"
)

// event returns a line for [jfrtest.RecordText], with times in microseconds.
func event(eventType string, start, duration int, fields string) string {
	return fmt.Sprintf(`{"type":"jdk.%s","values":{"startTime":"%dus","duration":"%dus",%s}}`+"\n", eventType, start, duration, fields)
}

func reach(start, duration, id int) string {
	return event("SafepointBegin", start, duration, fmt.Sprintf(`"safepointId":%d`, id))
}

func operate(start, duration, id int, name string) string {
	return event("ExecuteVMOperation", start, duration, fmt.Sprintf(`"safepointId":%d,"safepoint":%t,"operation":%q`, id, id != 0, name))
}

func pause(start, duration, gcID int) string {
	return event("GCPhasePause", start, duration, fmt.Sprintf(`"gcId":%d,"name":"GC Pause"`, gcID))
}

// cycle is a concurrent cycle of 100 ms that has no events but its own, with a longest pause of 800 µs.
func cycle(sum int) string {
	return event("GarbageCollection", 0, 100_000, fmt.Sprintf(`"gcId":5,"name":"G1Old","sumOfPauses":"%dus","longestPause":"800us"`, sum))
}

func TestStops(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"all three parts", reach(0, 100, 1) + operate(150, 900, 1, "G1CollectForAllocation") + pause(200, 800, 7), "gc 1.05ms 100µs 800µs 7;"},
		{"a pause alone", pause(200, 800, 7), "gc 800µs 0s 800µs 7;"},
		{"an operation under its threshold", reach(0, 20000, 1) + pause(20100, 800, 7), "safepoint 20.9ms 20ms 800µs 7;"},
		{"a later pause", reach(0, 20000, 1) + pause(25000, 800, 7), "safepoint 20ms 20ms 0s 0;gc 800µs 0s 800µs 7;"},
		{"two safepoints in a row", reach(0, 10, 1) + operate(10, 90, 1, "A") + reach(100, 10, 2) + operate(110, 90, 2, "B"), "vm-operation 100µs 10µs 0s 0;vm-operation 100µs 10µs 0s 0;"},
		{"a young and a full pause", operate(0, 1000, 1, "GenCollectForAllocation") + pause(10, 200, 1) + pause(220, 700, 2), "gc 1ms 0s 900µs 2;"},
		{"a heap dump that collects first", operate(0, 9000, 1, "HeapDumper") + pause(10, 1000, 3), "vm-operation 9ms 0s 1ms 3;"},
		{"a stated pause, and another where it is guessed to be", cycle(800) + pause(100, 300, 6), "gc 300µs 0s 300µs 6;gc 800µs 0s 800µs 5;"},
		{"stated pauses behind a long one", cycle(900) + pause(100, 70000, 6), "gc 70ms 0s 70ms 6;gc 800µs 0s 800µs 5;gc 100µs 0s 100µs 5;"},
		{"stated pauses and their operations", cycle(900) + operate(20000, 110, 1, "CMS_Initial_Mark") + operate(70000, 810, 2, "CMS_Final_Remark"), "gc 110µs 0s 100µs 5;gc 810µs 0s 800µs 5;"},
		{"a stated pause and a later cycle's operation", cycle(800) + operate(200000, 900, 1, "G1PauseRemark"), "gc 800µs 0s 800µs 5;gc 900µs 0s 0s 0;"},
		{"a handshake", operate(0, 9000, 0, "HandshakeAllThreads"), ""},
	} {
		got := ""
		for s, err := range jfrreader.Stops(readtest.Bytes(t, jfrtest.RecordText(t, test.text))) {
			testenv.Must(t, err)
			got += fmt.Sprintf("%s %v %v %v %d;", s.Kind, s.Duration, s.Reaching, s.Paused, s.GCID)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// The last few collections are held back until the end, long after the stops around them are due.
func TestAStopWaitsForItsPause(t *testing.T) {
	const chunks, perChunk = 10, 10_000
	var recording []byte
	for second := range chunks {
		c := exporttest.NewChunk(second)
		c.EventType("jdk.GCPhasePause", "startTime", "duration long Timespan=TICKS", "gcId int")
		c.EventType("jdk.ExecuteVMOperation", "startTime", "duration long Timespan=TICKS", "safepoint boolean")
		c.Event("jdk.GCPhasePause", second*1e9+100, 500, second)
		for i := range perChunk {
			c.Event("jdk.ExecuteVMOperation", second*1e9+i*2000, 1000, true)
		}
		recording = append(recording, c.Bytes()...)
	}
	var stops, early, collections int
	var stopped, paused time.Duration
	_, err := assemble.Visitor{
		Collection: func(*timeline.Collection) error {
			collections++
			return nil
		},
		Stop: func(s *timeline.Stop) error {
			if stops, stopped, paused = stops+1, stopped+s.Duration, paused+s.Paused; collections == 0 {
				early++
			}
			return nil
		},
	}.Walk(readtest.Bytes(t, recording))
	testenv.Must(t, err)
	if stops != chunks*perChunk || stopped != chunks*perChunk*1000 || paused != chunks*500 || early < stops/2 {
		t.Errorf("got %d stops of %v with %v paused, and %d of them before the end", stops, stopped, paused, early)
	}
}

func TestCallerOfSystemGC(t *testing.T) {
	call := func(start int, site string) string {
		return event("SystemGC", start, 1000, `"stackTrace":["java.lang.Runtime.gc","java.lang.System.gc:1",`+strconv.Quote(site)+`]`)
	}
	collection := func(start, id int) string {
		return event("GarbageCollection", start, 500, fmt.Sprintf(`"gcId":%d,"name":"G1Full","cause":"System.gc()"`, id))
	}
	text := collection(100, 1) + call(0, "a.B.first:3") + collection(5100, 2) + call(5000, "a.B.second:9") + collection(9000, 3)
	var got []string
	for c, err := range jfrreader.Collections(readtest.Bytes(t, jfrtest.RecordText(t, text))) {
		testenv.Must(t, err)
		got = append(got, c.Caller)
	}
	if want := []string{"a.B.first:3", "a.B.second:9", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
