package gcjson

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/heap"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/timeline"
)

type summary struct {
	stats.Spread
	Recorded     time.Duration   `json:"recordedNs"`
	InPauses     time.Duration   `json:"pausedNs"`
	Paused       float64         `json:"pausedShare"`
	Stopped      time.Duration   `json:"stoppedNs"`
	StoppedShare float64         `json:"stoppedShare"`
	Stalled      time.Duration   `json:"stalledNs"`
	Kinds        []explain.Group `json:"kinds"`
	Diagnoses    []explain.Group `json:"diagnoses"`
	Stops        breakdown       `json:"stops"`
	Stalls       breakdown       `json:"stalls"`
	Notes        []string        `json:"notes"`
}

type breakdown struct {
	stats.Spread
	Groups []explain.Group `json:"groups"`
}

// WriteLongest writes the document with only the longest pauses, stops and stalls.
func WriteLongest(w io.Writer, o *explain.Overview) (err error) {
	list := NewList(w, false)
	for _, worst := range o.Worst {
		err = cmp.Or(err, list.Add(worst.Collection, worst.Pause))
	}
	for _, s := range o.Stops.Worst {
		err = cmp.Or(err, list.AddStop(s))
	}
	for _, s := range o.Stalls.Worst {
		err = cmp.Or(err, list.AddStall(s))
	}
	return cmp.Or(err, list.Close(o.JVMs, o))
}

// Close ends the document with the stops, the stalls and the JVMs, and with the summary unless o is nil.
func (l *List) Close(jvms []*timeline.JVM, o *explain.Overview) error {
	for _, jvm := range jvms {
		l.number(jvm)
	}
	described := describeJVMs(l.jvms)
	if o != nil {
		for i := range o.Heaps {
			described[l.number(o.Heaps[i].JVM)].Heap = describeHeap(&o.Heaps[i])
		}
	}
	fmt.Fprint(l.w, l.opening, "\n]")
	err := cmp.Or(l.stops.writeTo(l.w, "stops"), l.stalls.writeTo(l.w, "stalls"), write(l.w, ",\n\"jvms\":", described))
	if o != nil {
		err = cmp.Or(err, write(l.w, ",\n\"summary\":", summary{
			o.Pauses, o.Recorded, o.InPauses, o.Paused, o.Stops.Stopped, o.Stops.Share, o.Stalls.Stalled, o.Kinds, o.Reasons,
			breakdown{o.Stops.Spread, o.Stops.Kinds}, breakdown{o.Stalls.Spread, o.Stalls.Sites}, append([]string{}, o.Notes...),
		}))
	}
	fmt.Fprintln(l.w, "}")
	return cmp.Or(err, l.w.Flush())
}

type jvm struct {
	Name           string           `json:"name"`
	Version        string           `json:"version"`
	Collector      string           `json:"collector"`
	ParallelEvents timeline.Setting `json:"parallelEvents"`
	PauseEvents    timeline.Setting `json:"pauseEvents"`
	StopEvents     timeline.Setting `json:"stopEvents"`
	MaxHeap        int64            `json:"maxHeapBytes,omitzero"`
	Processors     int              `json:"processors,omitzero"`
	Stalls         stalls           `json:"allocationStalls,omitzero"`
	Heap           heapUse          `json:"heap,omitzero"`
}

type stalls struct {
	Count int           `json:"count"`
	Total time.Duration `json:"totalNs"`
	Max   time.Duration `json:"maxNs"`
}

func describeJVMs(jvms []*timeline.JVM) []jvm {
	out := make([]jvm, len(jvms))
	for i, j := range jvms {
		out[i] = jvm{
			j.Name, j.Version, j.Collector, j.ParallelEvents, j.PauseEvents, j.StopEvents, j.MaxHeap, j.Processors,
			stalls{j.Stalls, j.StallTime, j.LongestStall}, heapUse{},
		}
	}
	return out
}

type heapUse struct {
	Allocation     *float64      `json:"allocationBytesPerSecond,omitempty"`
	AllocationTime time.Duration `json:"allocationMeasuredNs,omitzero"`
	Promotion      *float64      `json:"promotionBytesPerSecond,omitempty"`
	Used           int64         `json:"usedBytes,omitzero"`
	OldCollections int           `json:"oldCollections,omitzero"`
	FirstLive      int64         `json:"firstLiveBytes,omitzero"`
	Live           int64         `json:"liveBytes,omitzero"`
	Exact          *bool         `json:"liveIsExact,omitempty"`
	Trend          heap.Trend    `json:"liveTrend,omitzero"`
	Growth         *float64      `json:"liveBytesPerSecond,omitempty"`
	Room           *int64        `json:"roomBytes,omitempty"`
	OldRoom        *int64        `json:"oldRoomBytes,omitempty"`
}

func describeHeap(h *heap.Summary) heapUse {
	return heapUse{
		perSecond(h.Allocation), h.Allocation.In, perSecond(h.Promotion), h.Used, h.Live.Collections, h.Live.First, h.Live.Bytes,
		ifKnown(h.Live.Exact, h.Live.Collections > 0), h.Live.Trend, ifKnown(math.Round(h.Live.Growth), h.Live.Trend != ""), ifKnown(h.Room()), ifKnown(h.OldRoom()),
	}
}

func perSecond(r heap.Rate) *float64 { return ifKnown(math.Round(r.PerSecond()), r.Known()) }
