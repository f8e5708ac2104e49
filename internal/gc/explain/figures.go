package explain

import (
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/timeline"
)

// Heap formats the heap in use before and after c, as "134 to 114 MiB". It is empty if either is unknown.
func Heap(c *timeline.Collection) string {
	if c.HeapBefore <= 0 || c.HeapAfter <= 0 {
		return ""
	}
	return sharingUnit(humanize.IBytes(uint64(c.HeapBefore)), " to ", humanize.IBytes(uint64(c.HeapAfter)))
}

// sharingUnit joins two figures, and leaves the unit off the first if the second has the same.
func sharingUnit(first, link, second string) string {
	if number, unit, ok := strings.Cut(first, " "); ok && strings.HasSuffix(second, " "+unit) {
		first = number
	}
	return first + link + second
}

func ratio(part, whole time.Duration) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
