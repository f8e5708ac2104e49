package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
)

func testWriter(t *testing.T, l limits) *writer {
	s, err := newStage(t.TempDir())
	must(t, err)
	t.Cleanup(s.remove)
	return newWriter(s, l)
}

// rowGroups finishes w, and returns the row groups of a table as parquet-go reads them.
func rowGroups(t *testing.T, w *writer, name string) (groups []parquet.RowGroup) {
	must(t, w.finish())
	must(t, w.stage.close())
	for _, part := range w.parts[name] {
		data, err := os.ReadFile(filepath.Join(w.stage.tree, part))
		must(t, err)
		f, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
		must(t, err)
		groups = append(groups, f.RowGroups()...)
	}
	return groups
}

func cellOf(kind table.Kind, v parquet.Value) table.Cell {
	switch {
	case v.IsNull():
		return table.Cell{}
	case kind == table.Text:
		return table.TextCell(string(v.ByteArray()))
	case kind == table.Bool:
		return table.BoolCell(v.Boolean())
	case kind == table.Float:
		return table.FloatCell(v.Double())
	}
	return table.IntCell(v.Int64())
}

// A leveled is a value as Parquet stores it.
type leveled struct {
	table.Cell
	repetition, definition int
}

// randomCells returns a source of cells that come in runs, and whose variety grows or shrinks now and then.
func randomCells(random *rand.Rand, kind table.Kind) func() table.Cell {
	var cell table.Cell
	var left, variety, longestRun int
	return func() table.Cell {
		if variety == 0 || random.IntN(400) == 0 {
			variety, longestRun = []int{1, 3, 300, math.MaxInt32}[random.IntN(4)], []int{1, 1, 9, 40}[random.IntN(4)]
		}
		if left--; left > 0 {
			return cell
		}
		n := int64(random.IntN(variety)) - 1
		switch left = 1 + random.IntN(longestRun); {
		case random.IntN(8) == 0:
			cell = table.Cell{}
		case kind == table.Text:
			cell = table.TextCell(strings.TrimPrefix(fmt.Sprint(n), "-1"))
		case kind == table.Bool:
			cell = table.BoolCell(n&1 == 0)
		default:
			cell = table.IntCell(n<<(n&1*32) - n>>63)
		}
		return cell
	}
}

func TestParquetGoReadsWhatWasWritten(t *testing.T) {
	for i, l := range []limits{tinyLimits, {pageRuns: 300, groupRows: 2500, heldBytes: 1 << 30, footerBytes: 1 << 30}, defaultLimits} {
		random := rand.New(rand.NewPCG(uint64(i), 0))
		var columns []table.Column
		var sources []func() table.Cell
		for j := range 24 {
			kind := []table.Kind{table.Int, table.Uint, table.Float, table.Bool, table.Text, table.Time}[j%6]
			columns, sources = append(columns, table.Column{Name: fmt.Sprint("c", j), Kind: kind, List: j >= 18}), append(sources, randomCells(random, kind))
		}
		w := testWriter(t, l)
		write, err := w.Table(&export.Table{Name: "T", Columns: columns})
		must(t, err)
		want := make([][]leveled, len(columns))
		for range 3000 {
			row := table.Row{Cells: make([]table.Cell, len(columns)), Lists: make([][]table.Cell, len(columns))}
			for j, c := range columns {
				cell := sources[j]()
				row.Cells[j] = cell
				defined := int(table.BoolCell(cell.Valid).Bits)
				if !c.List {
					want[j] = append(want[j], leveled{cell, 0, defined})
					continue
				}
				n := defined * []int{0, 1, 2, 9, 20}[random.IntN(5)]
				if n == 0 {
					want[j] = append(want[j], leveled{definition: defined})
				}
				for k := range n {
					cell := sources[j]()
					row.Lists[j] = append(row.Lists[j], cell)
					want[j] = append(want[j], leveled{cell, min(k, 1), 2 + int(table.BoolCell(cell.Valid).Bits)})
				}
			}
			must(t, write(&row))
		}
		got := make([][]leveled, len(columns))
		for _, group := range rowGroups(t, w, "T") {
			for j, chunk := range group.ColumnChunks() {
				got[j] = append(got[j], readChunk(t, columns[j], chunk.(*parquet.FileColumnChunk))...)
			}
		}
		for j, c := range columns {
			if !slices.Equal(got[j], want[j]) {
				t.Errorf("limits %v: column %+v differs", l, c)
			}
		}
	}
}

