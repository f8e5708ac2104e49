package export

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Table is the rows of one event type, or a derived table.
type Table struct {
	Name    string // recorded text, unless the table is derived
	Derived bool
	Columns []Column
}

// A Column has a name of letters, digits and underscores that is unique in its table, even ignoring case.
type Column struct {
	Name string
	Kind Kind
	List bool
}

// A Kind is the type of a column. There are few, so that a field that
// was widened between JDKs has the same type in the files of both.
type Kind uint8

// The kinds.
const (
	Bool  Kind = iota // Bits is 0 or 1
	Int               // Bits is an int64; a timespan is in nanoseconds
	Uint              // Bits
	Float             // Bits is a float64
	Time              // Bits is an int64 of microseconds since 1970
	Text              // Text is valid UTF-8
)

// A Cell is one value. The zero Cell is null. It is small enough to be passed in registers.
type Cell struct {
	Valid bool
	Bits  uint64
	Text  string
}

// A Row has a cell for each column.
type Row struct {
	Cells []Cell
	Lists [][]Cell // by column: the elements of a list whose cell is not null
}

func intCell[N ~int | ~int64 | ~uint32](n N) Cell { return Cell{Valid: true, Bits: uint64(n)} }

func textCell[S ~string](s S) Cell { return Cell{Valid: true, Text: string(s)} }

func boolCell(b bool) Cell {
	if b {
		return intCell(1)
	}
	return intCell(0)
}

// timeCell is null outside the years 1 to 9999, which SQL cannot express.
func timeCell(t time.Time) Cell {
	const first, last = -62135596800, 253402300799
	if s := t.Unix(); s <= first || s > last {
		return Cell{}
	}
	return intCell(t.UnixMicro())
}

// nanosCell is null outside the years 1678 to 2262, which an int64 cannot hold.
func nanosCell(t time.Time) Cell {
	if n := t.UnixNano(); time.Unix(0, n).Equal(t) {
		return intCell(n)
	}
	return Cell{}
}

// nullIfZero is for values of which zero means "not recorded".
func nullIfZero(c Cell) Cell {
	c.Valid = c.Bits != 0 || c.Text != ""
	return c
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

// A Sink stores tables.
type Sink interface {
	// Table returns what stores rows of t. It is called again for each chunk,
	// and the same name can come with other columns.
	Table(t *Table) (RowWriter, error)
}

// A RowWriter stores one row. It may keep the strings, but not the slices.
type RowWriter func(*Row) error

// sourceColumns begin every table.
var sourceColumns = []Column{{Name: "recording", Kind: Text}, {Name: "recordingId", Kind: Text}}

// Tables passes the selected events and derived tables of r to sink. The recording
// column holds name. The result is a digest of the recording's chunks.
func Tables(r *jfrreader.Reader, name string, o *Options, sink Sink) (digest string, err error) {
	hash := sha256.New()
	sum := func() string { return hex.EncodeToString(hash.Sum(nil)[:12]) }
	var source []Cell
	derived := derivedTables{options: o}
	var onCollection func(*timeline.Collection, time.Time) error
	if slices.ContainsFunc(DerivedTables, o.selectsDerived) {
		onCollection = derived.add
	}
	err = o.Walk(r, func(c *wire.Chunk) error {
		if hash.Write(c.Data); source == nil {
			source = []Cell{textCell(string([]rune(name))), textCell(sum())} // a path need not be UTF-8
			if err := derived.open(source, sink); err != nil {
				return err
			}
		}
		return writeEvents(c, source, o, sink)
	}, onCollection)
	return sum(), err
}

func writeEvents(c *wire.Chunk, source []Cell, o *Options, sink Sink) error {
	type output struct {
		layout *layout
		write  RowWriter
	}
	rows := newRowReader(c, o.StackDepth)
	outputs, columns := make([]output, len(c.Meta.Types)), 0
	for i, t := range c.Meta.Types {
		if c.Counts[i].Records == 0 || !o.Selects(c, t) {
			continue
		}
		l, err := rows.newLayout(t, source)
		if err != nil {
			return err
		}
		columns += len(l.table.Columns)
		if err := CheckColumns(columns); err != nil {
			return err
		}
		write, err := sink.Table(&l.table)
		if err != nil {
			return err
		}
		outputs[i] = output{l, write}
	}
	if columns == 0 {
		return nil
	}
	for e := range c.Events() {
		out := &outputs[e.Type.Index]
		if out.layout == nil || !o.Window.OverlapsEvent(c, e) {
			continue
		}
		row, err := out.layout.read(e)
		if err != nil {
			return c.EventError(e, err)
		}
		if err := out.write(row); err != nil {
			return err
		}
	}
	return nil
}
