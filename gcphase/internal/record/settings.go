package record

import (
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

// A setting is one of the things that say which events of a type are recorded.
type setting struct{ name, value string }

func enabled(on bool) setting { return setting{"enabled", strconv.FormatBool(on)} }

// registerAll declares every type of the release from the first chunk on, as a JVM does.
// The JDK's views refuse a file that lacks a type they ask about, even if it would have no events.
func (r *Recorder) registerAll() {
	s := &r.setup
	on, sampled := enabled(true), enabled(s.Samples)
	anyLength, stacks := setting{"threshold", "0 ms"}, setting{"stackTrace", "true"}
	executions, allocations := []setting{sampled}, []setting{sampled, stacks}
	if s.ExecutionPeriod > 0 {
		executions = append(executions, setting{"period", fmt.Sprintf("%d ns", s.ExecutionPeriod)})
		allocations = append(allocations, setting{"throttle", fmt.Sprintf("%d/s", time.Second/s.AllocationPeriod+1)})
	}

	register[schema.EventGarbageCollection](r, on, anyLength)
	register[schema.EventGCPhasePause](r, on, anyLength)
	register[schema.EventGCPhasePauseLevel1](r, on, anyLength)
	register[schema.EventGCPhasePauseLevel2](r, on, anyLength)
	register[schema.EventGCPhasePauseLevel3](r, on, anyLength)
	register[schema.EventGCPhasePauseLevel4](r, on, anyLength)
	register[schema.EventGCPhaseParallel](r, on, anyLength)
	register[schema.EventGCPhaseWorkItem](r, on)
	register[schema.EventExecutionSample](r, executions...)
	register[schema.EventObjectAllocationSample](r, allocations...)
	register[jvmInformation](r, on)
	register[gcConfiguration](r, on)
	register[gcHeapConfiguration](r, on)
	register[gcHeapSummary](r, on)
	register[gcPhaseConcurrent](r, on, anyLength)
	register[OldGarbageCollection](r, on, anyLength)
	register[YoungGarbageCollection](r, on, anyLength)
	register[G1GarbageCollection](r, on, anyLength)
	register[G1HeapSummary](r, on)
	register[EvacuationInformation](r, on)
	register[EvacuationFailed](r, on)
	register[shutdown](r, enabled(false))
	register[tenuringDistribution](r, on)
	register[gcReferenceStatistics](r, on)
	register[cpuLoad](r, on, setting{"period", fmt.Sprintf("%d ms", loadPeriod.Milliseconds())})

	if s.JDK == 12 {
		register[safepointBegin[int32]](r, on, anyLength)
		register[executeVMOperation[int32]](r, on, anyLength)
	} else {
		register[safepointBegin[uint64]](r, on, anyLength)
		register[executeVMOperation[uint64]](r, on, anyLength)
		register[gcCPUTime](r, on)
		register[systemGC](r, on, anyLength, stacks)
	}

	oldObjects := []setting{sampled, stacks, {"cutoff", "0 ns"}} // no search for the paths to roots
	switch s.JDK {
	case 12:
		register[oldObjectSample12](r, oldObjects...)
	case 17:
		register[oldObjectSample17](r, oldObjects...)
	default:
		register[oldObjectSample](r, oldObjects...)
	}

	if s.JDK <= 21 {
		register[activeSetting21](r, on, anyLength, setting{"stackTrace", "false"})
	} else {
		register[activeSetting](r, on)
	}
}

func register[T any](r *Recorder, settings ...setting) {
	t, err := jfrwriter.Register[T](r.writer)
	if r.fail(err); err == nil {
		for _, s := range settings {
			r.settings = append(r.settings, activeSetting{ID: t.ID(), Name: s.name, Value: s.value})
		}
	}
	r.types[reflect.TypeFor[T]()] = func(event *T) {
		if r.err == nil {
			r.err = t.Commit(r.buffer, event)
		}
	}
}

func (r *Recorder) stateSettings(now time.Time) {
	for _, s := range r.settings {
		if s.StartTime = now; r.setup.JDK <= 21 {
			Commit(r, &activeSetting21{StartTime: now, EventThread: r.mainThread, ID: s.ID, Name: s.Name, Value: s.Value})
		} else {
			Commit(r, &s)
		}
	}
}

type activeSetting struct {
	_ struct{} `jfr:"jdk.ActiveSetting" label:"Recording Setting" category:"Flight Recorder"`

	StartTime time.Time `label:"Start Time"`
	ID        int64     `label:"Event Id"`
	Name      string    `label:"Setting Name"`
	Value     string    `label:"Setting Value"`
}

// activeSetting21 is the shape up to JDK 21.
type activeSetting21 struct {
	_ struct{} `jfr:"jdk.ActiveSetting" label:"Recording Setting" category:"Flight Recorder"`

	StartTime   time.Time          `label:"Start Time"`
	Duration    time.Duration      `label:"Duration"`
	EventThread *schema.Thread     `label:"Event Thread"`
	StackTrace  *schema.StackTrace `label:"Stack Trace"`
	ID          int64              `label:"Event Id"`
	Name        string             `label:"Setting Name"`
	Value       string             `label:"Setting Value"`
}
