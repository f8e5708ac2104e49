package explain

import (
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/timeline"
)

// Heap formats the heap in use before and after c, as "134 to 114 MiB". It is empty if either is unknown.
func Heap(c *timeline.Collection) string {
	if c.HeapBefore <= 0 || c.HeapAfter <= 0 {
		return ""
	}
	return sharingUnit(size(c.HeapBefore), " to ", size(c.HeapAfter))
}

func size(bytes int64) string { return humanize.IBytes(uint64(max(bytes, 0))) }

// Rate formats a number of bytes a second: "4.2 GiB/s".
func Rate(bytesPerSecond float64) string { return size(int64(min(bytesPerSecond, 1<<62))) + "/s" }

// partOf formats a part of a whole, naming a shared unit once: "20.2 of 24.0 ms".
func partOf(part, whole time.Duration) string {
	return sharingUnit(display.Duration(part), " of ", display.Duration(whole))
}

// enumerate joins items as a sentence does: "a, b and c".
func enumerate(items []string) string {
	if n := len(items); n > 1 {
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
	return strings.Join(items, "")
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
