package export

import (
	"cmp"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/timeline"
)

const (
	pauseTable       = "pauses"
	workerPhaseTable = "worker_phases"
	stopTable        = "stops"
)

// DerivedTables are the names of the tables that are not an event type.
var DerivedTables = []string{pauseTable, workerPhaseTable, stopTable}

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
	firstStart table.Cell

	stopNumber int // in its recording
	stop       *timeline.Stop
}

type derivedColumn struct {
	name string
	kind table.Kind
	cell func(*fact) table.Cell
}

var pauseKey = []derivedColumn{
	{"pauseId", table.Int, func(f *fact) table.Cell { return table.IntCell(f.number) }},
	{"gcId", table.Int, func(f *fact) table.Cell { return table.IntCell(f.collection.GCID) }},
	{"kind", table.Text, func(f *fact) table.Cell { return table.TextCell(f.pause.Kind) }},
	{"startTime", table.Time, func(f *fact) table.Cell { return table.TimeCell(f.pause.Start) }},
}

var pauseColumns = slices.Concat(pauseKey, []derivedColumn{
	{"startTimeNanos", table.Int, func(f *fact) table.Cell { return nanosCell(f.pause.Start) }},
	{"duration", table.Int, func(f *fact) table.Cell { return table.IntCell(f.pause.Duration) }},
	{"name", table.Text, func(f *fact) table.Cell { return table.TextCell(f.pause.Name) }},
	{"collection", table.Text, func(f *fact) table.Cell { return table.TextCell(f.collection.Name).NullIfZero() }},
	{"cause", table.Text, func(f *fact) table.Cell { return table.TextCell(f.collection.Cause).NullIfZero() }},
	{"collector", table.Text, func(f *fact) table.Cell { return table.TextCell(f.collection.JVM.Collector).NullIfZero() }},
	{"jvmVersion", table.Text, func(f *fact) table.Cell { return table.TextCell(f.collection.JVM.Version).NullIfZero() }},
	{"heapBefore", table.Int, func(f *fact) table.Cell { return table.IntCell(f.collection.HeapBefore).NullIfZero() }},
	{"heapAfter", table.Int, func(f *fact) table.Cell { return table.IntCell(f.collection.HeapAfter).NullIfZero() }},
	{"evacuationFailed", table.Bool, func(f *fact) table.Cell { return table.BoolCell(f.pause.EvacuationFailed) }},
	{"inferred", table.Bool, func(f *fact) table.Cell { return table.BoolCell(f.pause.Inferred) }},
	{"diagnosis", table.Text, func(f *fact) table.Cell { return table.TextCell(f.diagnosis.Reason) }},
	{"diagnosisTime", table.Int, func(f *fact) table.Cell { return table.IntCell(f.diagnosis.Time) }},
	{"coveredTime", table.Int, func(f *fact) table.Cell { return table.IntCell(f.diagnosis.Covered) }},
	{"workers", table.Int, func(f *fact) table.Cell { return f.ifEvacuating(table.IntCell(f.diagnosis.Workers)) }},
	{"evacuationTime", table.Int, func(f *fact) table.Cell { return f.ifEvacuating(table.IntCell(f.diagnosis.Evacuation)) }},
	{"workTime", table.Int, func(f *fact) table.Cell { return f.ifEvacuating(table.IntCell(f.diagnosis.Work)) }},
	{"waitingTime", table.Int, func(f *fact) table.Cell { return f.ifEvacuating(table.IntCell(f.diagnosis.Waiting)) }},
})

func (f *fact) ifEvacuating(c table.Cell) table.Cell {
	c.Valid = f.diagnosis.Workers > 0
	return c
}

var workerPhaseColumns = slices.Concat(pauseKey, []derivedColumn{
	{"round", table.Text, func(f *fact) table.Cell { return table.TextCell(f.phase.Round.String()) }},
	{"phase", table.Text, func(f *fact) table.Cell { return table.TextCell(f.phase.Name) }},
	{"parent", table.Text, func(f *fact) table.Cell { return table.TextCell(f.parent).NullIfZero() }},
	{"depth", table.Int, func(f *fact) table.Cell { return table.IntCell(f.phase.Depth) }},
	{"worker", table.Int, func(f *fact) table.Cell { return table.IntCell(f.worker.Worker) }},
	{"firstStart", table.Int, func(f *fact) table.Cell { return f.firstStart }},
	{"duration", table.Int, func(f *fact) table.Cell { return table.IntCell(f.worker.Time) }},
	{"selfDuration", table.Int, func(f *fact) table.Cell { return table.IntCell(f.self) }},
	{"spans", table.Int, func(f *fact) table.Cell { return table.IntCell(f.worker.Spans) }},
	{"scanAndCopy", table.Bool, func(f *fact) table.Cell {
		return table.BoolCell(f.phase.Depth == 0 && names.StepOf(f.phase.Name).Copies())
	}},
})

