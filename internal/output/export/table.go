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
	"github.com/jfrkit/jfrkit/internal/query/value"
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

// A Sink stores tables.
type Sink interface {
	// Table returns what stores rows of t. It is called again for each chunk,
	// and the same name can come with other columns.
	Table(t *Table) (RowWriter, error)
}

// A RowWriter stores one row. It may keep the strings, but not the slices.
type RowWriter func(*table.Row) error

// sourceColumns begin every table.
var sourceColumns = []table.Column{{Name: "recording", Kind: table.Text}, {Name: "recordingId", Kind: table.Text}}

// Tables passes the selected events and derived tables of a recording to sink. The
// recording column holds name. The result is a digest of the recording's chunks.
func Tables(recording pass.Source, name string, o *Options, sink Sink) (digest string, err error) {
	hash := sha256.New()
	sum := func() string { return hex.EncodeToString(hash.Sum(nil)[:12]) }
	var source []table.Cell
	derived := derivedTables{options: o}
	consumers := o.consumers(func(c *pass.Chunk) error {
		hash.Write(c.Data)
		if source == nil {
			source = []table.Cell{table.TextCell(string([]rune(name))), table.TextCell(sum())} // a path need not be UTF-8
			if err := derived.open(time.Unix(0, c.Origin), source, sink); err != nil {
				return err
			}
		}
		return writeEvents(c.Chunk, source, o, sink)
	})
	if slices.ContainsFunc(DerivedTables, o.selectsDerived) {
		_, err = derived.visitor().Walk(recording, consumers...)
	} else {
		err = pass.Run(recording, consumers...)
	}
	return sum(), err
}

func writeEvents(c *wire.Chunk, source []table.Cell, o *Options, sink Sink) error {
	type output struct {
		layout *layout
		write  RowWriter
	}
	values := value.NewReader(c)
	outputs, columns := make([]output, len(c.Meta.Types)), 0
	for i, t := range c.Meta.Types {
		if c.Counts[i].Records == 0 || !o.selects(c, t) {
			continue
		}
		l, err := newLayout(values, t, source, o.StackDepth)
		if err != nil {
			return err
		}
		columns += len(l.described.Columns)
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
