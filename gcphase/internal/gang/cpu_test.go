package gang

import (
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/cost"
)

func TestWaitingIsNoProcessorTime(t *testing.T) {
	const turns = 4
	for _, realTime := range []bool{false, true} {
		g := New(2, 0, realTime)
		g.Starved = true
		g.Run(2, func(w *Worker) {
			if w.ID == 0 {
				w.Park()
				return
			}
			for range 10*turns + 1 {
				w.Step(cost.Turn / 10)
			}
			w.Unpark(g.workers[0])
		})
		took, cpu := g.Main.Now(), g.CPU()
		g.Close()
		if took < (turns-1)*fewestRivals*cost.TimeSlice || cpu.User > took/2 || cpu.System != 3*cost.Wake {
			t.Errorf("real time %t: %+v in %v", realTime, cpu, took)
		}
		if work := turns*cost.Turn + cost.Turn/10; !realTime && (cpu.User-work).Abs() > time.Microsecond {
			t.Errorf("%v of user time for %v of work", cpu.User, work)
		}
	}
}
