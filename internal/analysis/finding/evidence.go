package finding

import (
	"cmp"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/series"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/timeline"
)

// Evidence is what a picture of the recording should show for a finding. Any part may be missing.
type Evidence struct {
	Profile *profile.Kind // besides that of the blame
	Track   string        // the ID of one that a [course.Log] has
	Gauge   *course.Track // one that only the finding has

	// When the longest of the pauses, the other stops or the stalls that it is about began.
	Pause, Stop, Stall time.Time
	Diagnosed          time.Time // likewise for the pause that its summary explains, which may be a shorter one
}

// takeIn adds the worst moments of a symptom, where there are none yet.
func (e *Evidence) takeIn(symptom *Evidence) {
	e.Pause, e.Stop, e.Stall = cmp.Or(e.Pause, symptom.Pause), cmp.Or(e.Stop, symptom.Stop), cmp.Or(e.Stall, symptom.Stall)
}

// During returns the time that the finding is about, or the zero period if that is all of its JVM's.
func (f *Finding) During() timeline.Period { return f.during }

// trackOf returns the track of a series, with the very points that were judged. The limit may be 0.
func trackOf(id, title string, unit table.Unit, s *series.Series, limit int64) *course.Track {
	if s.Count == 0 {
		return nil
	}
	line := course.Line{Unit: unit, Style: course.Level, Steps: course.Readings(s.Points())}
	return &course.Track{ID: id, Title: title, Limit: float64(limit), Lines: []course.Line{line}}
}

func (j *jvm) residentGauge() *course.Track {
	limit, _ := j.memoryLimit()
	if !j.trustsResident() {
		return nil
	}
	return trackOf("resident", "Resident memory", table.Bytes, &j.Resident, limit)
}
