package assemble

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

// WalkRandom is [Visitor.Walk] over three random parts of one or two JVMs.
func WalkRandom(r *rand.Rand, v Visitor) ([]*timeline.JVM, error) {
	a := newAssembler(v)
	for range 3 {
		if err := a.add(&pass.Chunk{Chunk: new(wire.Chunk)}, randomPart(r)); err != nil {
			return nil, err
		}
	}
	err := a.flush()
	return a.jvms(), err
}

// randomPart returns a part whose events have meaningful names but clashing or absurd numbers.
func randomPart(r *rand.Rand) *part {
	extremes := []int64{math.MinInt64, -1 << 56, -1, 1 << 55, 1 << 62, math.MaxInt64}
	number := func() int64 {
		if r.IntN(12) == 0 {
			return extremes[r.IntN(len(extremes))]
		}
		return r.Int64N(40)
	}
	oneOf := func(names ...string) string { return names[r.IntN(len(names))] }
	when := func() interval { return newInterval(number(), time.Duration(number())) }

	p := newPart()
	p.time = when()
	p.History = pass.History{DeclaresGC: true, Timing: pass.Timing{Start: p.time.Start, End: p.time.End, TickOrigin: number()}}
	p.source.tickOrigin = p.Timing.TickOrigin
	for range r.IntN(60) {
		id := r.Uint32N(2)
		switch r.IntN(16) {
		case 0:
			p.addCollection(id, statement{
				time: when(), name: oneOf("G1New", "G1Old", "G1Full", "Shenandoah", "Future"),
				sumOfPauses: time.Duration(number()), longestPause: time.Duration(number()),
			})
		case 1, 2:
			p.addStep(id, when(), r.IntN(3), p.addText(oneOf("GC Pause", "Notify PhantomReferences", "Pause Remark")), 0)
		case 3:
			p.addWorkItem(id, when(), p.addText("ObjCopy"), 0, r.Uint32N(3), number())
		case 4:
			p.pieces = append(p.pieces, piece{interval: when(), role: role(r.IntN(4)), safepoint: r.Int64N(3)})
		case 5:
			d := p.note(id, when())
			d.cpu = append(d.cpu, cpuTime{when().Start, time.Duration(max(number(), 0)), time.Duration(max(number(), 0)), math.MaxInt64})
			d.copied = amount{true, r.Int64N(1 << 56)}
		default:
			name := oneOf("ExtRootScan", "ScanHR", "ObjCopy", "ObjCopy", "Termination", "Termination", "OptObjCopy", "MergeRS", "DU: Thread Roots")
			p.addSpan(id, when(), workerNumber(uint64(number()%3)), p.addText(name), 0)
		}
	}
	return p
}
