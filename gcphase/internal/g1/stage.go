package g1

import (
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/timeline"
)

// A stage is a part of a young pause as the VM thread sees it: serial work,
// then a task for the workers, then further stages. One tree of stages
// says both what a JDK does and how it logs that.
type stage struct {
	title  string // if empty, the stage has no line in the log
	level  record.Level
	when   func(*collector) bool // nil for always
	serial func(*collector)
	task   []*step
	stages []*stage

	workers   int  // at most; 0 for all
	evacuates bool // the task is the main round of evacuation

	ran  bool
	took time.Duration
}

// A step is a part of a task as a worker sees it.
type step struct {
	phase  *phase // nil if the step is neither recorded nor logged
	when   func(*collector) bool
	run    func(*worker) // nil if the step is only a line in the log
	within []*step

	single    bool   // the first worker to arrive does it all
	ownEvents bool   // run writes the events, if any
	trace     bool   // logged at trace level
	skippable bool   // logged as skipped if no worker took part
	itemsOf   *phase // whose work items are logged here, if not its own

	claims gang.Counter // deals out the step's work
	taken  gang.Counter
}

func (c *collector) runStages(stages []*stage) {
	for _, s := range stages {
		if s.ran = s.when == nil || s.when(c); !s.ran {
			continue
		}
		start := c.Main().Now()
		if s.serial != nil {
			s.serial(c)
		}
		if s.task != nil {
			c.runTask(s)
		}
		c.runStages(s.stages)
		s.took = c.Main().Now() - start
	}
}

func (c *collector) runTask(s *stage) {
	n := len(c.workers)
	if s.workers > 0 {
		n = min(n, s.workers)
	}
	resetSteps(s.task)
	c.queues.Reset(n)
	task := func(slot *gang.Worker) { c.worker(slot).runSteps(s.task) }
	if s.evacuates {
		c.Trace(task)
	} else {
		c.Gang.Run(n, task)
	}
}

func resetSteps(steps []*step) {
	for _, s := range steps {
		s.claims.Reset()
		s.taken.Reset()
		resetSteps(s.within)
	}
}

func (w *worker) runSteps(steps []*step) {
	for _, s := range steps {
		if s.run == nil || s.when != nil && !s.when(w.c) {
			continue
		}
		if s.single {
			if from, to := s.taken.Claim(w.Worker, 1, 1); from == to {
				continue
			}
		}
		w.step = s
		if s.phase == nil || s.ownEvents {
			s.run(w)
		} else {
			w.timed(s.phase, func() { s.run(w) })
		}
	}
}

// runWithin is the work of a step that only holds others.
func (w *worker) runWithin() { w.runSteps(w.step.within) }

// timed records f as an event of a phase.
func (w *worker) timed(p *phase, f func()) { w.timedAs(p.name, p, f) }

// timedAs records f as an event of any name, and adds its duration to the time of a phase.
func (w *worker) timedAs(name string, p *phase, f func()) {
	span := w.c.pause.Enter(w.Worker, name, w.c.round)
	w.depth++
	f()
	w.depth--
	took := w.c.pause.Leave(w.Worker, span)
	if w.c.round == timeline.References {
		return // the log has these rounds only as part of Reference Processing
	}
	if w.depth == 0 && w.trimmed > 0 {
		// Copying done while scanning stays in the scan's event, but the log calls it copying.
		w.times.add(objCopy, w.trimmed)
		took, w.trimmed = took-w.trimmed, 0
	}
	w.times.add(p, took)
}

// perRegion runs the part of a step that concerns one region.
// Older JDKs write an event for each such part, and none for the step.
func (w *worker) perRegion(name string, f func()) {
	if w.step.ownEvents {
		w.timedAs(name, w.step.phase, f)
	} else {
		f()
	}
}

// count adds to a work item of the current step.
func (w *worker) count(item string, n int) { w.times.count(w.step.phase, item, n) }

// attend has the log count w as a worker of the current step, even if it finds nothing to do.
func (w *worker) attend() { w.times.add(w.step.phase, 0) }
