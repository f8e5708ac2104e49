package export

import (
	"cmp"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

const (
	pauseTable       = "pauses"
	workerPhaseTable = "worker_phases"
)

// DerivedTables are the names of the tables that are not an event type.
var DerivedTables = []string{pauseTable, workerPhaseTable}

// A fact is what a row of a derived table is made from.
type fact struct {
	number     int // of the pause in its recording
	collection *timeline.Collection
	pause      *timeline.Pause
	diagnosis  timeline.Diagnosis

	phase      *timeline.PhaseTimes
	parent     string
	worker     timeline.WorkerTime
	self       time.Duration
	firstStart Cell
}

type derivedColumn struct {
	name string
	kind Kind
	cell func(*fact) Cell
}

var pauseKey = []derivedColumn{
	{"pauseId", Int, func(f *fact) Cell { return intCell(f.number) }},
	{"gcId", Int, func(f *fact) Cell { return intCell(f.collection.GCID) }},
	{"kind", Text, func(f *fact) Cell { return textCell(f.pause.Kind) }},
	{"startTime", Time, func(f *fact) Cell { return timeCell(f.pause.Start) }},
}

var pauseColumns = slices.Concat(pauseKey, []derivedColumn{
	{"startTimeNanos", Int, func(f *fact) Cell { return nanosCell(f.pause.Start) }},
	{"duration", Int, func(f *fact) Cell { return intCell(f.pause.Duration) }},
	{"name", Text, func(f *fact) Cell { return textCell(f.pause.Name) }},
	{"collection", Text, func(f *fact) Cell { return nullIfZero(textCell(f.collection.Name)) }},
	{"cause", Text, func(f *fact) Cell { return nullIfZero(textCell(f.collection.Cause)) }},
	{"collector", Text, func(f *fact) Cell { return nullIfZero(textCell(f.collection.JVM.Collector)) }},
	{"jvmVersion", Text, func(f *fact) Cell { return nullIfZero(textCell(f.collection.JVM.Version)) }},
	{"heapBefore", Int, func(f *fact) Cell { return nullIfZero(intCell(f.collection.HeapBefore)) }},
	{"heapAfter", Int, func(f *fact) Cell { return nullIfZero(intCell(f.collection.HeapAfter)) }},
	{"evacuationFailed", Bool, func(f *fact) Cell { return boolCell(f.pause.EvacuationFailed) }},
	{"inferred", Bool, func(f *fact) Cell { return boolCell(f.pause.Inferred) }},
	{"diagnosis", Text, func(f *fact) Cell { return textCell(f.diagnosis.Reason) }},
	{"diagnosisTime", Int, func(f *fact) Cell { return intCell(f.diagnosis.Time) }},
	{"coveredTime", Int, func(f *fact) Cell { return intCell(f.diagnosis.Covered) }},
	{"workers", Int, func(f *fact) Cell { return f.ifEvacuating(intCell(f.diagnosis.Workers)) }},
	{"evacuationTime", Int, func(f *fact) Cell { return f.ifEvacuating(intCell(f.diagnosis.Evacuation)) }},
	{"workTime", Int, func(f *fact) Cell { return f.ifEvacuating(intCell(f.diagnosis.Work)) }},
	{"waitingTime", Int, func(f *fact) Cell { return f.ifEvacuating(intCell(f.diagnosis.Waiting)) }},
})

func (f *fact) ifEvacuating(c Cell) Cell {
	c.Valid = f.diagnosis.Workers > 0
	return c
}

var workerPhaseColumns = slices.Concat(pauseKey, []derivedColumn{
	{"round", Text, func(f *fact) Cell { return textCell(f.phase.Round.String()) }},
	{"phase", Text, func(f *fact) Cell { return textCell(f.phase.Name) }},
	{"parent", Text, func(f *fact) Cell { return nullIfZero(textCell(f.parent)) }},
	{"depth", Int, func(f *fact) Cell { return intCell(f.phase.Depth) }},
	{"worker", Int, func(f *fact) Cell { return intCell(f.worker.Worker) }},
	{"firstStart", Int, func(f *fact) Cell { return f.firstStart }},
	{"duration", Int, func(f *fact) Cell { return intCell(f.worker.Time) }},
	{"selfDuration", Int, func(f *fact) Cell { return intCell(f.self) }},
	{"spans", Int, func(f *fact) Cell { return intCell(f.worker.Spans) }},
	{"scanAndCopy", Bool, func(f *fact) Cell { return boolCell(f.phase.Depth == 0 && names.StepOf(f.phase.Name).Copies()) }},
})

// derivedTables writes the derived tables of one recording.
type derivedTables struct {
	options              *Options
	pauses, workerPhases func(*fact) error // nil if not selected
	fact                 fact
	firstStarts          map[workerPhase]time.Duration
}

type workerPhase struct {
	name   string
	worker int
	round  timeline.Round
}

func (d *derivedTables) open(source []Cell, sink Sink) (err error) {
	if d.options.selectsDerived(pauseTable) {
		d.pauses, err = openDerived(pauseTable, pauseColumns, source, sink)
	}
	if err == nil && d.options.selectsDerived(workerPhaseTable) {
		d.firstStarts = make(map[workerPhase]time.Duration)
		d.workerPhases, err = openDerived(workerPhaseTable, workerPhaseColumns, source, sink)
	}
	return err
}

func openDerived(name string, columns []derivedColumn, source []Cell, sink Sink) (func(*fact) error, error) {
	t := &Table{Name: name, Derived: true, Columns: slices.Clone(sourceColumns)}
	for _, c := range columns {
		t.Columns = append(t.Columns, Column{Name: c.name, Kind: c.kind})
	}
	write, err := sink.Table(t)
	row := &Row{Cells: make([]Cell, len(t.Columns))}
	cells := row.Cells[copy(row.Cells, source):]
	return func(f *fact) error {
		for i, c := range columns {
			cells[i] = c.cell(f)
		}
		return write(row)
	}, err
}

func (d *derivedTables) add(c *timeline.Collection, origin time.Time) error {
	f := &d.fact
	for i := range c.Pauses {
		// A pause keeps its number whatever the window.
		f.number, f.collection, f.pause = f.number+1, c, &c.Pauses[i]
		if !d.options.Window.Overlaps(origin, f.pause.Start, f.pause.Duration) {
			continue
		}
		if d.pauses != nil {
			f.diagnosis = f.pause.Diagnose()
			if err := d.pauses(f); err != nil {
				return err
			}
		}
		if d.workerPhases != nil {
			if err := d.addWorkerPhases(f); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *derivedTables) addWorkerPhases(f *fact) error {
	clear(d.firstStarts)
	for _, s := range slices.Backward(f.pause.Spans) {
		d.firstStarts[workerPhase{s.Name, s.Worker, s.Round}] = s.Offset
	}
	phases := f.pause.Phases()
	parents, selfTimes := nest(phases)
	for i := range phases {
		if f.phase, f.parent = &phases[i], ""; parents[i] >= 0 {
			f.parent = phases[parents[i]].Name
		}
		for j, w := range f.phase.Workers {
			f.worker, f.self, f.firstStart = w, max(selfTimes[i][j], 0), Cell{}
			if w.Spans > 0 {
				f.firstStart = intCell(d.firstStarts[workerPhase{f.phase.Name, w.Worker, f.phase.Round}])
			}
			if err := d.workerPhases(f); err != nil {
				return err
			}
		}
	}
	return nil
}

// nest returns the index of each phase's parent, or -1, and the time
// that each of its workers spent in none of the phases nested in it.
func nest(phases []timeline.PhaseTimes) (parents []int, selfTimes [][]time.Duration) {
	parents, selfTimes = make([]int, len(phases)), make([][]time.Duration, len(phases))
	ancestors := []int{-1}
	for i, phase := range phases {
		ancestors = ancestors[:phase.Depth+1]
		parent := ancestors[phase.Depth]
		ancestors = append(ancestors, i)
		parents[i], selfTimes[i] = parent, make([]time.Duration, len(phase.Workers))
		for j, w := range phase.Workers {
			if selfTimes[i][j] = w.Time; parent < 0 {
				continue
			}
			byNumber := func(a, b timeline.WorkerTime) int { return cmp.Compare(a.Worker, b.Worker) }
			if k, ok := slices.BinarySearchFunc(phases[parent].Workers, w, byNumber); ok {
				selfTimes[parent][k] -= w.Time
			}
		}
	}
	return parents, selfTimes
}
