// Package findingtext lays out what is wrong with a JVM, for a terminal or as Markdown.
package findingtext

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/analysis/finding"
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
