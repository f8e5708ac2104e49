package gcphase

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Collector is one of HotSpot's garbage collectors.
type Collector string

// The collectors.
const (
	G1         Collector = "g1"
	Shenandoah Collector = "shenandoah"
)

// A Config describes a run. The zero value is 50 collections of JDK 25's G1.
type Config struct {
	Collector Collector // G1 by default
	JDK       int       // whose phases, names and quirks to use: 12, 17, 21 or 25, the default
	Scenario  Scenario  // Steady by default

	Workers int // from 1 to 256; 4 by default

	// Collections is the number of gcIds to record: 50 by default.
	// If it is negative, the run goes on until it is stopped.
	Collections int

	// HeapBytes is the size of the heap, from 1 MiB to 1 GiB; 32 MiB by default.
	// The run takes that much memory. The application scales with the heap,
	// so a small one gives short pauses, quickly.
	HeapBytes int64

	Seed uint64

	// RealTime runs the workers on goroutines and times them by the clock.
	// By default time is virtual, and equal configurations give equal results.
	RealTime bool

	// Samples adds execution and allocation samples between the pauses,
	// and at the end samples of old objects that are still alive.
	Samples bool

	// Log, if set, receives the GC log of the run, in HotSpot's format.
	Log io.Writer

	AOT            bool // adds AOTCodeRoots to G1 of JDK 12
	StringDedup    bool // adds the two StringDedup phases to G1 of JDK 12
	NoHotCardCache bool // takes ScanHCC and MergeHCC from G1 of JDK 12 and 17
	NoUpdateRefs   bool // has Shenandoah update references during the next marking
}

const (
	maxWorkers = 256
	minHeap    = 1 << 20
	maxHeap    = 1 << 30
)

func (c Config) withDefaults() Config {
	c.Collector = cmp.Or(c.Collector, G1)
	c.JDK = cmp.Or(c.JDK, 25)
	c.Scenario = cmp.Or(c.Scenario, Steady)
	c.Workers = cmp.Or(c.Workers, 4)
	c.Collections = cmp.Or(c.Collections, 50)
	c.HeapBytes = cmp.Or(c.HeapBytes, 32<<20)
	return c
}

// Validate returns the error that [Run] would for a wrong setting. It names the allowed values.
func (c Config) Validate() error {
	c = c.withDefaults()
	g1of := func(jdks ...int) bool { return c.Collector == G1 && slices.Contains(jdks, c.JDK) }
	switch {
	case c.Collector != G1 && c.Collector != Shenandoah:
		return fmt.Errorf("gcphase: unknown collector %q: want %s or %s", c.Collector, G1, Shenandoah)
	case !slices.Contains([]int{12, 17, 21, 25}, c.JDK):
		return fmt.Errorf("gcphase: unknown JDK %d: want 12, 17, 21 or 25", c.JDK)
	case !slices.Contains(Scenarios(), c.Scenario):
		var names []string
		for _, s := range Scenarios() {
			names = append(names, string(s))
		}
		return fmt.Errorf("gcphase: unknown scenario %q: want one of %s", c.Scenario, strings.Join(names, ", "))
	case c.Workers < 1 || c.Workers > maxWorkers:
		return fmt.Errorf("gcphase: %d workers: want 1 to %d", c.Workers, maxWorkers)
	case c.HeapBytes < minHeap || c.HeapBytes > maxHeap:
		return fmt.Errorf("gcphase: a heap of %d bytes: want 1MiB to 1GiB", c.HeapBytes)
	case c.AOT && !g1of(12):
		return errors.New("gcphase: only G1 of JDK 12 has a phase for AOT code")
	case c.StringDedup && !g1of(12):
		return errors.New("gcphase: only G1 of JDK 12 has phases for string deduplication")
	case c.NoHotCardCache && !g1of(12, 17):
		return errors.New("gcphase: only G1 of JDK 12 and 17 has a hot card cache")
	case c.NoUpdateRefs && c.Collector != Shenandoah:
		return errors.New("gcphase: only Shenandoah has a phase for updating references")
	}
	return nil
}
