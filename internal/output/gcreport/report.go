// Package gcreport writes the HTML views of jfrdump. Each is one file that works
// offline: it holds its data, style and script, and its policy forbids every request.
//
// All diagnosis and wording comes from package explain. The script only draws.
package gcreport

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/intern"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/pauses"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/timeline"
)

// limits bound a report's size, and the memory that it takes to make.
type limits struct {
	charted int // pauses in the chart

	// Budgets, in the unit of [kept.weight], for the pauses that keep
	// their detail: one for the longest, and one for an even sample.
	longest, sampled int
}

var defaultLimits = limits{charted: 50_000, longest: 240_000, sampled: 60_000}

// longestListed is the length of the list beside the chart.
const longestListed = 5

// A Report collects the page for one recording from a stream of pauses, in bounded memory.
type Report struct {
	tally  explain.Tally
	tree   explain.TreeTally
	chart  peaks
	keeper keeper
	count  int
}

// New returns an empty report on a window of a recording.
func New(w *filter.Window) *Report {
	r := newReport(defaultLimits)
	r.tally.Window = *w
	return r
}

// Visitor returns what fills the report.
func (r *Report) Visitor() pauses.Visitor {
	v := r.tally.Visitor()
	v.Pause = func(c *timeline.Collection, p *timeline.Pause) error {
		r.Add(c, p)
		return nil
	}
	return v
}

func newReport(l limits) *Report {
	return &Report{
		chart:  peaks{most: l.charted},
		keeper: keeper{longest: longest{budget: l.longest}, sample: sample{budget: l.sampled}},
	}
}

// Add counts a pause of c. The report may keep both.
func (r *Report) Add(c *timeline.Collection, p *timeline.Pause) {
	c = withoutCaller(c)
	r.tally.Add(c, p)
	r.tree.Add(p)
	k := kept{summarize(r.count, c, p), c, p}
	r.chart.add(k.summary)
	r.keeper.add(k)
	r.count++
}

// A Source is where the pauses came from.
type Source struct {
	Name    string
	JVMs    []*timeline.JVM
	Damaged bool // some of the recording could not be read
}

// reportView is what the template shows.
type reportView struct {
	*explain.Overview
	Source  Source
	Window  timeline.Period // a zero bound is open
	Longest []*summary
	Tree    *explain.Tree
	Kept    string // which pauses have their detail
	Thinned string // which pauses the chart leaves out
}

// reportData is what the script reads. Times are nanoseconds from the start of the recording.
type reportData struct {
	Start    int64              `json:"start"` // Unix milliseconds
	Periods  [][2]time.Duration `json:"periods"`
	Classes  []class            `json:"classes"`
	Pauses   []chartedPause     `json:"pauses"`
	PackSize int                `json:"packSize"` // details in each of the page's packs
}

type chartedPause struct {
	*summary
	At     time.Duration `json:"at"`
	Class  int           `json:"class"`
	Detail int           `json:"detail"`          // -1 if it was not kept
	Usage  [][2]int64    `json:"usage,omitempty"` // time and bytes, before and after its collection
}

// Write writes the page.
func (r *Report) Write(w io.Writer, source Source) error {
	window := pauses.Period(&r.tally.Window, source.JVMs)
	view := reportView{Overview: r.tally.Overview(source.JVMs), Source: source, Window: window, Tree: r.tree.Tree(source.JVMs, window)}
	detailed := r.keeper.list()
	charted := r.charted(detailed)
	view.Longest = slices.SortedStableFunc(slices.Values(charted), longerFirst)[:min(len(charted), longestListed)]
	view.Kept = r.keeper.describe(len(detailed), r.count)
	if r.chart.run > 1 {
		view.Thinned = fmt.Sprintf("The chart shows the longest of every %d pauses in a row, and those with full detail. The figures count them all.", r.chart.run)
	}

	const packSize = 32
	data := reportData{
		Start: view.Start.UnixMilli(), Periods: [][2]time.Duration{},
		Classes: []class{}, Pauses: []chartedPause{}, PackSize: packSize,
	}
	for _, p := range view.Periods {
		data.Periods = append(data.Periods, [2]time.Duration{p.Start.Sub(view.Start), p.End.Sub(view.Start)})
	}
	data.addPauses(charted, detailed, view.Start)
	var packs [][]byte
	for group := range slices.Chunk(detailed, packSize) {
		details := make([]*detail, len(group))
		for i, k := range group {
			details[i] = newDetail(k.collection, k.pause)
		}
		packed, err := pack(details)
		if err != nil {
			return err
		}
		packs = append(packs, packed)
	}
	return writePage(w, "report", content{source.Name + ": GC pauses", view, packs}, data)
}

// charted returns the pauses of the chart in time order, and gives them their keys.
func (r *Report) charted(detailed []kept) []*summary {
	charted := slices.Clone(r.chart.pauses)
	for _, k := range detailed {
		charted = append(charted, k.summary)
	}
	slices.SortFunc(charted, func(a, b *summary) int { return cmp.Or(a.start.Compare(b.start), cmp.Compare(a.serial, b.serial)) })
	charted = slices.Compact(charted)

	seen := make(map[uint32]int)
	for _, s := range charted {
		s.Key = strconv.FormatUint(uint64(s.GCID), 10)
		seen[s.GCID]++
		if seen[s.GCID] > 1 {
			s.Key += "." + strconv.Itoa(seen[s.GCID])
		}
	}
	return charted
}

func (d *reportData) addPauses(charted []*summary, detailed []kept, origin time.Time) {
	details := make(map[*summary]int, len(detailed))
	for i, k := range detailed {
		details[k.summary] = i + 1
	}
	var classes intern.Table[class]
	for _, s := range charted {
		number, _ := classes.Add(s.class)
		p := chartedPause{summary: s, At: s.start.Sub(origin), Class: int(number), Detail: details[s] - 1}
		if s.Heap != "" {
			for _, u := range s.usage {
				p.Usage = append(p.Usage, [2]int64{int64(u.at.Sub(origin)), u.bytes})
			}
		}
		d.Pauses = append(d.Pauses, p)
	}
	d.Classes = append(d.Classes, classes.Values...)
}
