// Package findingtext lays out what is wrong with a JVM, for a terminal or as Markdown.
package findingtext

import (
	"fmt"
	"slices"

	"github.com/jfrkit/jfrkit/internal/analysis/finding"
	"github.com/jfrkit/jfrkit/internal/base/display"
)

// A section is the part of a report about one JVM.
type section struct {
	*finding.JVM
	title    string // empty unless there are several
	findings []*finding.Finding
	gates    []finding.Outcome
}

func sections(r *finding.Report) []section {
	all := make([]section, len(r.JVMs))
	for i, jvm := range r.JVMs {
		if all[i].JVM = jvm; len(all) > 1 {
			all[i].title = fmt.Sprintf("JVM %d of %d", i+1, len(all))
		}
	}
	for _, f := range r.Findings {
		all[f.JVM].findings = append(all[f.JVM].findings, f)
	}
	for _, g := range r.Gates {
		all[g.JVM].gates = append(all[g.JVM].gates, g)
	}
	return all
}

// shownSites returns the sites that are worth a line: the first and, for a warning, up to two more that have a twentieth.
func shownSites(f *finding.Finding) []finding.Site {
	const leastShare = 0.05
	n := 1
	if f.Severity == finding.Warning {
		n = 3
	}
	sites := f.Sites[:min(n, len(f.Sites))]
	if i := slices.IndexFunc(sites, func(s finding.Site) bool { return s.Share < leastShare }); i >= 0 {
		return sites[:max(i, 1)]
	}
	return sites
}

// weight gives a site's share and amount: "98% (1.1 GiB)".
func weight(f *finding.Finding, s finding.Site) string {
	return display.Percent(s.Share) + " (" + finding.Amount(float64(s.Amount), f.Unit) + ")"
}

// place gives a site's method and line.
func place(s finding.Site) string {
	if s.Line == 0 {
		return s.Method
	}
	return fmt.Sprintf("%s:%d", s.Method, s.Line)
}
