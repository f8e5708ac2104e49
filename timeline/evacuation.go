package timeline

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/names"
)

// workerTotals are one worker's times in the main and optional rounds.
type workerTotals struct {
	number                     int
	work, roots, code, waiting time.Duration
}

// A state is what a worker is doing in an evacuation round.
type state uint8

const (
	absent state = iota // not yet started
	inRoots
	inCode
	working
	idle // in Termination, or past it
)

// An edge is one worker's change of state.
type edge struct {
	at       time.Duration
	round    Round
	from, to state
}

// A roundLog follows the workers through one round.
type roundLog struct {
	start, end time.Duration
	census     [idle + 1]int // workers by their state at the start
	lastToJoin *Span
}

// evacuate divides the time of the main and optional rounds among the accounts,
// and notes the outermost spans of all other phases as stretches.
func (l *ledger) evacuate(p *Pause) {
	rounds := [References]roundLog{{start: math.MaxInt64}, {start: math.MaxInt64}}
	var last *Span // the current worker's latest span in a round
	var current state
	move := func(round Round, at time.Duration, to state) {
		if to != current {
			l.edges = append(l.edges, edge{at, round, current, to})
			current = to
		}
	}
	for i := range p.Spans {
		s := &p.Spans[i]
		if s.Depth != 0 {
			continue
		}
		step := names.EvacuationStep(s.Name, s.Round)
		if step == names.NoStep {
			l.stretches = append(l.stretches, stretch{s.Offset, s.end(), accountOf(p, s), int32(i)})
			continue
		}
		r := &rounds[s.Round]
		if last == nil || last.Worker != s.Worker || last.Round != s.Round {
			if last != nil {
				move(last.Round, last.end(), idle)
			}
			current = r.join(s, step)
		}
		r.start, r.end = min(r.start, s.Offset), max(r.end, s.end())
		last = s

		if n := len(l.workers); n == 0 || l.workers[n-1].number != s.Worker {
			l.workers = append(l.workers, workerTotals{number: s.Worker})
		}
		w := &l.workers[len(l.workers)-1]
		switch step {
		case names.Terminate:
			w.waiting = saturate.Add(w.waiting, s.Duration)
			move(s.Round, s.Offset, idle)
			continue
		case names.ScanRoots:
			w.roots = saturate.Add(w.roots, s.Duration)
			move(s.Round, s.Offset, inRoots)
			move(s.Round, s.end(), working)
		case names.ScanCode:
			w.code = saturate.Add(w.code, s.Duration)
			move(s.Round, s.Offset, inCode)
			move(s.Round, s.end(), working)
		default:
			move(s.Round, s.Offset, working)
		}
		w.work = saturate.Add(w.work, s.Duration)
	}
	if last == nil {
		return
	}
	move(last.Round, last.end(), idle)
	slices.SortFunc(l.edges, func(a, b edge) int { return cmp.Compare(a.at, b.at) })
	for round := range rounds {
		l.settle(Round(round), &rounds[round])
	}
}

// join counts a worker in, given its first span, and returns its state until then.
func (r *roundLog) join(first *Span, step names.Step) state {
	before := absent
	if first.Round == Main && step != names.ScanRoots {
		// A threshold has hidden the root scan, and with it the worker's start.
		before = working
	} else if r.lastToJoin == nil || first.Offset > r.lastToJoin.Offset {
		r.lastToJoin = first
	}
	r.census[before]++
	return before
}

func (l *ledger) settle(round Round, r *roundLog) {
	if r.start > r.end {
		return
	}
	now, census := r.start, r.census
	for _, e := range l.edges {
		if e.round != round {
			continue
		}
		if e.at > now {
			l.share(float64(e.at-now), census)
			now = e.at
		}
		census[e.from]--
		census[e.to]++
	}
	l.evacuation = saturate.Add(l.evacuation, r.end-r.start)
	l.stretches = append(l.stretches, stretch{r.start, r.end, settled, -1})
	if s := r.lastToJoin; s != nil {
		l.noteDelay(Culprit{s.Name, s.Worker, s.Offset - r.start})
	}
}

// share divides a time in which no worker changed its state among the accounts.
// The census is the number of workers in each state.
func (l *ledger) share(elapsed float64, census [idle + 1]int) {
	busy, missing := census[inRoots]+census[inCode]+census[working], census[absent]+census[idle]
	if busy <= 0 {
		if census[absent] > 0 {
			l.accounts[lateness] += elapsed
		}
		return // otherwise the work is done, and the workers are slow to notice
	}
	// The lost part is measured against the workers that could have helped the first, so
	// that all of the time is lost if only one works, whether there are two workers or sixty.
	lost := 0.0
	if missing > 0 {
		lost = elapsed * float64(missing) / float64(busy+missing-1)
	}
	rootShare, codeShare := float64(max(census[inRoots], 0))/float64(busy), float64(max(census[inCode], 0))/float64(busy)
	divide := func(t float64, rest account) {
		l.accounts[rootWork] += t * rootShare
		l.accounts[codeWork] += t * codeShare
		l.accounts[rest] += t * (1 - rootShare - codeShare)
	}
	divide(elapsed-lost, spreadWork)
	if census[idle] == 0 {
		l.accounts[lateness] += lost
		return
	}
	// An idle worker shows that there is nothing to steal: the absent ones would not have helped.
	divide(lost, serialWork)
	l.loneScans += lost * (rootShare + codeShare)
}
