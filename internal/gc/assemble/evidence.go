package assemble

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/timeline"
)

// evidence is what a collection's events say about how much it had to do, and how much processor time it got.
type evidence struct {
	cpu        []cpuTime
	references [len(referenceTypes)]int64

	copied, promoted amount
	ages             [oldestAge]int64
	hasAges          bool

	// Of the spaces, as the collection begins and ends. G1 does not record its old one on every JDK.
	young, old [2]amount
}

// oldestAge is the most that HotSpot's object header has room for.
const oldestAge = 15

var referenceTypes = [...]string{"Soft reference", "Weak reference", "Final reference", "Phantom reference"}

// An amount is a number of bytes, if it was recorded.
type amount struct {
	recorded bool
	bytes    int64
}

// A cpuTime is a jdk.GCCPUTime event, which is written just after its pause.
type cpuTime struct {
	at                 int64
	user, system, real time.Duration
}

// absorb adds the events of a later chunk, whose clock is off by the given nanoseconds.
func (e *evidence) absorb(later *evidence, by int64) {
	for _, t := range later.cpu {
		t.at += by
		e.cpu = append(e.cpu, t)
	}
	for i, n := range later.references {
		e.references[i] = max(e.references[i], n)
	}
	for i, n := range later.ages {
		e.ages[i] = max(e.ages[i], n)
	}
	e.hasAges = e.hasAges || later.hasAges
	e.copied, e.promoted = cmp.Or(e.copied, later.copied), cmp.Or(e.promoted, later.promoted)
	for i := range e.young {
		e.young[i], e.old[i] = cmp.Or(e.young[i], later.young[i]), cmp.Or(e.old[i], later.old[i])
	}
}

// evidenceIn returns a handler that passes each event to add, with the evidence of its collection.
// These events do not extend the collection's time, since some are written after its end.
func (r *partReader) evidenceIn(t *wire.Type, add func(e *evidence, p int)) pass.Handler {
	gcID := value.Compile(t, "gcId", "statistics.gcId")
	return pass.OneByOne(func(p int) {
		id := uint32(r.integer(gcID, p))
		if gcID == nil || id == math.MaxUint32 { // which is HotSpot's "no collection"
			return
		}
		d := r.part.last
		if d == nil || d.id != id {
			d = r.part.draftOf(id, r.interval(t, p))
		}
		d.weight++
		add(&d.evidence, p)
	})
}

func (r *partReader) cpuTimes(t *wire.Type) pass.Handler {
	user, system, wall := value.Compile(t, "userTime"), value.Compile(t, "systemTime"), value.Compile(t, "realTime")
	return r.evidenceIn(t, func(e *evidence, p int) {
		if c := (cpuTime{r.interval(t, p).Start, r.timespan(user, p), r.timespan(system, p), r.timespan(wall, p)}); min(c.user, c.system, c.real) >= 0 {
			e.cpu = append(e.cpu, c)
		}
	})
}

func (r *partReader) evacuations(t *wire.Type) pass.Handler {
	copied := value.Compile(t, "bytesCopied")
	return r.evidenceIn(t, func(e *evidence, p int) { e.copied = amount{copied != nil, r.size(copied, p)} })
}

// promotions reads what G1 copied into old regions, through the workers' buffers or around them.
func (r *partReader) promotions(t *wire.Type) pass.Handler {
	buffered, direct := value.Compile(t, "statistics.used"), value.Compile(t, "statistics.directAllocated")
	return r.evidenceIn(t, func(e *evidence, p int) {
		e.promoted = amount{buffered != nil, r.size(buffered, p) + r.size(direct, p)}
	})
}

func (r *partReader) g1Spaces(t *wire.Type) pass.Handler {
	return r.spaces(t, "edenUsedSize", "survivorUsedSize", nil)
}

func (r *partReader) parallelSpaces(t *wire.Type) pass.Handler {
	return r.spaces(t, "edenSpace.used", "fromSpace.used", value.Compile(t, "oldObjectSpace.used"))
}

func (r *partReader) spaces(t *wire.Type, edenField, survivorField string, old value.Path) pass.Handler {
	moment, eden, survivor := r.texts(t, "when", plainText), value.Compile(t, edenField), value.Compile(t, survivorField)
	return r.evidenceIn(t, func(e *evidence, p int) {
		if i := slices.Index([]string{"Before GC", "After GC"}, moment.stringOf(p)); i >= 0 {
			e.young[i], e.old[i] = amount{true, r.size(eden, p) + r.size(survivor, p)}, amount{old != nil, r.size(old, p)}
		}
	})
}

