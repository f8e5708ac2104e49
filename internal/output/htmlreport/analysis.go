package htmlreport

import (
	"cmp"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/analysis/finding"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/pauses"
	"github.com/jfrkit/jfrkit/internal/query/flame"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/timeline"
)

// An Analysis collects the full page: a [Report] with findings, the application's events and flame graphs.
type Analysis struct {
	*Report
	scope    finding.Scope
	builders []*flame.Builder
}

// NewAnalysis returns an empty page on the named recording. Its commands give the scope's file without the directory.
func NewAnalysis(name string, o finding.Scope) *Analysis {
	o.File = filepath.Base(o.File)
	a := &Analysis{Report: newReport(name, &o.Window, true, defaultLimits), scope: o}
	for _, kind := range profile.Kinds() {
		a.builders = append(a.builders, flame.NewBuilder(flame.Options{
			Options: profile.Options{Kind: kind, Window: o.Window, StackDepth: math.MaxInt}, Limits: timedLimits, App: o.App,
		}))
	}
	return a
}

// Visitor returns what fills the page.
func (a *Analysis) Visitor() pauses.Visitor {
	return a.Report.Visitor().And(pauses.Visitor{Chunk: func(c *pass.Chunk, _ *timeline.JVM) error {
		for _, b := range a.builders {
			if err := b.Add(c); err != nil {
				return err
			}
		}
		return nil
	}})
}

// analysisView is what the templates show.
type analysisView struct {
	reportView
	Verdict  string
	Judged   []judgedJVM
	Code     codeView
	Warnings int
}

// Report returns the part that the templates of a report take.
func (v analysisView) Report() reportView { return v.reportView }

// HasFindings reports whether any JVM has one.
func (v analysisView) HasFindings() bool {
	return slices.ContainsFunc(v.Judged, func(j judgedJVM) bool { return len(j.Findings) > 0 })
}

// analysisData is what the script reads.
type analysisData struct {
	reportData
	Code codeData `json:"code"`
}

// Write writes the page, given the facts that were gathered in the same pass.
func (a *Analysis) Write(w io.Writer, all []*facts.Facts) error {
	jvms, discreet := make([]*timeline.JVM, len(all)), make([]*facts.Facts, len(all))
	for i, f := range all {
		jvms[i], discreet[i] = f.JVM, f.Discreet()
	}
	d, err := a.draft(jvms)
	if err != nil {
		return err
	}
	a.addOwnEvents(d)
	var graphs []*flame.Graph
	for _, b := range a.builders {
		if g := b.Graph(); len(g.Cells) > 0 {
			graphs = append(graphs, g)
		}
	}
	packs, err := packGraphs(graphs, true)
	if err != nil {
		return err
	}

	scope := &a.scope
	report := finding.Judge(discreet, scope, nil)
	links := &linker{draft: d, course: a.course, graphs: graphs, shown: make(map[shownGauge]bool)}
	view := analysisView{Judged: links.judged(report), Code: newCodeView(graphs, true, scope.App)}
	view.Verdict, view.Warnings = verdict(view.Judged)
	d.view.HasAxis = d.view.HasAxis || len(d.data.Tracks)+len(graphs) > 0
	view.reportView = d.view
	code := codeData{
		Profiles: view.Code.Profiles, First: cmp.Or(links.firstProfile, firstTelling(graphs)),
		From: scope.Window.From.String(), To: scope.Window.To.String(), Tail: prose(scope.Tail("top")),
	}
	return analysisLayout.write(w, content{a.name + ": " + view.Verdict, view, d.details, packs}, analysisData{d.data, code})
}

// addOwnEvents adds a track for each of the application's types that take the most time.
func (a *Analysis) addOwnEvents(d *draft) {
	const mostTracks, mostNamed = 4, 8
	types := a.course.OwnTypes()
	for _, name := range types[:min(len(types), mostTracks)] {
		d.addTrack(a.course.EventTrack(name))
	}
	if rest := types[min(len(types), mostTracks):]; len(rest) > mostNamed {
		d.omits("It leaves out the events of " + display.Count(len(rest), "more type") + " of the application.")
	} else if len(rest) > 0 {
		d.omits("It leaves out the events of " + strings.Join(rest, ", ") + ".")
	}
}
