// Package gang runs a task on several workers, in virtual or in real time.
//
// A task is the same code in both. In real time each worker is a goroutine.
// In virtual time each is a coroutine with a clock of its own, which the work
// it is charged for advances, and one loop always resumes the earliest.
package gang

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
)

// quantum is how far a worker may run ahead of the others in virtual time.
// Switching after every step would cost more than the steps do.
const quantum = 2 * time.Microsecond

const never = time.Duration(math.MaxInt64)

// A Gang is a set of workers and the thread that directs them.
type Gang struct {
	// Main directs the gang. Its clock is the time of the run.
	Main *Worker

	// Starved says that workers lose their processor to other processes after each short turn.
	Starved bool

	cpu     CPUTime // of the tasks that have ended, and of the application beside them
	workers []*Worker
	rand    *rand.Rand
	origin  time.Time // zero in virtual time
	task    func(*Worker)
	ready   []*Worker // latest first
	stops   []func()
}

// New returns a gang of n workers, which must be closed.
func New(n int, seed uint64, realTime bool) *Gang {
	g := &Gang{rand: rand.New(rand.NewPCG(seed, 0))}
	if realTime {
		g.origin = time.Now()
	}
	g.Main = &Worker{Thread: MainThread, gang: g, horizon: never}
	for id := range n {
		w := &Worker{ID: id, gang: g, horizon: never, wake: make(chan struct{}, 1)}
		w.rand.Seed(seed, uint64(id)+1)
		w.turnLeft = cost.Of(id+1, cost.Turn) / time.Duration(n)
		if !realTime {
			var stop func()
			w.resume, stop = iter.Pull(w.serve)
			g.stops = append(g.stops, stop)
		}
		g.workers = append(g.workers, w)
	}
	return g
}

// Close releases the workers.
func (g *Gang) Close() {
	for _, stop := range g.stops {
		stop()
	}
}

// Size returns the number of workers.
func (g *Gang) Size() int { return len(g.workers) }

func (g *Gang) virtual() bool { return g.origin.IsZero() }

// Run runs task on workers 0 to n-1 and waits for them.
func (g *Gang) Run(n int, task func(*Worker)) { g.run(n, false, task) }

// RunCrowded is Run on a host whose other processors are taken:
// all workers but the first wait for one or two time slices to end.
func (g *Gang) RunCrowded(n int, task func(*Worker)) { g.run(n, true, task) }

func (g *Gang) run(n int, crowded bool, task func(*Worker)) {
	workers := g.workers[:n]
	start := g.Main.Now()
	firstThread := g.rand.IntN(len(g.workers))
	var delay time.Duration
	for i, w := range workers {
		// Woken threads wake others, so the gaps shrink.
		delay += (cost.Wake/2 + g.upTo(cost.Wake)) / time.Duration(i+1)
		if crowded && i == 1 {
			delay += cost.TimeSlice
		}
		if crowded && i > 0 {
			delay += g.upTo(2*cost.TimeSlice) / time.Duration(n)
		}
		w.Thread = (firstThread + i) % len(g.workers)
		w.clock, w.began, w.stamp = start+delay, start+delay, start
		if w.turnEnd = never; g.Starved {
			w.turnEnd = w.clock + w.turnLeft
		}
		w.horizon = w.turnEnd
	}
	if g.virtual() {
		g.interleave(workers, task)
	} else {
		var wg sync.WaitGroup
		for _, w := range workers {
			wg.Go(func() {
				if crowded && w.ID > 0 {
					time.Sleep(w.clock - start)
				}
				w.perform(task)
			})
		}
		wg.Wait()
	}
	for _, w := range workers {
		g.Main.clock = max(g.Main.clock, w.clock+cost.Wake)
		g.Main.stamp = max(g.Main.stamp, w.stamp)
		g.cpu, w.cpu = CPUTime{g.cpu.User + w.cpu.User, g.cpu.System + w.cpu.System}, CPUTime{}
		if g.Starved {
			w.turnLeft = w.turnEnd - w.clock
		}
	}
	g.Main.off += g.Main.elapsed() - start
}

func (g *Gang) upTo(d time.Duration) time.Duration { return time.Duration(g.rand.Int64N(int64(d))) }

// interleave always advances the worker whose clock is the earliest.
func (g *Gang) interleave(workers []*Worker, task func(*Worker)) {
	g.task = task
	for _, w := range workers {
		g.schedule(w)
	}
	for len(g.ready) > 0 {
		last := len(g.ready) - 1
		w := g.ready[last]
		g.ready = g.ready[:last]
		w.horizon = w.turnEnd
		if last > 0 {
			w.horizon = min(w.horizon, g.ready[last-1].clock+quantum)
		}
		if runnable, _ := w.resume(); runnable {
			g.schedule(w)
		}
	}
}

func (g *Gang) schedule(w *Worker) {
	i := sort.Search(len(g.ready), func(i int) bool { return g.ready[i].clock <= w.clock })
	g.ready = slices.Insert(g.ready, i, w)
}