func (r *partReader) ages(t *wire.Type) pass.Handler {
	age, size := value.Compile(t, "age"), value.Compile(t, "size")
	return r.evidenceIn(t, func(e *evidence, p int) {
		if n := r.integer(age, p); 1 <= n && n <= oldestAge {
			e.ages[n-1], e.hasAges = r.size(size, p), true
		}
	})
}

func (r *partReader) references(t *wire.Type) pass.Handler {
	class, count := r.texts(t, "type", plainText), value.Compile(t, "count")
	return r.evidenceIn(t, func(e *evidence, p int) {
		if i := slices.Index(referenceTypes[:], class.stringOf(p)); i >= 0 {
			e.references[i] = r.size(count, p)
		}
	})
}

// assignCPUTimes gives each reading to the last pause before it, unless it timed only a part of that.
func (e *evidence) assignCPUTimes(frames []frame, c *timeline.Collection) {
	const clockStep = 10 * time.Millisecond
	for _, t := range e.cpu {
		if i := framesUpTo(frames, t.at) - 1; i >= 0 && c.Pauses[i].CPU == nil && saturate.Add(t.real, 2*clockStep) >= frames[i].duration()/4*3 {
			c.Pauses[i].CPU = &timeline.CPUTime{User: t.user, System: t.system, Processors: c.JVM.Processors}
		}
	}
}

// An oldGeneration is the use of Serial's old generation after a collection.
type oldGeneration struct {
	amount
	gcID uint32
}

// assignSurvivors works out what the first pause of d copied, from whatever its collector records.
func (b *builder) assignSurvivors(d *draft, jvm *timeline.JVM, p *timeline.Pause) {
	collector, _ := names.Collection(d.name)
	switch p.Kind {
	case timeline.Full:
		b.lastOld = oldGeneration{amount{d.after.recorded, d.after.used}, d.id}
		return
	case timeline.Young, timeline.ConcurrentStart, timeline.PrepareMixed, timeline.Mixed:
	default:
		return
	}
	ages, stayed := d.survivorAges()
	before, after := d.oldGeneration(0, d.before), d.oldGeneration(1, d.after)
	if d.young[1].recorded {
		stayed = d.young[1]
	} else if collector == names.Serial || collector == names.CMS {
		// These record only the whole heap. Eden is empty afterwards, so the rest is survivors and the old generation.
		if d.id == 0 || b.lastOld.gcID+1 == d.id {
			before = amount{d.id == 0 || b.lastOld.recorded, b.lastOld.bytes}
		}
		after = amount{d.after.recorded, d.after.used - stayed.bytes}
		b.lastOld = oldGeneration{after, d.id}
	}
	promoted := cmp.Or(d.promoted, amount{before.recorded && after.recorded, max(after.bytes-before.bytes, 0)})
	copied := cmp.Or(d.copied, amount{promoted.recorded && stayed.recorded, promoted.bytes + stayed.bytes})
	promoted.recorded = promoted.recorded && p.Kind != timeline.Mixed
	if !copied.recorded && !promoted.recorded && ages == nil {
		return
	}
	p.Survivors = &timeline.Survivors{Copied: copied.orUnknown(), Promoted: promoted.orUnknown(), Ages: ages, Workers: 1}
	if collector != names.Serial {
		p.Survivors.Workers, _ = strconv.Atoi(jvm.Flags["ParallelGCThreads"]) // which leaves 0 if it is not recorded
	}
}

// oldGeneration returns the use of the old generation before the collection, at 0, or after it, at 1.
func (e *evidence) oldGeneration(when int, heap heapSummary) amount {
	if e.old[when].recorded {
		return e.old[when]
	}
	return amount{heap.recorded && e.young[when].recorded, heap.used - e.young[when].bytes}
}

// survivorAges returns the ages without the empty ones at the end, and their sum.
func (e *evidence) survivorAges() (ages []int64, sum amount) {
	// JDK 8 writes 64 bytes for every age, whatever survived.
	if !e.hasAges || !slices.ContainsFunc(e.ages[:], func(size int64) bool { return size != 64 }) {
		return nil, amount{}
	}
	for i, size := range e.ages {
		if sum.bytes += size; size > 0 {
			ages = e.ages[:i+1]
		}
	}
	return slices.Clone(ages), amount{true, sum.bytes}
}

func (a amount) orUnknown() int64 {
	if !a.recorded {
		return -1
	}
	return a.bytes
}
