package parquet

import (
	"cmp"
	"slices"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// limits bound memory, whatever the number of rows and of event types.
type limits struct {
	batchBytes  int // of one file, before its rows are encoded
	heldBytes   int // of all files, before the largest are written out as row groups
	liveColumns int // of all files that have a writer, before the oldest is finished
	rowGroups   int // of one file, since its footer grows in memory
}

var defaultLimits = limits{batchBytes: 256 << 10, heldBytes: 128 << 20, liveColumns: 512, rowGroups: 256}

// A tableID tells a derived table from an event type of the same name.
type tableID struct {
	name    string
	derived bool
}

// A recording is the [export.Sink] for one input.
type recording struct {
	limits
	stage *stage

	files      map[tableID][]*file  // one for each set of columns
	tables     []tableID            // in the order in which they were met
	parts      map[tableID][]string // staged files
	live       []*file              // those with a writer, oldest first
	held       int
	allColumns int
	rows       int64
	digest     string
}

func newRecording(s *stage, l limits) *recording {
	return &recording{limits: l, stage: s, files: make(map[tableID][]*file), parts: make(map[tableID][]string)}
}

// Table implements [export.Sink].
func (r *recording) Table(t *export.Table) (export.RowWriter, error) {
	id := tableID{t.Name, t.Derived}
	files := r.files[id]
	if files == nil {
		r.tables = append(r.tables, id)
	}
	i := slices.IndexFunc(files, func(f *file) bool { return slices.Equal(f.table.Columns, t.Columns) })
	if i < 0 {
		i, files = len(files), append(files, &file{table: new(*t)})
		r.files[id] = files
		r.allColumns += len(t.Columns)
	}
	f := files[i]
	return func(row *table.Row) error {
		r.rows++
		if r.held += f.add(row); r.held > r.heldBytes {
			return r.relieve()
		} else if f.batchBytes > r.batchBytes {
			return r.encode(f)
		}
		return nil
	}, export.CheckColumns(r.allColumns)
}

func (r *recording) allFiles() []*file {
	var all []*file
	for _, id := range r.tables {
		all = append(all, r.files[id]...)
	}
	return all
}

// encode passes the batch of f to its writer, beginning a new file if there is none.
func (r *recording) encode(f *file) error {
	if f.writer == nil {
		for len(r.live) > 0 && columns(r.live)+len(f.table.Columns) > r.liveColumns {
			if err := r.finish(r.live[0]); err != nil {
				return err
			}
		}
		id, part := tableID{f.table.Name, f.table.Derived}, r.stage.create()
		r.parts[id] = append(r.parts[id], part.name)
		f.writer, r.live = newWriter(part, f.table), append(r.live, f)
	}
	return f.encodeBatch()
}

func columns(files []*file) (n int) {
	for _, f := range files {
		n += len(f.table.Columns)
	}
	return n
}

// relieve writes out the files that hold the most, until half of the budget is free.
func (r *recording) relieve() error {
	for _, f := range slices.SortedStableFunc(slices.Values(r.allFiles()), func(a, b *file) int { return cmp.Compare(b.held, a.held) }) {
		if r.held <= r.heldBytes/2 {
			break
		}
		write := r.writeRowGroup
		if f.rowGroups+1 >= r.rowGroups {
			write = r.finish
		}
		if err := write(f); err != nil {
			return err
		}
	}
	return nil
}

func (r *recording) writeRowGroup(f *file) error {
	if f.held == 0 {
		return nil
	}
	if err := r.encode(f); err != nil {
		return err
	}
	r.held -= f.held
	f.held, f.batch = 0, nil
	f.rowGroups++
	return f.writer.Flush()
}

// finish completes the file of f. Any later rows go to a new one.
func (r *recording) finish(f *file) error {
	if err := r.writeRowGroup(f); err != nil || f.writer == nil {
		return err
	}
	w := f.writer
	*f = file{table: f.table}
	r.live = slices.DeleteFunc(r.live, func(other *file) bool { return other == f })
	return w.Close()
}

func (r *recording) finishAll() error {
	for _, f := range r.allFiles() {
		if err := r.finish(f); err != nil {
			return err
		}
	}
	r.files = nil
	return r.stage.close()
}
