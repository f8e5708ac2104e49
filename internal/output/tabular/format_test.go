package tabular

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

func TestFormatByUnit(t *testing.T) {
	for _, test := range []struct {
		kind table.Kind
		unit table.Unit
		cell table.Cell
		want string
	}{
		{table.Int, "", table.IntCell(-1234567), "-1,234,567"},
		{table.Uint, "", table.IntCell(-1), "18,446,744,073,709,551,615"},
		{table.Float, "", table.FloatCell(0.00123456), "0.001235"},
		{table.Float, "", table.FloatCell(999.96), "1,000"},
		{table.Float, "", table.FloatCell(-1234567.8), "-1,234,568"},
		{table.Int, table.Nanoseconds, table.IntCell(24 * time.Millisecond), "24.0 ms"},
		{table.Float, table.Nanoseconds, table.FloatCell(839.6), "840 ns"},
		{table.Float, table.Nanoseconds, table.FloatCell(1e30), "2562047h47m16.854775807s"},
		{table.Float, table.Nanoseconds, table.FloatCell(math.NaN()), "NaN"},
		{table.Float, table.Bytes, table.FloatCell(math.Inf(-1)), "-Inf"},
		{table.Uint, table.Bytes, table.IntCell(3 << 19), "1.5 MiB"},
		{table.Float, table.Fraction, table.FloatCell(0.42), "42.00%"},
		{table.Uint, table.Address, table.IntCell(0xbeef), "0x0000BEEF"},
		{table.Bool, "", table.BoolCell(false), "false"},
		{table.Time, "", table.TimeCell(time.Unix(86400, 5e6)), "1970-01-02 00:00:00.005"},
		{table.Text, "", table.TextCell("a\n"), "a\n"},
		{table.Int, "", table.Cell{}, ""},
		{table.Int, "", table.Cell{}.ShownAs("-"), "-"},
		{table.Float, "", table.FloatCell(1.01).ShownAs("~"), "~"},
	} {
		if got := formatCell(&table.Column{Kind: test.kind, Unit: test.unit}, test.cell); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestNotations(t *testing.T) {
	for _, test := range []struct {
		notation table.Notation
		decimals uint8
		kind     table.Kind
		cell     table.Cell
		want     string
	}{
		{table.Grouped, 0, table.Int, table.IntCell(1572864), "1,572,864"},
		{table.Decimal, 0, table.Int, table.IntCell(int64(math.MaxInt64)), "9223372036854775807"},
		{table.Decimal, 1, table.Float, table.FloatCell(1234.56), "1234.6"},
		{table.Milliseconds, 3, table.Int, table.IntCell(1500 * time.Microsecond), "1.500"},
		{table.Difference, 0, table.Int, table.IntCell(time.Second), "+1.00 s"},
		{table.Difference, 0, table.Int, table.IntCell(-time.Second), "-1.00 s"},
		{table.Percent, 1, table.Float, table.FloatCell(0.42), "42.0%"},
		{table.Share, 0, table.Float, table.FloatCell(0.0042), "0.42%"},
		{table.Change, 0, table.Float, table.FloatCell(2.85), "+185%"},
	} {
		column := table.Column{Kind: test.kind, Unit: table.Bytes, Format: table.Format{Notation: test.notation, Decimals: test.decimals}}
		if got := formatCell(&column, test.cell); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestPercentRoundsAsTheExactQuotientDoes(t *testing.T) {
	column := table.Column{Kind: table.Float, Format: table.Format{Notation: table.Percent, Decimals: 1}}
	const whole = 2000.0 // every other part is halfway between two results
	for part := 0.0; part <= whole; part++ {
		if got, want := formatCell(&column, table.FloatCell(part/whole)), fmt.Sprintf("%.1f%%", 100*part/whole); got != want {
			t.Errorf("%v of %v: got %s, want %s", part, whole, got, want)
		}
	}
}

func TestFormatRow(t *testing.T) {
	columns := []table.Column{{Kind: table.Int, Unit: table.Nanoseconds}, {Kind: table.Int, Unit: table.Bytes, List: true}}
	row := table.Row{
		Cells:   []table.Cell{table.IntCell(1500), {Valid: true}},
		Lists:   [][]table.Cell{1: {table.IntCell(1), table.IntCell(2048)}},
		Formats: []table.Format{{Notation: table.Decimal}, {}},
	}
	if got, want := FormatRow(columns, &row), []string{"1500", "1 B, 2.0 KiB"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
