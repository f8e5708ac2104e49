package htmlreport

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/course"
	"github.com/jfrkit/jfrkit/internal/analysis/finding"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/flame"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/timeline"
)

// A judgedJVM is one JVM with its findings.
type judgedJVM struct {
	*finding.JVM
	Name     string // empty if it is the only one
	Findings []linkedFinding
}

type linkedFinding struct {
	*finding.Finding
	Code  []linkedSite
	Links []link // at least one
}

type linkedSite struct {
	finding.Site
	Weight string
	Target string // empty if no flame graph has it
}

// A link leads to a part of the page.
type link struct{ Text, Target string }

// verdict sums up all JVMs.
func verdict(all []judgedJVM) (sentence string, warnings int) {
	for _, j := range all {
		warnings += j.Warnings
	}
	switch {
	case len(all) == 0:
		return new(finding.JVM).Verdict(0), 0
	case len(all) == 1:
		return all[0].Verdict(len(all[0].Findings)), warnings
	case warnings == 0:
		return fmt.Sprintf("No warning about any of %d JVMs.", len(all)), 0
	}
	return fmt.Sprintf("%s about %d JVMs.", display.Count(warnings, "warning"), len(all)), warnings
}

// A linker finds the evidence of findings on a page, and adds the tracks that only they need.
type linker struct {
	*draft
	course       *course.Log
	graphs       []*flame.Graph
	shown        map[shownGauge]bool
	firstProfile string // the one that the first link to any leads to
}

type shownGauge struct {
	id  string
	jvm int
}

func (l *linker) judged(r *finding.Report) []judgedJVM {
	all := make([]judgedJVM, len(r.JVMs))
	for i, about := range r.JVMs {
		all[i] = judgedJVM{JVM: about, Name: l.runName(l.runOf(about.Facts.JVM))}
	}
	for _, f := range r.Findings {
		during := f.During()
		if during.Start.IsZero() && len(all) > 1 {
			during = all[f.JVM].Facts.Period
		}
		all[f.JVM].Findings = append(all[f.JVM].Findings, l.link(f, all[f.JVM].Facts.JVM, during))
	}
	return all
}

func (l *linker) link(f *finding.Finding, jvm *timeline.JVM, during timeline.Period) linkedFinding {
	linked, e := linkedFinding{Finding: f}, &f.Evidence
	target := func(key, value string) string {
		fragment := "#" + key + "=" + url.QueryEscape(value)
		if s := l.stretch(during); !during.Start.IsZero() {
			fragment += fmt.Sprintf("&t=%d_%d", s.From, s.To)
		}
		return fragment
	}
	add := func(text, target string) { linked.Links = append(linked.Links, link{text, target}) }
	inGraph := func(kind *profile.Kind) string {
		if kind == f.Profile && f.Class != "" {
			return target("profile", kind.Name) + "&class=" + url.QueryEscape(legible(f.Class))
		}
		return target("profile", kind.Name)
	}
	for _, kind := range slices.Compact([]*profile.Kind{f.Profile, e.Profile}) {
		switch g := l.graph(kind); {
		case g == nil:
			continue
		case !hasStacks(g):
			add(profileTitle(kind)+": by class", inGraph(kind))
			continue
		case kind == f.Profile && f.IsPart && f.Class == "":
			add(profileTitle(kind)+": flame graph, not only of these", inGraph(kind))
		default:
			add(profileTitle(kind)+": flame graph", inGraph(kind))
		}
		l.firstProfile = cmp.Or(l.firstProfile, kind.Name)
	}
	for _, t := range l.tracks(f) {
		add(t.Title+" over time", target("track", t.ID))
	}
	linked.Links = append(linked.Links, l.moments(e, jvm)...)
	if linked.Links == nil {
		add("The JVM, and what was checked", "#at=about")
	}
	for _, s := range f.MainSites() {
		site := linkedSite{Site: s, Weight: f.Weight(s)}
		if l.graph(f.Profile) != nil {
			site.Target = inGraph(f.Profile) + "&find=" + url.QueryEscape(strings.TrimSuffix(legible(s.Method), "…"))
		}
		linked.Code = append(linked.Code, site)
	}
	return linked
}

// moments returns the links to the worst pauses, stops and stalls of a finding.
func (l *linker) moments(e *finding.Evidence, jvm *timeline.JVM) (links []link) {
	add := func(text, target string) { links = append(links, link{text, target}) }
	if p := l.pauseAt(jvm, e.Pause); p != nil {
		add(fmt.Sprintf("Its longest pause: GC(%d), %s", p.GCID, display.Duration(p.Duration)), "#gc="+p.Key)
	} else if !e.Pause.IsZero() {
		at := l.offset(e.Pause)
		add("The time of its longest pause", fmt.Sprintf("#t=%d_%d", at-time.Second, at+time.Second))
	}
	if p := l.pauseAt(jvm, e.Diagnosed); p != nil && !e.Diagnosed.Equal(e.Pause) {
		add(fmt.Sprintf("The longest %s pause: GC(%d)", p.Reason, p.GCID), "#gc="+p.Key)
	}
	for _, h := range []*holdup{l.holdupAt("stop", e.Stop), l.holdupAt("stall", e.Stall)} {
		if h != nil {
			add("Its longest "+h.Kind+": "+display.Duration(h.Duration), "#stop="+strconv.Itoa(h.Key))
		}
	}
	return links
}

func (l *linker) graph(kind *profile.Kind) *flame.Graph {
	if i := slices.IndexFunc(l.graphs, func(g *flame.Graph) bool { return g.Kind == kind }); i >= 0 {
		return l.graphs[i]
	}
	return nil
}

// tracks returns those that show a finding.
func (l *linker) tracks(f *finding.Finding) (tracks []track) {
	if g := f.Evidence.Gauge; g != nil {
		if key := (shownGauge{g.ID, f.JVM}); !l.shown[key] {
			l.shown[key] = true
			l.addTrack(g)
		}
		tracks = append(tracks, *l.track(g.ID))
	}
	id := f.Evidence.Track
	if l.track(id) == nil {
		if events := l.course.EventTrack(id); events != nil {
			l.addTrack(events)
		}
	}
	if t := l.track(id); t != nil {
		tracks = append(tracks, *t)
	}
	return tracks
}

func (l *linker) pauseAt(jvm *timeline.JVM, start time.Time) *summary {
	if i := slices.IndexFunc(l.data.Pauses, func(p chartedPause) bool { return p.jvm == jvm && p.start.Equal(start) }); i >= 0 {
		return l.data.Pauses[i].summary
	}
	return nil
}

func (l *linker) holdupAt(kind string, start time.Time) *holdup {
	if i := slices.IndexFunc(l.data.Holdups, func(h *holdup) bool { return h.Kind == kind && h.At == l.offset(start) }); i >= 0 && !start.IsZero() {
		return l.data.Holdups[i]
	}
	return nil
}