// readChunk returns the values of a column chunk, having checked its statistics.
func readChunk(t *testing.T, c table.Column, chunk *parquet.FileColumnChunk) (all []leveled) {
	var cells []table.Cell
	r := parquet.NewColumnChunkValueReader(chunk)
	defer r.Close()
	for values := make([]parquet.Value, 1000); ; {
		n, err := r.ReadValues(values)
		for _, v := range values[:n] {
			cell := cellOf(c.Kind, v)
			if all = append(all, leveled{cell, v.RepetitionLevel(), v.DefinitionLevel()}); cell.Valid {
				cells = append(cells, cell)
			}
		}
		if errors.Is(err, io.EOF) {
			break
		}
		must(t, err)
	}
	if nulls := len(all) - len(cells); chunk.NullCount() != int64(nulls) || chunk.NumValues() != int64(len(all)) {
		t.Errorf("%s: says %d nulls in %d, but has %d in %d", c.Name, chunk.NullCount(), chunk.NumValues(), nulls, len(all))
	}
	if !c.List && c.Kind != table.Float && len(cells) > 0 {
		slices.SortFunc(cells, func(a, b table.Cell) int { return table.Compare(c.Kind, a, b) })
		least, greatest, ok := chunk.Bounds()
		if !ok || cellOf(c.Kind, least) != cells[0] || cellOf(c.Kind, greatest) != cells[len(cells)-1] {
			t.Errorf("%s: says %v to %v, but has %v to %v", c.Name, least, greatest, cells[0], cells[len(cells)-1])
		}
	}
	return all
}

func liveBytes() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

func TestWriterKeepsToItsLimits(t *testing.T) {
	long := func(i int) table.Cell { return table.TextCell(fmt.Sprint(i, strings.Repeat("x", 256<<10))) }
	for name, test := range map[string]struct {
		tables, columns, rows, elements int
		kind                            table.Kind
		cell                            func(int) table.Cell
	}{
		"long strings":               {1, 1, 100, 0, table.Text, long},
		"long strings in many types": {100, 1, 1, 0, table.Text, long},
		"long lists in many types":   {100, 1, 1, 16 << 10, table.Int, table.IntCell[int]},
		"wide types":                 {10, 400, 300, 0, table.Int, table.IntCell[int]},
	} {
		before, n := liveBytes(), 0
		w := testWriter(t, limits{pageRuns: 1000, groupRows: 1000, heldBytes: 1 << 20, footerBytes: 1 << 20})
		var writers []export.RowWriter
		for i := range test.tables {
			write, err := w.Table(&export.Table{Name: fmt.Sprint("T", i), Columns: slices.Repeat([]table.Column{{Name: "c", Kind: test.kind, List: test.elements > 0}}, test.columns)})
			must(t, err)
			writers = append(writers, write)
		}
		for range test.rows {
			for _, write := range writers {
				n++
				list := make([]table.Cell, test.elements)
				for i := range list {
					list[i] = test.cell(i)
				}
				must(t, write(&table.Row{Cells: slices.Repeat([]table.Cell{test.cell(n)}, test.columns), Lists: [][]table.Cell{list}}))
			}
		}
		if grown := liveBytes() - before; grown > 10<<20 {
			t.Errorf("%s: the writer holds %d MiB", name, grown>>20)
		}
		must(t, w.finish())
	}
}

func TestSharedStringIsStoredOnce(t *testing.T) {
	text := make([]byte, 256<<10)
	for i, random := 0, rand.New(rand.NewPCG(1, 2)); i < len(text); i++ {
		text[i] = byte(' ' + random.IntN(90))
	}
	c := exporttest.NewChunk(0)
	c.EventType("E", "n long", "text *java.lang.String")
	c.Constant("java.lang.String", 1, string(text))
	for i := range 100 {
		c.Event("E", i, 1)
	}
	dir := t.TempDir()
	must(t, exportTo(dir, tinyLimits, exporttest.Options(t), readtest.Bytes(t, c.Bytes())))
	wantRows(t, dir, map[string]int64{"E": 100})
	parts := list(t, filepath.Join(dir, "E"))
	info, err := os.Stat(filepath.Join(dir, "E", parts[0]))
	must(t, err)
	if len(parts) > 1 || info.Size() > 2*int64(len(text)) {
		t.Errorf("%d files, the first of %d bytes, for a string of %d", len(parts), info.Size(), len(text))
	}
}
