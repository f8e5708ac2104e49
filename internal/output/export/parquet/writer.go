package parquet

import (
	"cmp"
	"slices"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// limits bound the memory of a writer, whatever the number of rows and of event types.
type limits struct {
	pageRuns    int
	groupRows   int
	heldBytes   int // of all open row groups, before the largest are written
	footerBytes int // of all unfinished files, before those with the largest are finished
}

// A footer of this size cannot have more row groups than their 16-bit ordinal allows.
var defaultLimits = limits{pageRuns: 1 << 15, groupRows: 1 << 18, heldBytes: 32 << 20, footerBytes: 24 << 20}

// A writer stages a set of tables. It is for one goroutine at a time.
type writer struct {
	limits
	stage   *stage
	encoder *encoder // nil without tables

	files      map[string][]*file  // one for each set of columns
	tables     []string            // in the order in which they were met
	parts      map[string][]string // staged files
	largestRow int                 // since memory was last freed
	footers    int                 // bytes
	allColumns int
	rows       int64
}

func newWriter(s *stage, l limits) *writer {
	return &writer{limits: l, stage: s, files: make(map[string][]*file), parts: make(map[string][]string)}
}

// Table implements [export.Sink].
func (w *writer) Table(t *export.Table) (export.RowWriter, error) {
	if w.encoder == nil {
		w.encoder = newEncoder(w.pageRuns)
	}
	files := w.files[t.Name]
	if files == nil {
		w.tables = append(w.tables, t.Name)
	}
	i := slices.IndexFunc(files, func(f *file) bool { return slices.Equal(f.table.Columns, t.Columns) })
	if i < 0 {
		i, files = len(files), append(files, &file{table: new(*t)})
		w.files[t.Name] = files
		w.allColumns += len(t.Columns)
	}
	f := files[i]
	return func(row *table.Row) error {
		w.rows++
		// One row is free, or a huge string that all rows share would be written again for each.
		w.largestRow = max(w.largestRow, f.add(w.encoder, row))
		if w.encoder.held-w.largestRow > w.heldBytes {
			return w.freeRows()
		} else if f.rows >= w.groupRows {
			return w.writeRowGroup(f)
		}
		return nil
	}, export.CheckColumns(w.allColumns)
}

func (w *writer) allFiles() []*file {
	var all []*file
	for _, name := range w.tables {
		all = append(all, w.files[name]...)
	}
	return all
}

// largestFirst returns the files in order of a size.
func (w *writer) largestFirst(size func(*file) int) []*file {
	all, sizes := w.allFiles(), make(map[*file]int)
	for _, f := range all {
		sizes[f] = size(f)
	}
	slices.SortStableFunc(all, func(a, b *file) int { return cmp.Compare(sizes[b], sizes[a]) })
	return all
}

// freeRows writes the largest row groups, until half of their budget is free.
func (w *writer) freeRows() error {
	w.largestRow = 0
	w.encoder.wait()
	for _, f := range w.largestFirst((*file).held) {
		if w.encoder.held <= w.heldBytes/2 {
			break
		}
		if err := w.writeRowGroup(f); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) footerBytes() int { return len(f.groups) * len(f.table.Columns) * footerBytes }

// freeFooters finishes the files with the largest footers, until half of their budget is free.
func (w *writer) freeFooters() error {
	for _, f := range w.largestFirst((*file).footerBytes) {
		if w.footers <= w.footerBytes/2 {
			break
		}
		if err := w.writeFooter(f); err != nil {
			return err
		}
	}
	return nil
}

// writeRowGroup writes the open row group of f, if it has one, beginning a new part if need be.
func (w *writer) writeRowGroup(f *file) error {
	if f.rows == 0 {
		return nil
	}
	if f.part == nil {
		f.part = w.stage.create()
		w.parts[f.table.Name] = append(w.parts[f.table.Name], f.part.name)
	}
	w.footers += len(f.table.Columns) * footerBytes
	if err := f.writeRowGroup(w.encoder); err != nil || w.footers <= w.footerBytes {
		return err
	}
	return w.freeFooters()
}

func (w *writer) writeFooter(f *file) error {
	if f.part == nil {
		return nil
	}
	w.footers -= f.footerBytes()
	return f.writeFooter(w.encoder)
}

// finish completes all files.
func (w *writer) finish() error {
	for _, f := range w.allFiles() {
		if err := w.writeRowGroup(f); err != nil {
			return err
		}
		if err := w.writeFooter(f); err != nil {
			return err
		}
	}
	w.files, w.encoder = nil, nil
	return nil
}
