package gcphase

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"github.com/jfrkit/jfrkit/gcphase/internal/g1"
	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/gcphase/internal/record"
	"github.com/jfrkit/jfrkit/gcphase/internal/shenandoah"
	"github.com/jfrkit/jfrkit/gcphase/internal/vm"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/timeline"
)

// Run collects garbage and records it in w, which it does not close. It yields
// its own account of each collection as that ends: what a correct reader finds
// in the recording. The collections are the caller's to keep. Their JVM.Recorded
// is empty, as that describes the file and not the run.
//
// Events are dated from w.Start. For the same bytes from every run in virtual
// time, give the writer a fixed Start. A writer takes one run, since each counts
// its collections from 0; to have several in a file, join their recordings.
//
// A cycle that is under way when the loop breaks or ctx is done is still
// completed in the recording. After ctx is done it is also yielded, followed by
// the context's error. An error is always the last value.
func Run(ctx context.Context, w *jfrwriter.Writer, c Config) iter.Seq2[*timeline.Collection, error] {
	return func(yield func(*timeline.Collection, error) bool) {
		listening := true
		err := run(ctx, w, c, nil, func(gc *timeline.Collection) bool {
			listening = listening && yield(gc, nil)
			return listening
		})
		if err != nil && listening {
			yield(nil, err)
		}
	}
}

// run is Run with a function that watches the heap, for tests.
func run(ctx context.Context, w *jfrwriter.Writer, c Config, watch func(*vm.Machine) func(), yield func(*timeline.Collection) bool) error {
	if err := c.Validate(); err != nil {
		return err
	}
	c = c.withDefaults()
	m := &vm.Machine{Config: vm.Config{
		JDK:      c.JDK,
		Heap:     heap.New(c.HeapBytes),
		Gang:     gang.New(c.Workers, c.Seed, c.RealTime),
		Workload: workloads[c.Scenario],
		Seed:     c.Seed,
		Writer:   w,
		Log:      record.NewLog(c.Log),
		Program:  fmt.Sprintf("scenario=%s seed=%d", c.Scenario, c.Seed),
		Samples:  c.Samples,
		RealTime: c.RealTime,
		Host:     hosts[c.Scenario],
		Watch:    watch,
	}}
	defer m.Gang.Close()

	var stopped bool
	var interrupted error
	m.Yield = func(gc *timeline.Collection) { stopped = m.Rec.Err() != nil || !yield(gc) }
	m.Allows = func() bool {
		if stopped || c.Collections > 0 && m.Rec.Collections() >= c.Collections {
			return false
		}
		interrupted = ctx.Err()
		return interrupted == nil
	}

	var err error
	if c.Collector == Shenandoah {
		err = shenandoah.Run(m, shenandoah.Options{NoUpdateRefs: c.NoUpdateRefs, ExplicitFull: c.Scenario == FullGC})
	} else {
		err = g1.Run(m, g1.Options{AOT: c.AOT, StringDedup: c.StringDedup, NoHotCardCache: c.NoHotCardCache})
	}
	if err == nil {
		m.ReportOldObjects()
	}
	return cmp.Or(m.Rec.Close(), err, interrupted)
}
