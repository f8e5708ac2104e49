package tabular

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// FormatRow returns what people see in each cell of a row, without indentation.
// Recorded text is returned as it is, so the caller must escape it.
func FormatRow(columns []table.Column, row *table.Row) []string {
	texts := make([]string, len(columns))
	for i, column := range columns {
		if row.Formats != nil {
			column.Format = row.Formats[i]
		}
		if column.List && row.Cells[i].Valid {
			texts[i] = formatList(&column, row.Lists[i])
		} else {
			texts[i] = formatCell(&column, row.Cells[i])
		}
	}
	return texts
}

func formatList(column *table.Column, elements []table.Cell) string {
	if column.Format.Notation == table.Sparkline {
		return sparkline(column.Kind, elements)
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = formatCell(column, element)
	}
	return strings.Join(texts, ", ")
}

// sparkline draws numbers as bars, of which the highest is full. A dot is zero, so that a little differs from nothing.
func sparkline(kind table.Kind, numbers []table.Cell) string {
	bars := []rune("·▁▂▃▄▅▆▇█")
	highest := math.SmallestNonzeroFloat64
	for _, n := range numbers {
		highest = max(highest, n.Number(kind))
	}
	line := make([]rune, len(numbers))
	for i, n := range numbers {
		line[i] = bars[0]
		if height := n.Number(kind) / highest; height > 0 {
			line[i] = bars[int(math.Ceil(height*float64(len(bars)-1)))]
		}
	}
	return string(line)
}

func formatCell(column *table.Column, c table.Cell) string {
	switch {
	case !c.Valid, c.Text != "", column.Kind == table.Text:
		return c.Text
	case column.Kind == table.Bool:
		return strconv.FormatBool(c.Bits != 0)
	case column.Kind == table.Time && column.Format.Notation == table.Clock:
		return time.UnixMicro(int64(c.Bits)).UTC().Format("15:04:05.000")
	case column.Kind == table.Time:
		return time.UnixMicro(int64(c.Bits)).UTC().Format("2006-01-02 15:04:05.000")
	case column.Kind == table.Float && (math.IsNaN(c.Float()) || math.IsInf(c.Float(), 0)):
		return fmt.Sprint(c.Float())
	}
	return number{column.Kind, c}.format(column.Format, column.Unit)
}

// A number is a finite cell of kind Int, Uint or Float.
type number struct {
	kind table.Kind
	cell table.Cell
}

func (n number) format(f table.Format, unit table.Unit) string {
	switch f.Notation {
	case table.Grouped:
		return n.grouped()
	case table.Decimal:
		if n.kind != table.Float && f.Decimals == 0 {
			return string(appendRaw(nil, n.kind, n.cell)) // a float64 would round large integers
		}
		return fixed(n.float(), f.Decimals)
	case table.Milliseconds:
		return fixed(n.float()/1e6, f.Decimals)
	case table.Difference:
		return display.SignedDuration(n.duration())
	case table.Percent:
		// Multiplying by 100 can be off in the last bit, which would decide which way 28.75% is rounded.
		return fixed(math.Round(n.float()*1e14)/1e12, f.Decimals) + "%"
	case table.Share:
		return display.Percent(n.float())
	case table.Change:
		return display.Change(n.float())
	case table.Fine:
		if unit == table.Bytes {
			return fineByteSize(n.float())
		}
	}
	return n.inUnit(unit)
}

func (n number) inUnit(unit table.Unit) string {
	switch unit {
	case table.Nanoseconds:
		return display.Duration(n.duration())
	case table.Address:
		return display.Address(n.cell.Bits)
	}
	if text, ok := Quantity(n.float(), unit); ok {
		return text
	}
	return n.grouped()
}

// grouped keeps every digit of an integer, and rounds a float to four digits or to a whole number.
func (n number) grouped() string {
	switch {
	case n.kind == table.Int:
		return humanize.Comma(int64(n.cell.Bits))
	case n.kind == table.Uint:
		return humanize.BigComma(new(big.Int).SetUint64(n.cell.Bits))
	case math.Abs(n.float()) >= 999.95:
		return humanize.Commaf(math.Round(n.float()))
	}
	return strconv.FormatFloat(n.float(), 'g', 4, 64)
}

func (n number) float() float64 { return n.cell.Number(n.kind) }

func (n number) duration() time.Duration {
	if n.kind == table.Int {
		return time.Duration(n.cell.Bits)
	}
	const largest = math.MaxInt64 - 1023 // the largest float64 that fits an int64
	return time.Duration(min(max(math.Round(n.float()), -largest), largest))
}

func fixed(x float64, decimals uint8) string { return strconv.FormatFloat(x, 'f', int(decimals), 64) }
