package assemble

import (
	"sort"

	"github.com/jfrkit/jfrkit/internal/gc/names"
)

// An unplacedPause is one whose length its cycle states, but whose time is a guess.
// Left there, it could vanish in another stop or be counted beside its own operation.
type unplacedPause struct {
	piece
	cycle interval
}

// nearbyStops bounds the search for the place of one pause.
const nearbyStops = 64

// place appends the pauses to the sorted pieces. Each goes into a collector's
// operation that lacks a pause, or failing that into a gap between stops.
func place(pauses []unplacedPause, pieces []piece) []piece {
	stops, vacant := stopsAndVacancies(pieces)
	var last piece // in a gap
	for _, p := range pauses {
		if at, ok := p.occupy(vacant); ok {
			p.interval = newInterval(at, p.duration())
		} else {
			if p.gcID == last.gcID && p.Start < last.End {
				p.interval = newInterval(last.End, p.duration())
			}
			p.avoid(stops)
			last = p.piece
		}
		pieces = append(pieces, p.piece)
	}
	return pieces
}

// stopsAndVacancies returns the bounds of every stop, and of the collector's operations in those without a pause.
func stopsAndVacancies(pieces []piece) (stops, vacant []interval) {
	for len(pieces) > 0 {
		n, bounds := firstStop(pieces)
		_, operation := timeIn(pieces[:n], operating)
		_, pause := timeIn(pieces[:n], pausing)
		if pause == nil && operation != nil && names.CollectsGarbage(operation.name) {
			vacant = append(vacant, operation.interval)
		}
		stops, pieces = append(stops, bounds), pieces[n:]
	}
	return stops, vacant
}

// occupy takes the first vacant operation of p's cycle that is long enough, and returns its start.
func (p *unplacedPause) occupy(vacant []interval) (start int64, ok bool) {
	vacant = nearby(vacant, p.cycle.Start)
	for i, v := range vacant {
		if v.Start <= p.cycle.End && v.duration() >= p.duration() {
			vacant[i].Start = v.End
			return v.Start, true
		}
	}
	return 0, false
}

// avoid moves p forward to the first gap between the stops that holds it.
func (p *unplacedPause) avoid(stops []interval) {
	for _, s := range nearby(stops, p.Start) {
		if s.Start >= p.End {
			return
		}
		p.interval = newInterval(s.End, p.duration())
	}
}

// nearby returns the first few of the sorted intervals that end after the instant.
func nearby(sorted []interval, at int64) []interval {
	sorted = sorted[sort.Search(len(sorted), func(i int) bool { return sorted[i].End > at }):]
	return sorted[:min(len(sorted), nearbyStops)]
}
