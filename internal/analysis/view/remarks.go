package view

import (
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

// remarks says why a view has no rows, or what its rows leave out.
func (r *run) remarks(result *group.Result, rows int) []string {
	if rows == 0 {
		return r.whyEmpty(result)
	}
	var notes []string
	switch {
	case r.as == profile.Exceptions && result.Choice.Estimated():
		notes = []string{"Only some exceptions have an event. jfrdump top exceptions estimates the number of all."}
	case r.as != nil:
		notes = result.Choice.Notes()
	case r.or == profile.CPU && r.known.WallClock && result.Choice.Kind == nil:
		notes = []string{"These include async-profiler's wall-clock samples of threads that were not running. jfrdump top cpu leaves those out."}
	default:
		notes = append(r.known.Thresholds(r.types()...), r.known.Throttled(r.types()...)...)
	}
	if r.caveat != "" {
		notes = append(notes, r.caveat)
	}
	needsStacks := func(c column) bool {
		return slices.Contains([]string{"site", "stackTrace", group.TopFrame, group.FirstCall}, c.Term)
	}
	if slices.ContainsFunc(r.columns, needsStacks) {
		notes = append(notes, r.known.WithoutStacks(r.types()...)...)
	}
	return notes
}

func (r *run) whyEmpty(result *group.Result) []string {
	if r.from == "*" {
		return []string{"There are no events to count."}
	}
	narrowed, types := "is of the kind that this view shows", r.types()
	switch {
	case !r.options.Window.Empty() && !r.has(timeless):
		narrowed = "for this view lies between --from and --to"
	case r.where != "":
		narrowed = "has " + r.where
	}
	if i := slices.IndexFunc(r.columns, func(c column) bool { return c.isNeeded }); i >= 0 {
		types = strings.Fields(r.columns[i].Types) // other events only add to the rows
	}
	notes := []string{r.known.WhyEmpty(narrowed, types...)}
	if r.needs != "" && !r.known.HasEvents(r.types()...) {
		notes = append(notes, r.needs)
	}
	if others := result.Choice.Others; len(others) > 0 {
		notes = append(notes, "jfrdump top has these profiles of the recording: "+strings.Join(others, ", ")+".")
	}
	return notes
}

// otherLocks points to the waits that a view of monitors misses.
func (r *run) otherLocks() []string {
	if r.parks == nil || len(r.parks.Result().Rows) == 0 {
		return nil
	}
	return []string{"Threads also waited for locks that are not monitors, such as a ReentrantLock. jfrdump top lock counts both."}
}

func limitNote(rows int) string {
	return "Stopped after " + display.Count(rows, "row") + "; --limit 0 shows all."
}
