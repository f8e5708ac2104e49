package jfrtest

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// How much a report shows.
const (
	maxEventsShown = 10 // of each type
	maxFieldsShown = 10 // of each event
	maxValueBytes  = 300
)

// Diff compares the events of two recordings. It returns "" if they mean the
// same, and otherwise a report for people to read, whose form may change.
//
// Events are compared by type name and by the values of their fields, with
// constants resolved and times converted. The order of events and of fields,
// chunk boundaries, pool keys, type IDs, encodings, annotations and unused
// types make no difference.
//
// Each of ignoreFields is a field's name in any case, such as "startTime",
// which is then ignored at any depth; or a type's name and a field's, such as
// "java.lang.Thread.osThreadId".
func Diff(t testing.TB, want, got []byte, ignoreFields ...string) string {
	t.Helper()
	wantEvents, err := eventsByType(want, ignoreFields)
	if err != nil {
		t.Fatalf("jfrtest: reading want: %v", err)
	}
	gotEvents, err := eventsByType(got, ignoreFields)
	if err != nil {
		t.Fatalf("jfrtest: reading got: %v", err)
	}
	names := maps.Clone(wantEvents)
	maps.Copy(names, gotEvents)
	var report strings.Builder
	for _, name := range slices.Sorted(maps.Keys(names)) {
		reportType(&report, name, wantEvents[name], gotEvents[name])
	}
	return report.String()
}

// A pair is two events that stand for each other. One may be absent.
type pair struct{ want, got *event }

func (p pair) start() time.Time {
	if p.want != nil {
		return p.want.start
	}
	return p.got.start
}

// differences returns the events that have no equal, in time order. It pairs those that
// start together, and the others in order if as many are missing as are unexpected.
func differences(want, got []event) []pair {
	byStart := func(a, b event) int { return a.start.Compare(b.start) }
	slices.SortStableFunc(want, byStart)
	slices.SortStableFunc(got, byStart)

	_, want, got = match(want, got, func(e *event) [32]byte { return e.digest })
	pairs, want, got := match(want, got, func(e *event) time.Time { return e.start })
	if len(want) == len(got) {
		var rest []pair
		rest, want, got = match(want, got, func(*event) bool { return true })
		pairs = append(pairs, rest...)
	}
	for i := range want {
		pairs = append(pairs, pair{want: &want[i]})
	}
	for i := range got {
		pairs = append(pairs, pair{got: &got[i]})
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return a.start().Compare(b.start()) })
	return pairs
}

// match pairs events with equal keys, and returns those left over.
func match[K comparable](want, got []event, key func(*event) K) (pairs []pair, wantLeft, gotLeft []event) {
	waiting := make(map[K][]int)
	for i := range got {
		k := key(&got[i])
		waiting[k] = append(waiting[k], i)
	}
	taken := make([]bool, len(got))
	for i := range want {
		k := key(&want[i])
		if queue := waiting[k]; len(queue) > 0 {
			pairs = append(pairs, pair{&want[i], &got[queue[0]]})
			taken[queue[0]], waiting[k] = true, queue[1:]
		} else {
			wantLeft = append(wantLeft, want[i])
		}
	}
	for i := range got {
		if !taken[i] {
			gotLeft = append(gotLeft, got[i])
		}
	}
	return pairs, wantLeft, gotLeft
}

func reportType(report *strings.Builder, name string, want, got []event) {
	pairs := differences(want, got)
	if len(pairs) == 0 {
		return
	}
	fmt.Fprintf(report, "%s (want %d, got %d):\n", plain(name), len(want), len(got))
	for _, p := range pairs[:min(len(pairs), maxEventsShown)] {
		switch {
		case p.got == nil:
			fmt.Fprintf(report, "  missing %s\n", brief(p.want.content))
		case p.want == nil:
			fmt.Fprintf(report, "  unexpected %s\n", brief(p.got.content))
		default:
			fmt.Fprintf(report, "  event at %s:\n", p.start().Format(time.RFC3339Nano))
			fields := fieldReporter{report: report}
			cmp.Equal(p.want.content, p.got.content, cmp.Reporter(&fields))
			if more := fields.differences - maxFieldsShown; more > 0 {
				fmt.Fprintf(report, "    and %d more\n", more)
			}
		}
	}
	if more := len(pairs) - maxEventsShown; more > 0 {
		fmt.Fprintf(report, "  and %d more\n", more)
	}
}

// A fieldReporter writes a line for each difference that cmp finds.
type fieldReporter struct {
	report      *strings.Builder
	path        cmp.Path
	differences int
}

func (r *fieldReporter) PushStep(step cmp.PathStep) { r.path = append(r.path, step) }

func (r *fieldReporter) PopStep() { r.path = r.path[:len(r.path)-1] }

func (r *fieldReporter) Report(result cmp.Result) {
	if result.Equal() {
		return
	}
	if r.differences++; r.differences > maxFieldsShown {
		return
	}
	var path string
	for _, step := range r.path {
		switch step := step.(type) {
		case cmp.MapIndex:
			path += "." + plain(step.Key().String())
		case cmp.SliceIndex:
			index, gotIndex := step.SplitKeys()
			if index < 0 {
				index = gotIndex
			}
			path += fmt.Sprintf("[%d]", index)
		}
	}
	want, got := r.path.Last().Values()
	fmt.Fprintf(r.report, "    %s: want %s, got %s\n", strings.TrimPrefix(path, "."), side(want), side(got))
}

func side(v reflect.Value) string {
	if !v.IsValid() {
		return "nothing"
	}
	return brief(v.Interface())
}

// plain escapes the control characters in a recorded name.
func plain(name string) string {
	quoted := fmt.Sprintf("%q", name)
	return quoted[1 : len(quoted)-1]
}

// brief returns content on one line, with no more than one level of detail.
func brief(content any) string {
	text := summary(content, 2)
	if len(text) > maxValueBytes {
		return strings.ToValidUTF8(text[:maxValueBytes], "") + "..."
	}
	return text
}

func summary(content any, levels int) string {
	switch content := content.(type) {
	case []any:
		return fmt.Sprintf("[array of %d]", len(content))
	case map[string]any:
		if levels == 0 {
			return "{...}"
		}
		// Scalars come first, as a long line loses its end.
		var scalars, others []string
		for _, name := range slices.Sorted(maps.Keys(content)) {
			field := plain(name) + ": " + summary(content[name], levels-1)
			if _, ok := content[name].(string); ok {
				scalars = append(scalars, field)
			} else {
				others = append(others, field)
			}
		}
		return "{" + strings.Join(append(scalars, others...), ", ") + "}"
	}
	return fmt.Sprint(content)
}
