package group

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A Condition compares a term with a value, as in "duration>20ms". No null meets it, whatever the comparison.
type Condition struct{ Term, Operator, Value string }

var conditionSyntax = regexp.MustCompile(`(?s)^\s*([^<>=!\s]+)\s*(<=|>=|!=|==|=|<|>)\s*(.*?)\s*$`)

// ParseCondition splits a condition. What its value means depends on the term, and is checked when that is bound.
func ParseCondition(text string) (Condition, error) {
	parts := conditionSyntax.FindStringSubmatch(text)
	if parts == nil {
		return Condition{}, errors.New("want a field, one of = != < <= > >=, and a value, in quotes for the shell: 'duration>20ms'")
	}
	c := Condition{parts[1], strings.Replace(parts[2], "==", "=", 1), parts[3]}
	if n := len(c.Value); n >= 2 && c.Value[0] == c.Value[n-1] && (c.Value[0] == '"' || c.Value[0] == '\'') {
		c.Value = c.Value[1 : n-1]
	}
	return c, nil
}

func (c Condition) String() string { return c.Term + c.Operator + c.Value }

// Accepts reports whether c holds for a term that is less than its value (-1), equal to it (0) or greater (+1).
func (c Condition) Accepts(order int) bool {
	switch {
	case order < 0:
		return strings.ContainsAny(c.Operator, "<!")
	case order > 0:
		return strings.ContainsAny(c.Operator, ">!")
	}
	return c.Operator != "!=" && strings.Contains(c.Operator, "=")
}

// test returns the function that says whether an event meets c, given the reading of c's term.
func (s *Scope) test(c Condition, r *Reading) (func(p int) bool, error) {
	compare, err := s.comparer(c, &r.Column)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c, err)
	}
	less, equal, greater := c.Accepts(-1), c.Accepts(0), c.Accepts(+1)
	meets := func(p int) bool {
		cell := r.Cell(p)
		if !cell.Valid {
			return false
		}
		order := compare(cell)
		return order < 0 && less || order == 0 && equal || order > 0 && greater
	}
	if r.Kind != table.Text || r.field == nil {
		return meets, nil
	}
	remembered := remembering(s, []*Reading{r}, meets)
	var body [1]int
	var result [1]bool
	return func(p int) bool {
		body[0] = p
		remembered(body[:], result[:])
		return result[0]
	}, nil
}

// comparer returns a function that orders a cell of the column against the value of c.
func (s *Scope) comparer(c Condition, column *table.Column) (func(table.Cell) int, error) {
	ordered := strings.ContainsAny(c.Operator, "<>")
	switch column.Kind {
	case table.Text:
		if ordered {
			return nil, errors.New("this is text, which takes = or != and a pattern with * and ?")
		}
		var pattern filter.Globs
		err := pattern.Add(c.Value)
		return func(cell table.Cell) int {
			for text := range cell.Elements() {
				// A method may be named without its parameters.
				if name, _, _ := strings.Cut(text, "("); pattern.Match(text) || strings.HasSuffix(text, ")") && !strings.Contains(name, " ") && pattern.Match(name) {
					return 0
				}
			}
			return 1
		}, err
	case table.Bool:
		want, err := strconv.ParseBool(c.Value)
		if ordered || err != nil {
			return nil, errors.New("want =true or =false")
		}
		return func(cell table.Cell) int { return cmp.Compare(cell.Bits, table.BoolCell(want).Bits) }, nil
	case table.Time:
		var w filter.Window
		err := w.From.Set(c.Value)
		at, _ := w.Bounds(time.Unix(0, s.Origin))
		return func(cell table.Cell) int { return table.Compare(table.Time, cell, table.TimeCell(at)) }, err
	}
	number, err := ParseNumber(c.Value, column.Unit)
	if err != nil {
		return nil, err
	}
	// A float64 would confuse large integers, such as addresses and the IDs of traces.
	if n, accuracy := number.Int64(); column.Kind == table.Int && accuracy == big.Exact {
		return func(cell table.Cell) int { return cmp.Compare(int64(cell.Bits), n) }, nil
	}
	if n, _ := number.Uint64(); column.Kind == table.Uint && number.Cmp(new(big.Float).SetUint64(n)) == 0 {
		return func(cell table.Cell) int { return cmp.Compare(cell.Bits, n) }, nil
	}
	x, _ := number.Float64()
	return func(cell table.Cell) int { return cmp.Compare(cell.Number(column.Kind), x) }, nil
}

// ParseNumber reads a number in the given unit. One without a unit of its own is as --json shows it.
func ParseNumber(text string, unit table.Unit) (*big.Float, error) {
	text = strings.ReplaceAll(text, " ", "")
	if n, ok := new(big.Int).SetString(text, 10); ok {
		return new(big.Float).SetInt(n), nil
	}
	if n, ok := new(big.Int).SetString(text, 0); ok {
		return new(big.Float).SetInt(n), nil
	}
	percent := unit == table.Fraction && strings.HasSuffix(text, "%")
	if percent {
		text = strings.TrimSuffix(text, "%") + "e-2"
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(x) {
		return big.NewFloat(x), nil
	}
	switch unit {
	case table.Nanoseconds:
		d, err := time.ParseDuration(text)
		if err != nil {
			return nil, errors.New("want a duration such as 250us, 20ms or 1.5s")
		}
		return new(big.Float).SetInt64(int64(d)), nil
	case table.Bytes, table.BytesPerSecond:
		n, err := display.ParseSize(strings.TrimSuffix(text, "/s"))
		return new(big.Float).SetInt64(n), err
	case table.Fraction:
		return nil, errors.New("want a share such as 25% or 0.25")
	}
	return nil, errors.New("want a number")
}
