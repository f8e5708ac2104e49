package htmlreport

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/base/intern"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/pauses"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/pass"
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

// A Report collects the page for one recording, in bounded memory.
type Report struct {
	Damage explain.DamageLog // to which the caller reports what the reader finds

	name   string
	full   bool // the page may name code, and has the application's events
	course *course.Log
	tally  explain.Tally
	tree   explain.TreeTally
	chart  peaks
	keeper keeper
	count  int
}

// New returns an empty report on a window of the named recording. Its page has nothing from a stack trace.
func New(name string, w *filter.Window) *Report { return newReport(name, w, false, defaultLimits) }

func newReport(name string, w *filter.Window, full bool, l limits) *Report {
	return &Report{
		name: name, full: full, course: course.New(w, full), tally: explain.Tally{Window: *w},
		chart:  peaks{most: l.charted},
		keeper: keeper{longest: longest{budget: l.longest}, sample: sample{budget: l.sampled}},
	}
}

// Visitor returns what fills the report.
func (r *Report) Visitor() pauses.Visitor {
	v := r.tally.Visitor()
	v.Pause = func(c *timeline.Collection, p *timeline.Pause) error {
		r.add(c, p)
		return nil
	}
	v.Chunk = func(c *pass.Chunk, _ *timeline.JVM) error {
		r.Damage.AddChunk(c)
		return nil
	}
	return v.And(r.course.Visitor())
}

// add counts a pause of c. The report may keep both.
func (r *Report) add(c *timeline.Collection, p *timeline.Pause) {
	if !r.full {
		c = withoutCaller(c)
	}
	r.tally.Add(c, p)
	r.tree.Add(p)
	k := kept{summarize(r.count, c, p), c, p}
	r.chart.add(k.summary)
	r.keeper.add(k)
	r.count++
}

// reportView is what the templates show.
type reportView struct {
	*explain.Overview
	Name    string
	Full    bool
	Window  timeline.Period // a zero bound is open
	Runs    []run
	Damage  *explain.DamageLog
	Longest []*summary
	Holdups []holdupList
	Tree    *explain.Tree
	HasAxis bool
	Kept    string   // which pauses have their detail
	Omitted []string // what the chart leaves out
}

// reportData is what the script reads. Times are nanoseconds from the start of the recording.
type reportData struct {
	axis
	Classes  []class        `json:"classes"`
	Pauses   []chartedPause `json:"pauses"`
	Holdups  []*holdup      `json:"holdups"`
	Tracks   []track        `json:"tracks"`
	PackSize int            `json:"packSize"` // details in each of the page's packs
}

type chartedPause struct {
	*summary
	At     time.Duration `json:"at"`
	Class  int           `json:"class"`
	Detail int           `json:"detail"` // -1 if it was not kept
	Run    int           `json:"run"`    // an index into the axis's, or -1
}

// A draft is a page that more can be added to.
type draft struct {
	view    reportView
	data    reportData
	details [][]byte
}

// Write writes the page, given the recording's JVMs.
func (r *Report) Write(w io.Writer, jvms []*timeline.JVM) error {
	d, err := r.draft(jvms)
	if err != nil {
		return err
	}
	return reportLayout.write(w, content{Title: r.name + ": GC pauses", View: d.view, Details: d.details}, d.data)
}

func (r *Report) draft(jvms []*timeline.JVM) (*draft, error) {
	const packSize = 32
	jvms = slices.SortedStableFunc(slices.Values(jvms), explain.EarlierFirst)
	window := pauses.Period(&r.tally.Window, jvms)
	d := &draft{
		view: reportView{Overview: r.tally.Overview(jvms), Name: r.name, Full: r.full, Window: window, Damage: &r.Damage, Tree: r.tree.Tree(jvms, window)},
		data: reportData{Classes: []class{}, Pauses: []chartedPause{}, Holdups: []*holdup{}, Tracks: []track{}, PackSize: packSize},
	}
	d.addAxis(r.course.Periods())
	detailed := r.keeper.list()
	charted := r.charted(detailed)
	d.addPauses(charted, detailed)
	d.view.Longest = slices.SortedStableFunc(slices.Values(charted), longerFirst)[:min(len(charted), longestListed)]
	d.view.Kept = r.keeper.describe(len(detailed), r.count)
	if r.chart.run > 1 {
		d.omits(fmt.Sprintf("The chart shows the longest of every %d pauses in a row, and those with full detail. The figures count them all.", r.chart.run))
	}
	d.addHoldups(r.course.Holdups())
	d.addTracks(r.course.Tracks())
	d.view.HasAxis = len(d.data.Pauses)+len(d.data.Holdups)+len(d.data.Tracks) > 0

	for group := range slices.Chunk(detailed, packSize) {
		details := make([]*detail, len(group))
		for i, k := range group {
			details[i] = newDetail(k.collection, k.pause)
		}
		packed, err := pack(details)
		if err != nil {
			return nil, err
		}
		d.details = append(d.details, packed)
	}
	return d, nil
}

func (d *draft) omits(sentence string) { d.view.Omitted = append(d.view.Omitted, sentence) }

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

func (d *draft) addPauses(charted []*summary, detailed []kept) {
	details := make(map[*summary]int, len(detailed))
	for i, k := range detailed {
		details[k.summary] = i + 1
	}
	var classes intern.Table[class]
	for _, s := range charted {
		number, _ := classes.Add(s.class)
		p := chartedPause{summary: s, At: d.offset(s.start), Class: int(number), Detail: details[s] - 1, Run: d.runOf(s.jvm)}
		s.RunName = d.runName(p.Run)
		d.data.Pauses = append(d.data.Pauses, p)
	}
	d.data.Classes = append(d.data.Classes, classes.Values...)
}
