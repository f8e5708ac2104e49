package explain

import (
	"fmt"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/heap"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

// A Figure is a named line of text.
type Figure struct{ Name, Text string }

// HeapFigures describes a heap in a few lines. There are none if nothing about it was recorded.
func HeapFigures(h *heap.Summary) (figures []Figure) {
	add := func(name, text string) { figures = append(figures, Figure{name, text}) }
	switch {
	case h.Allocation.Known() && h.IsPartial():
		add("Allocation", Rate(h.Allocation.PerSecond())+" in the "+display.Duration(h.Allocation.In)+" in which it could be measured")
	case h.Allocation.Known():
		add("Allocation", Rate(h.Allocation.PerSecond()))
	case h.Used > 0:
		add("Allocation", "not known, as the collections are too few or too close together")
	}
	switch {
	case h.Promotion.Known():
		add("Promotion", Rate(h.Promotion.PerSecond()))
	case h.Used > 0 && (h.JVM.Collector == names.ZGC || h.JVM.Collector == names.Shenandoah):
		add("Promotion", "not recorded by "+h.JVM.Collector)
	}
	switch live := h.Live; {
	case live.Collections > 0:
		add("Live set", liveSet(live))
	case h.Used > 0:
		add("Live set", "at most "+display.Size(h.Used)+"; no old collection shows how much of that is garbage")
	}
	if text := room(h); text != "" {
		add("Room", text)
	}
	return figures
}

func liveSet(live heap.LiveSet) string {
	text, over := display.Size(live.Bytes), display.Count(live.Collections, "old collection")
	if !live.Exact {
		text = "at most " + text
	}
	switch live.Trend {
	case heap.Rising, heap.Falling:
		return fmt.Sprintf("%s and %s by %s, from %s over %s", text, live.Trend, Rate(max(live.Growth, -live.Growth)), display.Size(live.First), over)
	case heap.Levelled:
		return fmt.Sprintf("%s, after rising from %s; flat over the later half of %s", text, display.Size(live.First), over)
	case heap.Flat, heap.Uneven:
		return fmt.Sprintf("%s, and %s over %s", text, live.Trend, over)
	}
	return text + " after " + over + "; no trend can be told yet"
}

func room(h *heap.Summary) string {
	most := h.JVM.MaxHeap
	free, known := h.Room()
	switch {
	case most <= 0 || h.Used <= 0:
		return ""
	case !known:
		return "at least " + display.SharingUnit(display.Size(max(most-h.Used, 0)), " of ", display.Size(most))
	}
	parts := []string{fmt.Sprintf("%s, or %s", display.SharingUnit(display.Size(free), " of ", display.Size(most)), display.Percent(float64(free)/float64(most)))}
	if !h.Live.Exact {
		parts[0] = "at least " + parts[0]
	}
	if old, known := h.OldRoom(); known {
		parts = append(parts, display.Size(old)+" of that in the old generation")
	}
	if h.Live.Exact && heap.IsNearlyFull(h.JVM, h.Live.Bytes) {
		parts = append(parts, "that is little for the collector to work in")
	}
	return strings.Join(parts, "; ")
}
