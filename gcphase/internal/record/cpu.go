package record

import (
	"time"

	"github.com/jfrkit/jfrkit/gcphase/internal/gang"
	"github.com/jfrkit/jfrkit/timeline"
)

const (
	// clockTick is the step of the operating system's counters that HotSpot times a pause with.
	clockTick = 10 * time.Millisecond
	// loadPeriod is the time between events about the processors' load.
	loadPeriod = time.Second
	// applicationProcessors is the number of processors that the host has besides one for each worker.
	applicationProcessors = 2
)

// A CPUReading is the time of the run, and the processor time used until then.
type CPUReading struct {
	gang.CPUTime
	at time.Duration
}

// ReadCPU returns the present reading.
func (r *Recorder) ReadCPU() CPUReading { return CPUReading{r.gang.CPU(), r.clock.Now()} }

// CPUTime records the processor time that a pause has taken since the reading.
// Like HotSpot's, the figures are coarse for one pause, but right in the sum.
func (c *Collection) CPUTime(start CPUReading) {
	end := c.rec.ReadCPU()
	ticked := func(from, to time.Duration) time.Duration { return to.Truncate(clockTick) - from.Truncate(clockTick) }
	event := gcCPUTime{
		Instant:  c.Instant(),
		UserTime: ticked(start.User, end.User), SystemTime: ticked(start.System, end.System), RealTime: ticked(start.at, end.at),
	}
	if c.rec.Log != nil {
		c.Logf(Info, "gc,cpu", "User=%.2fs Sys=%.2fs Real=%.2fs", event.UserTime.Seconds(), event.SystemTime.Seconds(), event.RealTime.Seconds())
	}
	if c.rec.setup.JDK > 12 {
		Commit(c.rec, &event)
		c.Account.Pauses[len(c.Account.Pauses)-1].CPU = &timeline.CPUTime{User: event.UserTime, System: event.SystemTime}
	}
}

// SampleLoad records the load of the processors, if that is due. It is not to be
// called at a safepoint, which in a JVM also stops the thread that writes this event.
func (r *Recorder) SampleLoad() {
	last := r.lastLoad
	if r.clock.Peek()-last.at < loadPeriod {
		return
	}
	now := r.ReadCPU()
	capacity := float64(now.at-last.at) * float64(r.gang.Size()+applicationProcessors)
	event := cpuLoad{
		StartTime: r.Time(now.at),
		JVMUser:   float32(float64(now.User-last.User) / capacity),
		JVMSystem: float32(float64(now.System-last.System) / capacity),
	}
	if event.MachineTotal = event.JVMUser + event.JVMSystem; r.setup.BusyHost {
		event.MachineTotal = 1
	}
	Commit(r, &event)
	r.lastLoad = now
}

type gcCPUTime struct {
	_ struct{} `jfr:"jdk.GCCPUTime" label:"GC CPU Time" category:"Java Virtual Machine,GC,Detailed"`

	Instant
	UserTime   time.Duration `jfr:",ns,marker=jdk.jfr.Unsigned" label:"User Time"`
	SystemTime time.Duration `jfr:",ns,marker=jdk.jfr.Unsigned" label:"System Time"`
	RealTime   time.Duration `jfr:",ns,marker=jdk.jfr.Unsigned" label:"Real Time"`
}

type cpuLoad struct {
	_ struct{} `jfr:"jdk.CPULoad" label:"CPU Load" category:"Operating System,Processor"`

	StartTime    time.Time `label:"Start Time"`
	JVMUser      float32   `jfr:",percent" label:"JVM User"`
	JVMSystem    float32   `jfr:",percent" label:"JVM System"`
	MachineTotal float32   `jfr:",percent" label:"Machine Total"`
}
