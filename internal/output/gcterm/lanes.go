package gcterm

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/timeline"
)

// A lane is a row of the chart, with the outermost spans of one worker or thread.
type lane struct {
	label string
	spans []*timeline.Span
}

const (
	otherGlyph = '+'  // a phase for which no letter is left
	briefGlyph = '\'' // events that fill less than a third of the cell
)

// stepGlyphs gives each step the same letter in every pause. Waiting gets a dot, so that work stands out.
var stepGlyphs = [...]byte{
	names.ScanRoots: 'R', names.ScanHotCards: 'H', names.UpdateCards: 'U', names.ScanHeap: 'S',
	names.ScanCode: 'N', names.Copy: 'C', names.Terminate: '.',
}

// swimlanes draws the pause from left to right. Each cell shows the phase that fills most of it.
func (p *Page) swimlanes(pause *timeline.Pause, byThread bool) {
	lanes := workerLanes(pause, byThread)
	left := len(lanes) - mostRows
	lanes = lanes[:min(len(lanes), mostRows)]
	if steps := outermost(pause.Levels); len(steps) > 0 {
		lanes = append(lanes, lane{"steps", steps})
	}
	if len(lanes) == 0 || pause.Duration <= 0 {
		return
	}
	labelWidth := 0
	for i := range lanes {
		// Cut the start of a long name, since threads differ in the number at the end.
		lanes[i].label = runewidth.TruncatePrefix(display.Printable(lanes[i].label), p.Width()/3, "...")
		labelWidth = max(labelWidth, runewidth.StringWidth(lanes[i].label))
	}
	cells := p.Width() - labelWidth - len(" ||")
	c := chart{cells: cells, cellTime: float64(pause.Duration) / float64(cells)}
	c.chooseGlyphs(lanes)

	p.Gap()
	end := display.Duration(pause.Duration)
	p.Line(strings.Repeat(" ", labelWidth+1) + "0" + runewidth.FillLeft(end, cells+1))
	for _, l := range lanes {
		p.Line(runewidth.FillRight(l.label, labelWidth) + " |" + c.draw(l) + "|")
	}
	p.omitted(left, "lane")
	p.Flow(strings.Repeat(" ", labelWidth+1), "  ", c.legend())
}

func outermost(spans []timeline.Span) (outer []*timeline.Span) {
	for i := range spans {
		if spans[i].Depth == 0 {
			outer = append(outer, &spans[i])
		}
	}
	return outer
}

func workerLanes(pause *timeline.Pause, byThread bool) []lane {
	byLabel := make(map[string][]*timeline.Span)
	for _, s := range outermost(pause.Spans) {
		label := cmp.Or(s.Thread, "(no thread)")
		if !byThread {
			label = "worker " + strconv.Itoa(s.Worker)
		}
		byLabel[label] = append(byLabel[label], s)
	}
	var lanes []lane
	for label, spans := range byLabel {
		lanes = append(lanes, lane{label, spans})
	}
	// Sorting by length first puts "#9" before "#10".
	slices.SortFunc(lanes, func(a, b lane) int { return cmp.Or(len(a.label)-len(b.label), cmp.Compare(a.label, b.label)) })
	return lanes
}

type chart struct {
	cells    int
	cellTime float64
	glyphs   map[string]byte // by phase title
	titles   []string        // of the phases with a glyph, in the legend's order
	drawn    [256]bool
}

func titleOf(s *timeline.Span) string { return explain.Title(s.Name, s.Round) }

// chooseGlyphs gives capitals to the steps of the main round, and small letters to the longest other phases.
func (c *chart) chooseGlyphs(lanes []lane) {
	c.glyphs = make(map[string]byte)
	longest := make(map[string]*timeline.Span)
	for _, l := range lanes {
		for _, s := range l.spans {
			title := titleOf(s)
			if known := longest[title]; known == nil && len(longest) < mostRows || known != nil && s.Duration > known.Duration {
				longest[title] = s
			}
		}
	}
	letters := "abcdefghijkmnopqrstuvwxyz"
	for _, title := range slices.SortedFunc(maps.Keys(longest), func(a, b string) int {
		return cmp.Or(cmp.Compare(longest[b].Duration, longest[a].Duration), cmp.Compare(a, b))
	}) {
		s := longest[title]
		switch step := names.StepOf(s.Name); {
		case step == names.Terminate, step != names.NoStep && s.Round == timeline.Main:
			c.glyphs[title] = stepGlyphs[step]
		case letters != "":
			c.glyphs[title] = letters[0]
			letters = letters[1:]
		default:
			continue
		}
		c.titles = append(c.titles, title)
	}
	slices.SortStableFunc(c.titles, func(a, b string) int { return cmp.Compare(longest[a].Offset, longest[b].Offset) })
}

func (c *chart) draw(l lane) string {
	filled := make([]map[byte]float64, c.cells) // the share of each cell, by glyph
	for _, s := range l.spans {
		glyph := cmp.Or(c.glyphs[titleOf(s)], otherGlyph)
		from := min(max(float64(s.Offset)/c.cellTime, 0), float64(c.cells))
		to := (float64(s.Offset) + float64(s.Duration)) / c.cellTime
		for cell := int(from); cell < c.cells && float64(cell) < to; cell++ {
			if filled[cell] == nil {
				filled[cell] = make(map[byte]float64)
			}
			filled[cell][glyph] += min(to, float64(cell+1)) - max(from, float64(cell))
		}
	}
	row := make([]byte, c.cells)
	for cell, shares := range filled {
		best, total := byte(' '), 0.0
		for _, glyph := range slices.Sorted(maps.Keys(shares)) {
			total += shares[glyph]
			if shares[glyph] >= shares[best] {
				best = glyph
			}
		}
		if len(shares) > 0 && total < 1.0/3 {
			best = briefGlyph
		}
		row[cell] = best
		c.drawn[best] = true
	}
	return string(row)
}

// legend explains the glyphs that were drawn.
func (c *chart) legend() []string {
	var entries []string
	add := func(glyph byte, meaning string) {
		if c.drawn[glyph] {
			entries = append(entries, string(rune(glyph))+" "+display.Printable(meaning))
			c.drawn[glyph] = false
		}
	}
	for _, title := range c.titles {
		if glyph := c.glyphs[title]; glyph == stepGlyphs[names.Terminate] {
			add(glyph, "Termination (waiting)")
		} else {
			add(glyph, title)
		}
	}
	add(otherGlyph, "other phases")
	add(briefGlyph, "brief events")
	return append(entries, "blank: no event")
}
