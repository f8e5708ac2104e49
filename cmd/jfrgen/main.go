// Jfrgen writes synthetic JDK Flight Recorder files: of a garbage collector at work, or of events given as text.
//
// Run "jfrgen --help" for its flags.
package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jfrkit/jfrkit/gcphase"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/format/jdktypes"
)

func main() {
	os.Exit(cli.ExitCode("jfrgen", cli.Execute(newCommand())))
}

const (
	defaultHeap = 32 << 20
	bulkHeap    = 2 << 20 // short pauses fill a large file sooner
)

// A job is what the flags ask for.
type job struct {
	gcphase.Config
	output, log           string
	input, types          string
	damage                string
	size, chunkSize, heap cli.Size
}

func newCommand() *cobra.Command {
	j := job{chunkSize: 8 << 20, heap: defaultHeap}
	cmd := &cobra.Command{
		Use:   "jfrgen -o FILE [--input FILE]",
		Short: "Write a synthetic JFR recording: of a garbage collector at work, or of events given as text",
		Long: `Write a synthetic JFR recording: of a garbage collector at work, or of events
given as text.

A small, real, parallel collector runs on a real heap and records what HotSpot's
G1 or Shenandoah would. Time is virtual, so the same flags give the same bytes.
An interrupt ends the run early and leaves a valid file.

Scenarios:
  steady                a healthy service, which in time has every kind of pause
  serial-copy           one long linked list
  root-scan             one very deep stack
  late-start            a host whose processors are taken
  scan-and-copy         many small trees that survive
  reference-processing  many objects with finalizers
  evacuation-failure    a heap too full to copy into
  full-gc               a large cache, and calls of System.gc
  memory-leak           a table that keeps growing
  premature-promotion   sessions that overflow the survivor regions
  slow-safepoint        a long loop that does not poll
  cpu-starved           a host that takes the workers' processors in mid-work

With --input there is no collector. The events come from the output of jfrdump
print --json or --jsonl, which you may edit, or from JSON like the following. Times
count from the start, and absent fields are zero. jfrdump metadata lists the types.

  {"type":"jdk.JavaMonitorEnter","values":{"startTime":"1.5s","duration":"20ms",
   "eventThread":"worker-1","monitorClass":"com.acme.Ledger",
   "stackTrace":["com.acme.Ledger.post:42","com.acme.Api.handle:7"]}}`,
		Example: `  jfrgen -o gc.jfr
  jfrgen -o list.jfr --scenario serial-copy --workers 16 --jdk 17 --log list.log
  jfrgen -o big.jfr.zst --size 2GiB --samples
  jfrgen -o cut.jfr --chunk-size 64KiB --damage truncated
  jfrgen -o - --collector shenandoah | jfrdump gc -
  jfrgen -o locks.jfr --input locks.jsonl --jdk 21
  jfrdump print --jsonl --stack-depth all app.jfr | jfrgen -o copy.jfr --input - --types app.jfr`,
		DisableFlagsInUseLine: true,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("unexpected argument %q: name the output with -o FILE", args[0])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := j.resolve(cmd.Flags()); err != nil {
				return err
			}
			if j.input != "" {
				return j.convert()
			}
			cli.CollectSooner(12)
			return j.run(cli.StopOnInterrupt(cmd.Context()))
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVarP(&j.output, "output", "o", "", cli.OutputUsage)
	f.StringVar(&j.input, "input", "", "write the events in this JSON `file`, or - for standard input")
	f.StringVar(&j.types, "types", "", "with --input, take the event types from this `recording`")
	f.StringVar(&j.log, "log", "", "also write the GC log to `file`")
	f.StringVar((*string)(&j.Scenario), "scenario", string(gcphase.Steady), "`name` of the application to run")
	f.StringVar((*string)(&j.Collector), "collector", string(gcphase.G1), "`name` of the collector: g1 or shenandoah")
	f.IntVar(&j.JDK, "jdk", 25, "use the phases or, with --input, the types of this `release`: 12 (phases only), 17, 21 or 25")
	f.IntVar(&j.Workers, "workers", 4, "number of GC workers, 1 to 256")
	f.IntVar(&j.Collections, "collections", 50, "number of collections")
	f.Var(&j.size, "size", "collect until the recording has this size before compression, such as 2GiB")
	f.Var(&j.heap, "heap", "size of the heap, 1MiB to 1GiB; 2MiB with --size and no --scenario")
	f.Uint64Var(&j.Seed, "seed", 0, "seed of the application and the scheduler")
	f.BoolVar(&j.Samples, "samples", false, "add execution and allocation samples")
	f.Var(&j.chunkSize, "chunk-size", "start a new chunk at this size")
	f.StringVar(&j.damage, "damage", "", "break the last chunk in this `way`: truncated or unfinished")
	f.BoolVar(&j.RealTime, "real-time", false, "run on goroutines and the clock; no two runs are then alike")
	f.BoolVar(&j.AOT, "aot", false, "add the phase for AOT code (JDK 12)")
	f.BoolVar(&j.StringDedup, "string-dedup", false, "add the phases of string deduplication (JDK 12)")
	f.BoolVar(&j.NoHotCardCache, "no-hot-card-cache", false, "leave out the hot card cache (JDK 12 and 17)")
	f.BoolVar(&j.NoUpdateRefs, "no-update-refs", false, "update references during the next marking (Shenandoah)")
	var scenarios []string
	for _, s := range gcphase.Scenarios() {
		scenarios = append(scenarios, string(s))
	}
	cli.Choices(cmd, "scenario", scenarios...)
	cli.Choices(cmd, "collector", string(gcphase.G1), string(gcphase.Shenandoah))
	cli.Choices(cmd, "jdk", "12", "17", "21", "25")
	cli.Choices(cmd, "damage", slices.Sorted(maps.Keys(damages))...)
	return cmd
}

// textFlags are the flags that go with --input.
var textFlags = []string{"output", "input", "types", "jdk", "chunk-size", "damage"}

// resolve checks the flags and completes the configuration. To gcphase a zero means the default; here it is wrong.
func (j *job) resolve(flags *pflag.FlagSet) error {
	given := flags.Changed
	var forEngine []string
	flags.Visit(func(f *pflag.Flag) {
		if !slices.Contains(textFlags, f.Name) {
			forEngine = append(forEngine, f.Name)
		}
	})
	switch {
	case given("input") && j.input == "":
		return errors.New("--input: want a file, or - for standard input")
	case given("input") && len(forEngine) > 0:
		return fmt.Errorf("--%s is for the collector, which does not run with --input", forEngine[0])
	case given("input") && !slices.Contains(jdktypes.Releases, j.JDK):
		return fmt.Errorf("--jdk %d: with --input want 17, 21 or 25, or give --types with a recording of that release", j.JDK)
	case given("types") && (!given("input") || j.types == ""):
		return errors.New("--types needs a recording, and goes with --input")
	case j.output == "":
		return errors.New("no output: give -o FILE, or -o - for standard output (see jfrgen --help)")
	case cli.IsTerminal(j.output):
		return errors.New("standard output is a terminal: redirect it, or give -o FILE")
	case j.log != "" && sameFile(j.log, j.output):
		return fmt.Errorf("%s: is both the recording and the log", j.log)
	case j.Workers < 1 || j.Workers > 256:
		return fmt.Errorf("--workers %d: want 1 to 256", j.Workers)
	case j.Collections < 1:
		return fmt.Errorf("--collections %d: want 1 or more", j.Collections)
	case j.JDK == 0:
		return errors.New("--jdk 0: want 12, 17, 21 or 25")
	case j.heap < 1<<20 || j.heap > 1<<30:
		return fmt.Errorf("--heap %s: want 1MiB to 1GiB", j.heap)
	case given("size") && (j.size < 64<<10 || j.size > 1<<40):
		return fmt.Errorf("--size %s: want 64KiB to 1TiB", j.size)
	case given("size") && given("collections"):
		return errors.New("give --size or --collections, not both")
	case j.chunkSize < 1<<10 || j.chunkSize > 512<<20:
		return fmt.Errorf("--chunk-size %s: want 1KiB to 512MiB", j.chunkSize)
	case j.damage != "" && damages[j.damage] == nil:
		return fmt.Errorf("--damage %q: want truncated or unfinished", j.damage)
	}
	if given("input") {
		return nil
	}
	j.HeapBytes = int64(j.heap)
	if given("size") {
		j.Collections = -1
		if !given("heap") && !given("scenario") {
			j.HeapBytes = bulkHeap
		}
	}
	return j.Validate()
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	infoA, errA = os.Stat(filepath.Dir(a))
	infoB, errB = os.Stat(filepath.Dir(b))
	return errA == nil && errB == nil && os.SameFile(infoA, infoB) && filepath.Base(a) == filepath.Base(b)
}
