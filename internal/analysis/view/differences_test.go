package view

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// This file undoes each difference from the JDK that docs/views.md lists, so that the
// rest of those views is still compared. view_test.go has the tests of what we do instead.

// asInJDK returns v with the JDK's way of counting.
func asInJDK(v View) *View {
	v.columns = slices.Clone(v.columns)
	v.as, v.or = nil, nil
	for i := range v.columns {
		switch c := &v.columns[i]; {
		case c.Term == group.Amount:
			c.Term = "weight"
		case c.heading == "Monitor Address":
			c.isKey = false
		}
	}
	return &v
}

// orderedOtherwise are the views whose rows the JDK leaves in no order, or sorts by something that it does not show.
var orderedOtherwise = []string{"active-recordings", "active-settings", "network-utilization", "system-processes", "events-by-name", "gc-allocation-trigger"}

var generatedCode = regexp.MustCompile(`^(jdk|sun|com\.sun)\.|\$\$Lambda`)

// reconcile takes out of both tables what is meant to differ. It reports whether they can be compared.
func reconcile(want *printed, got *table.Sheet) bool {
	dropOurs := func(drop func(name string) bool) {
		got.Rows = slices.DeleteFunc(got.Rows, func(row table.Row) bool { return drop(row.Cells[0].Text) })
	}
	switch got.Name {
	case "safepoints":
		for _, row := range want.rows {
			if row[1] == "Indefinite" {
				row[1] = anything
			}
			if row[2] == "N/A" {
				row[2] = anything
			}
		}
	case "thread-start": // the JDK gives a thread that ended twice the time between its ends
		if slices.ContainsFunc(want.rows, func(row []string) bool { return row[0] == "N/A" && row[3] != "Indefinite" }) {
			want.rows = slices.DeleteFunc(want.rows, func(row []string) bool { return row[0] == "N/A" })
			got.Rows = slices.DeleteFunc(got.Rows, func(row table.Row) bool { return !row.Cells[0].Valid })
		}
	case "active-settings":
		dropOurs(func(name string) bool {
			return !slices.ContainsFunc(want.rows, func(row []string) bool { return row[0] == name })
		})
	case "events-by-count", "events-by-name":
		want.rows = slices.DeleteFunc(want.rows, func(row []string) bool { return row[0] == "N/A" })
		dropOurs(func(name string) bool { return strings.Contains(name, ".") && !strings.Contains(name, " ") })
	case "gc-allocation-trigger", "memory-leaks-by-site", "pinned-threads", "class-modifications":
		return !slices.ContainsFunc(slices.Concat(want.rows...), generatedCode.MatchString)
	}
	return true
}
