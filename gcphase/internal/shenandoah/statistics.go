package shenandoah

import (
	"maps"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/record"
)

// statistics are what the collector logs at exit.
type statistics struct {
	phases []*phaseTimes // each after the pause that it belongs to

	concurrent, explicitConcurrent int
	degenerated                    [nowhere]int
	full, explicitFull, upgraded   int
}

// phaseTimes are the durations of one phase, in memory that does not grow with their number.
type phaseTimes struct {
	pause, name string
	total       time.Duration
	count       int
	histogram   map[int64]int // by microseconds, cut to three digits
}

// phase returns the times of a phase of that pause or, if pause is empty, of the cycle.
func (s *statistics) phase(pause, name string) *phaseTimes {
	at := len(s.phases)
	for i, p := range s.phases {
		switch {
		case p.pause == pause && p.name == name:
			return p
		case pause != "" && (p.pause == pause || p.name == pause+" (N)"):
			at = i + 1
		}
	}
	p := &phaseTimes{pause: pause, name: name, histogram: make(map[int64]int)}
	s.phases = slices.Insert(s.phases, at, p)
	return p
}

func (p *phaseTimes) add(d time.Duration) {
	p.total += d
	p.count++
	us, unit := d.Microseconds(), int64(1)
	for us/unit >= 1000 {
		unit *= 10
	}
	p.histogram[us/unit*unit]++
}

// quartiles returns the least duration, the three quartiles and the greatest, in microseconds.
func (p *phaseTimes) quartiles() (q [5]int64) {
	i, seen := 0, 0
	for _, us := range slices.Sorted(maps.Keys(p.histogram)) {
		for seen += p.histogram[us]; i < len(q) && seen*4 >= i*p.count; i++ {
			q[i] = us
		}
	}
	return q
}

func (s *statistics) log(l *record.Log, now time.Duration) {
	line := func(format string, args ...any) { l.Printf(now, record.Info, "gc,stats", format, args...) }
	line("GC STATISTICS:")
	line(`  "(N)" (net) pauses are the times spent in the collector's code.`)
	line(`  "a" is the average, and "lvls" are the quantiles 0%%, 25%%, 50%%, 75%% and 100%%.`)
	line("")
	for _, p := range s.phases {
		q := p.quartiles()
		line("%-30s = %8.3f s (a = %8d us) (n = %5d) (lvls, us = %8d, %8d, %8d, %8d, %8d)",
			p.name, p.total.Seconds(), p.total.Microseconds()/int64(p.count), p.count, q[0], q[1], q[2], q[3], q[4])
	}
	line("")
	line("%5d successful concurrent GCs", s.concurrent)
	line("  %5d invoked explicitly", s.explicitConcurrent)
	line("")
	degenerated := 0
	for _, n := range s.degenerated {
		degenerated += n
	}
	line("%5d Degenerated GCs", degenerated)
	line("  %5d caused by allocation failure", degenerated)
	for at, n := range s.degenerated {
		if n > 0 {
			line("    %5d happened at %s", n, pointNames[at])
		}
	}
	line("  %5d upgraded to Full GC", s.upgraded)
	line("")
	line("%5d Full GCs", s.full)
	line("  %5d invoked explicitly", s.explicitFull)
	line("  %5d upgraded from Degenerated GC", s.upgraded)
}
