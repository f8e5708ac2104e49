package explain

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// Heap formats the heap in use before and after c, as "134 to 114 MiB". It is empty if either is unknown.
func Heap(c *timeline.Collection) string {
	if c.HeapBefore <= 0 || c.HeapAfter <= 0 {
		return ""
	}
	return display.SharingUnit(display.Size(c.HeapBefore), " to ", display.Size(c.HeapAfter))
}

// HeapAround is [Heap] for one pause of c. The heap is measured only around the whole collection, so it says if that is much longer.
func HeapAround(c *timeline.Collection, p *timeline.Pause) string {
	change := Heap(c)
	if change == "" {
		return ""
	}
	return change + duringCycle(c, p)
}

func duringCycle(c *timeline.Collection, p *timeline.Pause) string {
	_, scope := names.Collection(c.Name)
	if rest := c.Duration - p.Duration; rest <= p.Duration/10 || scope != names.Concurrent && len(c.Pauses) == 1 {
		return ""
	}
	return " over the whole collection of " + display.Duration(c.Duration)
}

// Rate formats a number of bytes a second: "4.2 GiB/s".
func Rate(bytesPerSecond float64) string {
	return display.Size(int64(min(bytesPerSecond, 1<<62))) + "/s"
}

func ratio(part, whole time.Duration) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
