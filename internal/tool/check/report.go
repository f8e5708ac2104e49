package check

import (
	"fmt"
	"io"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A Report is the outcome of a check. The recording is clean if it has no findings.
type Report struct {
	Verdicts []Verdict `json:"verdicts"`
	Findings []Finding `json:"findings"`
}

// A Verdict is the worst effect of the findings on one consumer.
type Verdict struct {
	Consumer string `json:"consumer"`
	Effect   Effect `json:"effect"`
}

func newReport(consumers Consumers, findings []Finding) *Report {
	r := &Report{Findings: findings}
	for c := range consumers.each() {
		r.Verdicts = append(r.Verdicts, Verdict{c.String(), r.effectOn(c)})
	}
	return r
}

// effectOn returns the worst effect on c: refusing is worse than misreading.
func (r *Report) effectOn(c Consumers) Effect {
	worst := Reads
	for _, f := range r.Findings {
		if f.Consumers&c != 0 && worst != Refuses {
			worst = f.Effect
		}
	}
	return worst
}

// Troubled returns the consumers that some finding is about.
func (r *Report) Troubled() (set Consumers) {
	for _, f := range r.Findings {
		set |= f.Consumers
	}
	return set
}

// WriteText writes the verdicts, then the findings.
func (r *Report) WriteText(w io.Writer) error {
	verdicts := &table.Table{Columns: []table.Column{{Kind: table.Text}, {Kind: table.Text}}}
	for _, v := range r.Verdicts {
		verdicts.Add(table.TextCell(v.Consumer), table.TextCell(v.Effect+" it"))
	}
	if err := tabular.WriteText(w, verdicts, tabular.AnyWidth); err != nil {
		return err
	}
	var b strings.Builder
	for _, f := range r.Findings {
		outcome := "refused"
		if f.Effect == Misreads {
			outcome = "misread"
		}
		fmt.Fprintf(&b, "\n%s: %s by %s\n  offset %d: %s", f.Rule, outcome, strings.Join(f.Consumers.names(), ", "),
			f.Offset, display.Printable(f.Message))
		if f.Places > 1 {
			fmt.Fprintf(&b, "\n  and in %s", display.Count(f.Places-1, "more place"))
		}
		b.WriteString("\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}
