package gang

import (
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
)

// A CPUTime is processor time, summed over threads.
type CPUTime struct {
	User   time.Duration // working and spinning
	System time.Duration // waking threads
}

// CPU returns the processor time of the run so far. No task may be running.
// In real time, a thread counts as having a processor whenever it is awake.
func (g *Gang) CPU() CPUTime {
	return CPUTime{g.cpu.User + g.Main.elapsed() - g.Main.off, g.cpu.System}
}

// Beside counts work that the application did on a processor of its own, while the clock ran for others.
// In real time such work is done by the main thread, and so is already counted.
func (g *Gang) Beside(d time.Duration) {
	if g.virtual() {
		g.cpu.User += d
	}
}

// elapsed returns the time since the start of the run, without the effect on virtual time that Now has.
func (w *Worker) elapsed() time.Duration {
	if w.gang.virtual() {
		return w.clock
	}
	return time.Since(w.gang.origin)
}

// perform runs a task and notes how much processor time that took.
func (w *Worker) perform(task func(*Worker)) {
	start := w.elapsed()
	w.off = 0
	task(w)
	w.cpu.User += w.elapsed() - start - w.off
	w.cpu.System += cost.Wake
}

// sleep runs wait, which blocks in real time.
func (w *Worker) sleep(wait func()) {
	start := w.elapsed()
	wait()
	w.off += w.elapsed() - start
}

// On a starved host, this many other processes have a time slice between two turns of a worker.
const fewestRivals, mostRivals = 12, 24

// loseProcessor has w wait for its next turn.
func (w *Worker) loseProcessor() {
	wait := cost.Of(fewestRivals+w.Intn(mostRivals-fewestRivals+1), cost.TimeSlice)
	w.sleep(func() {
		if w.gang.virtual() {
			w.clock += wait
		} else {
			time.Sleep(wait)
		}
	})
	w.turnEnd = w.clock + cost.Turn
}