var stopColumns = []derivedColumn{
	{"stopId", table.Int, func(f *fact) table.Cell { return table.IntCell(f.stopNumber) }},
	{"kind", table.Text, func(f *fact) table.Cell { return table.TextCell(f.stop.Kind) }},
	{"startTime", table.Time, func(f *fact) table.Cell { return table.TimeCell(f.stop.Start) }},
	{"startTimeNanos", table.Int, func(f *fact) table.Cell { return nanosCell(f.stop.Start) }},
	{"duration", table.Int, func(f *fact) table.Cell { return table.IntCell(f.stop.Duration) }},
	{"reachingTime", table.Int, func(f *fact) table.Cell { return table.IntCell(f.stop.Reaching) }},
	{"pausedTime", table.Int, func(f *fact) table.Cell { return table.IntCell(f.stop.Paused) }},
	{"operation", table.Text, func(f *fact) table.Cell { return table.TextCell(f.stop.Operation).NullIfZero() }},
	{"thread", table.Text, func(f *fact) table.Cell { return table.TextCell(f.stop.Thread).NullIfZero() }},
	{"gcId", table.Int, func(f *fact) table.Cell {
		id := table.IntCell(f.stop.GCID)
		id.Valid = f.stop.Paused > 0
		return id
	}},
	{"cause", table.Text, func(f *fact) table.Cell { return table.TextCell(f.stop.Cause).NullIfZero() }},
}

// derivedTables writes the derived tables of one recording.
type derivedTables struct {
	options                     *Options
	origin                      time.Time         // from which the window counts
	pauses, workerPhases, stops func(*fact) error // nil if not selected
	fact                        fact
	firstStarts                 map[workerPhase]time.Duration
}

type workerPhase struct {
	name   string
	worker int
	round  timeline.Round
}

// open begins the tables, unless that has been done.
func (d *derivedTables) open(origin time.Time, source []table.Cell, sink Sink) (err error) {
	if !d.origin.IsZero() {
		return nil
	}
	d.origin = origin
	if d.options.selectsDerived(pauseTable) {
		d.pauses, err = openDerived(pauseTable, pauseColumns, source, sink)
	}
	if err == nil && d.options.selectsDerived(workerPhaseTable) {
		d.firstStarts = make(map[workerPhase]time.Duration)
		d.workerPhases, err = openDerived(workerPhaseTable, workerPhaseColumns, source, sink)
	}
	if err == nil && d.options.selectsDerived(stopTable) {
		d.stops, err = openDerived(stopTable, stopColumns, source, sink)
	}
	return err
}

func (d *derivedTables) visitor() assemble.Visitor {
	v := assemble.Visitor{Collection: d.add, BorrowsSpans: true}
	if d.options.selectsDerived(stopTable) {
		v.Stop = d.addStop
	}
	return v
}

func (d *derivedTables) addStop(s *timeline.Stop) error {
	d.fact.stopNumber++
	if d.fact.stop = s; !d.options.Window.Overlaps(d.origin, s.Start, s.Duration) {
		return nil
	}
	return d.stops(&d.fact)
}

func openDerived(name string, columns []derivedColumn, source []table.Cell, sink Sink) (func(*fact) error, error) {
	t := &Table{Name: name, Modern: name, Derived: true, Columns: slices.Clone(sourceColumns)}
	for _, c := range columns {
		t.Columns = append(t.Columns, table.Column{Name: c.name, Kind: c.kind})
	}
	write, err := sink.Table(t)
	row := &table.Row{Cells: make([]table.Cell, len(t.Columns))}
	cells := row.Cells[copy(row.Cells, source):]
	return func(f *fact) error {
		for i, c := range columns {
			cells[i] = c.cell(f)
		}
		return write(row)
	}, err
}

func (d *derivedTables) add(c *timeline.Collection) error {
	f := &d.fact
	for i := range c.Pauses {
		// A pause keeps its number whatever the window.
		f.number++
		f.collection, f.pause = c, &c.Pauses[i]
		if !d.options.Window.Overlaps(d.origin, f.pause.Start, f.pause.Duration) {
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
		f.phase, f.parent = &phases[i], ""
		if parents[i] >= 0 {
			f.parent = phases[parents[i]].Name
		}
		for j, w := range f.phase.Workers {
			f.worker, f.self, f.firstStart = w, max(selfTimes[i][j], 0), table.Cell{}
			if w.Spans > 0 {
				f.firstStart = table.IntCell(d.firstStarts[workerPhase{f.phase.Name, w.Worker, f.phase.Round}])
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
			selfTimes[i][j] = w.Time
			if parent < 0 {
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
