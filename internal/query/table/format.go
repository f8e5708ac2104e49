package table

// A Format says how numbers are shown to people. The zero Format suits the column's unit.
type Format struct {
	Notation Notation
	Decimals uint8 // for Decimal, Milliseconds and Percent
}

// A Notation is a way to write a number.
type Notation uint8

// The notations.
const (
	ByUnit       Notation = iota // "24.0 ms", "1.5 MiB", and as Grouped if there is no unit
	Grouped                      // "1,572,864"
	Decimal                      // "1572864.0"
	Milliseconds                 // nanoseconds as "24.00", for a heading that names the unit
	Difference                   // nanoseconds as "+24.0 ms"
	Percent                      // a fraction as "42.0%"
	Share                        // a fraction with more decimals the smaller it is: "42%", "0.42%"
	Change                       // the ratio of a new figure to an old one: "+185%", "x24"
	Fine                         // as ByUnit, but bytes always have a decimal: "15.1 MiB"
	Clock                        // a time without its date: "12:00:00.005"
	Sparkline                    // a list of numbers as "▁▂▇▃"
)
