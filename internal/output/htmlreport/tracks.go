package htmlreport

import (
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A track is a [course.Track].
type track struct {
	ID    string  `json:"id"`
	Title string  `json:"title"`
	Limit float64 `json:"limit"`
	Lines []line  `json:"lines"`
}

// A line has a [course.Line] in columns, which compress well.
type line struct {
	Name    string          `json:"name"`
	Unit    table.Unit      `json:"unit"`
	Style   course.Style    `json:"style"`
	Gaps    []time.Duration `json:"gaps"` // from the end of the step before
	Lengths []time.Duration `json:"lengths"`
	Values  []float32       `json:"values"`
}

// addTracks adds the usual tracks, and says which of them are missing.
func (d *draft) addTracks(tracks []*course.Track) {
	for _, t := range tracks {
		d.addTrack(t)
	}
	var missing []string
	for _, usual := range [][2]string{{course.Heap, "the heap"}, {course.Allocation, "the allocation rate"}, {course.CPU, "the CPU load"}} {
		if d.track(usual[0]) == nil {
			missing = append(missing, usual[1])
		}
	}
	if missing != nil {
		d.omits("Too little was recorded to draw " + strings.Replace(display.Enumerate(missing), " and ", " or ", 1) + ".")
	}
}

// addTrack adds a track or, if there is one with its ID, its lines to that.
func (d *draft) addTrack(t *course.Track) {
	if d.track(t.ID) == nil {
		d.data.Tracks = append(d.data.Tracks, track{ID: legible(t.ID), Title: legible(t.Title), Limit: t.Limit})
	}
	into := d.track(t.ID)
	if into.Limit != t.Limit {
		into.Limit = 0
	}
	for _, l := range t.Lines {
		packed := line{Name: l.Name, Unit: l.Unit, Style: l.Style}
		var end time.Duration
		for _, step := range l.Steps {
			from, to := d.offset(step.Start).Truncate(time.Microsecond), d.offset(step.End).Truncate(time.Microsecond)
			packed.Gaps, packed.Lengths, packed.Values = append(packed.Gaps, from-end), append(packed.Lengths, to-from), append(packed.Values, float32(step.Value))
			end = to
		}
		into.Lines = append(into.Lines, packed)
	}
}

func (d *draft) track(id string) *track {
	if i := slices.IndexFunc(d.data.Tracks, func(t track) bool { return t.ID == legible(id) }); i >= 0 {
		return &d.data.Tracks[i]
	}
	return nil
}
