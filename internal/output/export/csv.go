package export

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/s2"

	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A CSV is a [Sink] for one table.
//
// A later chunk or recording can bring a column that the header must name,
// so the rows wait in a compressed temporary file until all are known.
type CSV struct {
	tabular.CSV

	table   *Table // without its columns
	header  []string
	index   map[string]int // of header
	rows    int64
	spool   *os.File
	spooler *s2.Writer

	record []byte
}

// NewCSV returns an empty table, which must be closed.
func NewCSV() (*CSV, error) {
	spool, err := os.CreateTemp("", "jfrkit-*.tmp")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(spool.Name()) // so that nothing is left if the process is killed; Windows has to wait for Close
	return &CSV{index: make(map[string]int), spool: spool, spooler: s2.NewWriter(spool, s2.WriterConcurrency(1))}, nil
}

// Close removes the temporary file.
func (c *CSV) Close() {
	_ = c.spool.Close() // its content is of no further use
	_ = os.Remove(c.spool.Name())
}

// Rows returns the number of rows so far.
func (c *CSV) Rows() int64 { return c.rows }

// Table implements [Sink].
func (c *CSV) Table(t *Table) (RowWriter, error) {
	if c.table != nil && c.table.Modern != t.Modern {
		return nil, fmt.Errorf("a CSV file holds one event type, but both %s and %s are selected", c.table.Name, t.Name)
	}
	c.table = &Table{Name: t.Name, Modern: t.Modern}
	for _, column := range t.Columns {
		if _, ok := c.index[column.Name]; !ok {
			c.index[column.Name] = len(c.header)
			c.header = append(c.header, column.Name)
		}
	}
	if len(c.header) > mostColumns {
		return nil, tooWide(t.Name)
	}
	sources := make([]int, len(c.header)) // one more than the column of t under each heading; 0 if there is none
	for i, column := range t.Columns {
		sources[c.index[column.Name]] = i + 1
	}
	return func(row *table.Row) error {
		if err := checkLists(t, row); err != nil {
			return err
		}
		b := slices.Grow(c.record[:0], spoolPrefix)[:spoolPrefix]
		for heading, source := range sources {
			if heading > 0 {
				b = append(b, ',')
			}
			if source > 0 {
				b = c.AppendCell(b, &t.Columns[source-1], row, source-1)
			}
		}
		binary.LittleEndian.PutUint64(b, uint64(len(b)-spoolPrefix))
		binary.LittleEndian.PutUint16(b[8:], uint16(len(sources)))
		c.record = b
		c.rows++
		_, err := c.spooler.Write(b)
		return err
	}, nil
}

// checkLists refuses a row whose lists, once they are JSON, are past the limit for an event.
func checkLists(t *Table, row *table.Row) error {
	size := 0
	for _, list := range row.Lists[:min(len(row.Lists), len(row.Cells))] {
		n := textBytes(list)
		if size += n; n > 4<<10 { // shorter ones cannot add up to much
			for _, element := range list {
				size += escapeBytes(element.Text)
			}
		}
	}
	if size > mostEventBytes {
		return fmt.Errorf("%s event: %w", t.Name, errLargeEvent)
	}
	return nil
}

// spoolPrefix is the room before each spooled row for its length and its number of fields.
const spoolPrefix = 8 + 2

// Write writes the header and the rows to w.
func (c *CSV) Write(w io.Writer) error {
	if err := c.spooler.Close(); err != nil || c.table == nil {
		return err
	}
	if _, err := c.spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	spooled, out := s2.NewReader(c.spool), bufio.NewWriterSize(w, 64<<10)
	padding := strings.Repeat(",", len(c.header)) + "\n"
	line := []byte(strings.Join(c.header, ",") + "\n")
	if _, err := out.Write(line); err != nil {
		return err
	}
	var prefix [spoolPrefix]byte
	for range c.rows {
		if _, err := io.ReadFull(spooled, prefix[:]); err != nil {
			return err
		}
		line = append(line[:0], make([]byte, binary.LittleEndian.Uint64(prefix[:]))...)
		if _, err := io.ReadFull(spooled, line); err != nil {
			return err
		}
		line = append(line, padding[binary.LittleEndian.Uint16(prefix[8:]):]...)
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}
