package export

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A Table is the rows of one event type, or a derived table.
type Table struct {
	Name    string // recorded text, unless the table is derived
	Modern  string // Name, or what JDK 11 and later call an event type of JDK 9 and 10
	Derived bool
	Columns []table.Column // whose names are of letters, digits and underscores, and differ in more than case
}

// nanosCell is null outside the years 1678 to 2262, which an int64 cannot hold.
func nanosCell(t time.Time) table.Cell {
	if n := t.UnixNano(); time.Unix(0, n).Equal(t) {
		return table.IntCell(n)
	}
	return table.Cell{}
}

// CheckColumns refuses more columns than memory allows, counted over
// all tables: a few bytes of metadata can give thousands to each event type.
func CheckColumns(total int) error {
	const most = 1 << 19
	if total > most {
		return fmt.Errorf("%w: the event types have more than %d columns in all; --events selects fewer", wire.ErrLimit, most)
	}
	return nil
}

// A Sink stores tables. It gets those of events and the derived ones at the same time, on two goroutines.
type Sink interface {
	// Table returns what stores rows of t. It is called again for each chunk,
	// and the same name can come with other columns.
	Table(t *Table) (RowWriter, error)
}

// A RowWriter stores one row. It may keep the strings, but not the slices.
// The Bits of a text are 0, or a hint: a number that comes with that text again and again.
type RowWriter func(*table.Row) error

// sourceColumns begin every table.
var sourceColumns = []table.Column{{Name: "recording", Kind: table.Text}, {Name: "recordingId", Kind: table.Text}}

// Tables passes the selected events and derived tables of a recording to sink. The
// recording column holds name. The result is a digest of the recording's chunks.
func Tables(recording pass.Source, name string, o *Options, sink Sink) (digest string, err error) {
	var source []table.Cell
	var failed error
	hash, derived := sha256.New(), derivedTables{options: o}
	// The events of the next chunk are written while the pauses of this one are.
	own := pass.Consumer{Width: 2, InTurn: true, Read: func(c *pass.Chunk) (pass.Merge, error) {
		if source == nil {
			first := sha256.Sum256(c.Data)
			source = []table.Cell{table.TextCell(string([]rune(name))), table.TextCell(shortHash(first[:]))} // a path need not be UTF-8
		}
		if failed == nil { // the pass may read on before it sees the error
			failed = writeEvents(newCellReader(c.Chunk, o.StackDepth, pass.ClampsOf(recording)), source, o, sink)
		}
		return func() error {
			hash.Write(c.Data)
			return derived.open(time.Unix(0, c.Origin), source, sink)
		}, failed
	}}
	consumers := append([]pass.Consumer{own}, o.Others...)
	if slices.ContainsFunc(DerivedTables, o.selectsDerived) {
		_, err = derived.visitor().Walk(recording, consumers...)
	} else {
		err = pass.Run(recording, consumers...)
	}
	return shortHash(hash.Sum(nil)), err
}

func shortHash(sum []byte) string { return hex.EncodeToString(sum[:12]) }

func writeEvents(r *cellReader, source []table.Cell, o *Options, sink Sink) error {
	type output struct {
		layout *layout
		write  RowWriter
	}
	c := r.Chunk
	outputs, columns, widest := make([]output, len(c.Meta.Types)), 0, 0
	for i, t := range c.Meta.Types {
		if c.Counts[i].Records == 0 || !o.selects(c, t) {
			continue
		}
		l, err := newLayout(r, t)
		if err != nil {
			return err
		}
		columns, widest = columns+len(l.described.Columns), max(widest, len(l.described.Columns))
		if err := CheckColumns(columns); err != nil {
			return err
		}
		write, err := sink.Table(&l.described)
		if err != nil {
			return err
		}
		outputs[i] = output{l, write}
	}
	if columns == 0 {
		return nil
	}
	r.row = table.Row{Cells: make([]table.Cell, widest), Lists: make([][]table.Cell, widest)}
	copy(r.row.Cells, source)
	for e := range c.Events() {
		if out := &outputs[e.Type.Index]; out.layout != nil && o.Window.OverlapsEvent(c, e) {
			if err := out.layout.write(e, out.write); err != nil {
				return err
			}
		}
	}
	return nil
}
