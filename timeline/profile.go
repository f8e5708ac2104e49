package timeline

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
)

// A Profile keeps what [Compare] needs of a recording: the time of each pause and
// of its phases, and the totals of the stops and stalls. Each JVM in it is one run. Its memory does not grow with the
// length of a run: beyond 2,048 pauses of one kind it keeps a random sample of
// them, the same one for the same input. The zero value is ready to use.
type Profile struct {
	runs   []*run
	byJVM  map[*JVM]*run
	random *rand.Rand
}

// The limits of one run. Only a damaged or invented recording has as many kinds or phases.
const (
	mostSamples  = 2048 // of a kind
	mostExamples = 16   // of a kind
	mostKinds    = 32   // further names of pauses count as [Other]
	mostPhases   = 256  // of a kind
)

// A run is the pauses of one JVM.
type run struct {
	jvm    *JVM
	pauses int
	first  time.Time
	kinds  []*series

	stops, stalls timeLog

	evacuations series // the pauses of all kinds that evacuate, which are also in kinds
}

// A series is one run's pauses of one kind.
type series struct {
	name     string
	kind     Kind
	pauses   int
	total    time.Duration
	phases   *phaseTree
	samples  []sample
	examples []example
}

// A place is where a pause lies in its run.
type place struct {
	number int
	start  time.Time
}

type sample struct {
	place
	duration time.Duration
	reason   Reason
	phases   []time.Duration // by number in the series' tree; see time
}

type example struct {
	place
	collection *Collection
	pause      *Pause
}

// Add counts the pauses of c. If the collector is known, it leaves out a pause whose kind and length were not recorded.
// The profile may keep c, which must not change afterwards.
func (p *Profile) Add(c *Collection) {
	if len(c.Pauses) == 0 {
		return
	}
	r := p.runOf(c.JVM, c.Pauses[0].Start)
	for i := range c.Pauses {
		pause := &c.Pauses[i]
		if pause.isFragment() && c.JVM != nil && c.JVM.Collector != "" {
			continue
		}
		e := example{place{r.pauses, pause.Start}, c, pause}
		r.pauses++
		if pause.Start.Before(r.first) {
			r.first = pause.Start
		}
		r.seriesOf(pause).add(e, p.random)
		if pause.Kind.evacuates() {
			r.evacuations.add(e, p.random)
		}
	}
}

// runOf returns the run of a JVM that was running at the given time.
func (p *Profile) runOf(jvm *JVM, at time.Time) *run {
	if p.byJVM == nil {
		p.byJVM = make(map[*JVM]*run)
		p.random = rand.New(rand.NewPCG(1, 1))
	}
	r := p.byJVM[jvm]
	if r == nil {
		r = &run{jvm: jvm, first: at, evacuations: series{phases: newPhaseTree()}}
		p.byJVM[jvm] = r
		p.runs = append(p.runs, r)
	}
	return r
}

// evacuates reports whether k is a young pause, with or without further duties.
func (k Kind) evacuates() bool {
	return k == Young || k == ConcurrentStart || k == PrepareMixed || k == Mixed
}

func (s *series) add(e example, random *rand.Rand) {
	duration := max(e.pause.Duration, 0)
	s.pauses++
	s.total = saturate.Add(s.total, duration)
	if slot := reserve(&s.samples, mostSamples, s.pauses, random); slot != nil {
		d := e.pause.Diagnose()
		*slot = sample{e.place, duration, d.Reason, measurePhases(s.phases, e.pause, d.Covered, slot.phases)}
	}
	if slot := reserve(&s.examples, mostExamples, s.pauses, random); slot != nil {
		*slot = e
	}
}

// reserve returns where to store the nth item of a stream, or nil if it is not to be kept.
// Once the reservoir is full, items replace each other at random, so that each is as likely to stay.
func reserve[T any](reservoir *[]T, size, n int, random *rand.Rand) *T {
	if n <= size {
		var item T
		*reservoir = append(*reservoir, item)
		return &(*reservoir)[n-1]
	}
	if i := random.IntN(n); i < size {
		return &(*reservoir)[i]
	}
	return nil
}

func (r *run) seriesOf(p *Pause) *series {
	kind := cmp.Or(p.Kind, Other)
	name := string(kind)
	if kind == Other {
		// What follows in brackets, such as "(unload classes)", varies with flags and JDKs.
		short, _, _ := strings.Cut(p.Name, " (")
		name = cmp.Or(short, name)
	}
	s := r.find(name)
	if s == nil && kind == Other && len(r.kinds) >= mostKinds {
		name = string(Other)
		s = r.find(name)
	}
	if s == nil {
		s = &series{name: name, kind: kind, phases: newPhaseTree()}
		r.kinds = append(r.kinds, s)
	}
	return s
}

func (r *run) find(name string) *series {
	for _, s := range r.kinds {
		if s.name == name {
			return s
		}
	}
	return nil
}

// isWarm reports whether a pause comes after the warm-up; see [CompareOptions].
func (r *run) isWarm(at place, warmUp time.Duration) bool {
	if warmUp == 0 {
		return at.number >= max(min(2, r.pauses/4), r.pauses/10)
	}
	start := r.first
	if r.jvm != nil && len(r.jvm.Recorded) > 0 {
		start = r.jvm.Recorded[0].Start
	}
	return warmUp < 0 || at.start.Sub(start) >= warmUp
}

// warm returns a copy of s without the warm-up, its samples in the order in which they ran.
func (r *run) warm(s *series, warmUp time.Duration) *series {
	w := *s
	w.samples = slices.DeleteFunc(slices.Clone(s.samples), func(x sample) bool { return !r.isWarm(x.place, warmUp) })
	slices.SortFunc(w.samples, func(a, b sample) int { return cmp.Compare(a.number, b.number) })
	w.examples = slices.DeleteFunc(slices.Clone(s.examples), func(x example) bool { return !r.isWarm(x.place, warmUp) })
	return &w
}
