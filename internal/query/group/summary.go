package group

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// An input is an [Input] of a table, which all its measures share.
type input struct {
	Input
	column
	totals, ends, quantiles, distinct bool // what the measures need of a summary
}

func (in *input) need(stat Stat) {
	switch stat {
	case Count:
	case Sum, Mean, Min, Max:
		in.totals = true
	case First, Last, Growth:
		in.ends = true
	case Distinct, Set:
		in.distinct = true
	case Median, P90, P99, Interpolated:
		in.quantiles = true
	}
}

// A summary is what one group has seen of one input.
type summary struct {
	count    int64
	sum      int64   // of integers, exactly
	floatSum float64 // of any numbers
	min, max uint64  // the Bits of cells

	ends     *[2]timedCell // the first and the last
	sample   *stats.Sample
	distinct map[table.Cell]struct{}
}

type timedCell struct {
	table.Cell
	at int64
}

// add takes the value of an event. It returns the bytes of text that it now holds besides.
func (s *summary) add(in *input, c timedCell) (held int) {
	if in.ends {
		held = s.addEnd(c)
	}
	if !c.Valid {
		return held
	}
	s.addNumber(in, c.Bits)
	if in.distinct {
		held += s.addDistinct(c.Cell)
	}
	return held
}

// addNumber counts a value that is not null.
func (s *summary) addNumber(in *input, bits uint64) {
	if in.totals {
		s.addTotals(in.Kind, int64(bits), table.Cell{Bits: bits}.Number(in.Kind), bits, bits)
	}
	s.count++
	if in.quantiles && in.Unit == table.Nanoseconds {
		if s.sample == nil {
			s.sample = new(stats.Sample)
		}
		s.sample.Add(max(time.Duration(bits), 0))
	}
}

func (s *summary) addTotals(kind table.Kind, sum int64, floatSum float64, least, greatest uint64) {
	s.sum = saturate.AddSigned(s.sum, sum)
	s.floatSum += floatSum
	if s.count == 0 || less(kind, least, s.min) {
		s.min = least
	}
	if s.count == 0 || less(kind, s.max, greatest) {
		s.max = greatest
	}
}

func less(kind table.Kind, a, b uint64) bool {
	switch kind {
	case table.Float:
		return math.Float64frombits(a) < math.Float64frombits(b)
	case table.Uint:
		return a < b
	}
	return int64(a) < int64(b)
}

// addEnd keeps a null only while there is nothing else, for the text that it is shown as.
func (s *summary) addEnd(c timedCell) (held int) {
	if s.ends == nil {
		s.ends = new([2]timedCell)
	}
	first, last := &s.ends[0], &s.ends[1]
	held = -len(first.Text) - len(last.Text)
	if !first.Valid || c.Valid && c.at < first.at {
		*first = c
	}
	if !last.Valid || c.Valid && c.at >= last.at {
		*last = c
	}
	return held + len(first.Text) + len(last.Text)
}

func (s *summary) addDistinct(c table.Cell) (held int) {
	const entryBytes = 64
	if _, known := s.distinct[c]; known || len(s.distinct) == mostDistinct {
		return 0
	}
	if s.distinct == nil {
		s.distinct = make(map[table.Cell]struct{})
	}
	s.distinct[c] = struct{}{}
	return entryBytes + len(c.Text)
}

// merge adds what another group has seen.
func (s *summary) merge(in *input, other *summary) {
	if other.ends != nil {
		s.addEnd(other.ends[0])
		s.addEnd(other.ends[1])
	}
	if other.count == 0 {
		return
	}
	s.addTotals(in.Kind, other.sum, other.floatSum, other.min, other.max)
	s.count += other.count
	if other.sample != nil {
		if s.sample == nil {
			s.sample = new(stats.Sample)
		}
		s.sample.Merge(other.sample)
	}
	for c := range other.distinct {
		s.addDistinct(c)
	}
}

// columnOf returns the description of a measure's cells.
func (in *input) columnOf(stat Stat) table.Column {
	c := in.Column
	switch {
	case stat == Count || stat == Distinct:
		return table.Column{Kind: table.Int}
	case stat == Set:
		c.List = true
	case stat == Mean && c.Unit != table.Nanoseconds:
		c.Kind = table.Float
	case stat == Growth && c.Kind == table.Uint:
		c.Kind = table.Int
	}
	return c
}

// cell returns one measure.
func (s *summary) cell(in *input, m *Measure) table.Cell {
	switch {
	case m.Stat == Count:
		return table.IntCell(s.count)
	case m.Stat == Distinct:
		return table.IntCell(len(s.distinct))
	case m.Stat == First && s.ends != nil:
		return s.ends[0].Cell
	case m.Stat == Last && s.ends != nil:
		return s.ends[1].Cell
	case s.count == 0, m.Stat >= Median && s.sample == nil:
		return table.Cell{}
	}
	switch m.Stat {
	case Sum:
		return s.total(in.Kind)
	case Mean:
		if mean := s.floatSum / float64(s.count); in.Unit != table.Nanoseconds {
			return table.FloatCell(mean)
		}
		return table.IntCell(s.sum / s.count)
	case Min:
		return table.Cell{Valid: true, Bits: s.min}
	case Max:
		return table.Cell{Valid: true, Bits: s.max}
	case Growth:
		if first, last := s.ends[0], s.ends[1]; in.Kind == table.Float {
			return table.FloatCell(last.Float() - first.Float())
		}
		return table.IntCell(int64(s.ends[1].Bits - s.ends[0].Bits))
	case Set:
		var texts []string
		for c := range maps.Keys(s.distinct) {
			texts = append(texts, c.Text)
		}
		slices.Sort(texts)
		return table.ListCell(texts)
	case Median:
		return table.IntCell(s.sample.Spread().Median)
	case P90:
		return table.IntCell(s.sample.Spread().P90)
	case P99:
		return table.IntCell(s.sample.Spread().P99)
	}
	return table.IntCell(s.sample.Interpolated(m.Quantile))
}

func (s *summary) total(kind table.Kind) table.Cell {
	switch {
	case kind == table.Float:
		return table.FloatCell(s.floatSum)
	case kind == table.Uint && s.floatSum >= math.MaxInt64:
		return table.Cell{Valid: true, Bits: math.MaxInt64} // as with signed numbers, a sum stops there
	}
	return table.IntCell(s.sum)
}
