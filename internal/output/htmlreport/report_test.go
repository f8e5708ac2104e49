package htmlreport

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/diff"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/names"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/timeline"
)

func render(t *testing.T, l limits, tl *timeline.Timeline) string {
	t.Helper()
	r := newReport("app.jfr", new(filter.Window), false, l)
	for c, p := range gctest.Pauses(tl) {
		r.add(c, p)
	}
	var page strings.Builder
	if err := r.Write(&page, tl.JVMs); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// unpack decodes each of a page's data elements that has the given attribute.
func unpack[T any](t *testing.T, page, attribute string) (values []T) {
	t.Helper()
	for _, match := range regexp.MustCompile(`<script `+attribute+` type="application/json">([^<]*)`).FindAllStringSubmatch(page, -1) {
		var packed []byte
		if err := json.Unmarshal([]byte(match[1]), &packed); err != nil {
			t.Fatal(err)
		}
		zr, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			t.Fatal(err)
		}
		var v T
		if err := json.NewDecoder(zr).Decode(&v); err != nil {
			t.Fatal(err)
		}
		values = append(values, v)
	}
	return values
}

type shownPause struct {
	Key          string
	At, Duration time.Duration
	Detail       int
}

func contents(t *testing.T, page string) ([]shownPause, []detail) {
	t.Helper()
	return unpack[struct{ Pauses []shownPause }](t, page, `id="data"`)[0].Pauses, slices.Concat(unpack[[]detail](t, page, `class="pack"`)...)
}

func TestEveryPauseOfASmallRecordingIsWhole(t *testing.T) {
	for _, name := range []string{"jdk17-g1-mixed", "jdk25-shenandoah-steady", "jdk11-g1-steady", "cat-jdk17-jdk17"} {
		tl := gctest.Committed(t, name)
		shown, details := contents(t, render(t, defaultLimits, tl))
		var pauses []*timeline.Pause
		for _, p := range gctest.Pauses(tl) {
			pauses = append(pauses, p)
		}
		slices.SortFunc(pauses, func(a, b *timeline.Pause) int { return a.Start.Compare(b.Start) })
		if len(shown) != len(pauses) || len(pauses) == 0 {
			t.Fatalf("%s: %d of %d pauses are shown", name, len(shown), len(pauses))
		}
		keys := make(map[string]bool)
		for i, p := range pauses {
			s, d := shown[i], details[shown[i].Detail]
			var spans int
			var late time.Duration
			for _, span := range d.Spans {
				if d.Phases[span[0]].Role == startsLate {
					late += time.Duration(span[5])
				} else {
					spans++
				}
			}
			if keys[s.Key] || s.Duration != p.Duration || spans != len(p.Spans) || len(d.Steps) != len(p.Levels) {
				t.Errorf("%s: %+v has %d spans and %d steps, want a new key, %v, %d and %d", name, s, spans, len(d.Steps), p.Duration, len(p.Spans), len(p.Levels))
			}
			keys[s.Key] = true
			for _, row := range explain.Table(p) {
				if row.Name == explain.LateStart && time.Duration(row.Sum) != late {
					t.Errorf("%s: GC(%s) draws %v of late starts, but its table has %v", name, s.Key, late, time.Duration(row.Sum))
				}
			}
		}
	}
}

// series returns n young pauses, a second apart, whose lengths are 1 to n ms out of order.
func series(n int) *timeline.Timeline {
	start := time.Date(2026, 1, 31, 12, 0, 0, 0, time.UTC)
	tl := &timeline.Timeline{JVMs: []*timeline.JVM{{FileStart: start}}}
	for i := range n {
		p := timeline.Pause{Kind: timeline.Young, Start: start.Add(time.Duration(i) * time.Second), Duration: time.Duration(i*7919%n+1) * time.Millisecond}
		tl.Collections = append(tl.Collections, timeline.Collection{GCID: uint32(i), JVM: tl.JVMs[0], Pauses: []timeline.Pause{p}})
	}
	return tl
}

func TestLongRecordingSaysWhatItKept(t *testing.T) {
	tl := series(1000)
	tl.Collections[1].Pauses[0].Kind, tl.Collections[1].Pauses[0].Duration = timeline.Remark, time.Microsecond
	weight := kept{pause: new(timeline.Pause)}.weight()
	page := render(t, limits{charted: 300, longest: 50 * weight, sampled: 20 * weight}, tl)
	shown, details := contents(t, page)

	byKey := make(map[string]shownPause)
	for _, s := range shown {
		byKey[s.Key] = s
	}
	detailed := 0
	for run := range slices.Chunk(tl.Collections, 4) {
		peak := slices.MaxFunc(run, func(a, b timeline.Collection) int { return int(a.Pauses[0].Duration - b.Pauses[0].Duration) })
		for _, c := range run {
			wantDetail := c.Pauses[0].Duration >= 951*time.Millisecond || c.GCID%64 == 0 || c.Pauses[0].Kind == timeline.Remark
			s, charted := byKey[fmt.Sprint(c.GCID)]
			if charted != (wantDetail || c.GCID == peak.GCID) || charted && wantDetail != (s.Detail >= 0) {
				t.Errorf("GC(%d) of %v: charted %v, detail %d", c.GCID, c.Pauses[0].Duration, charted, s.Detail)
			}
			if wantDetail {
				detailed++
			}
		}
	}
	if len(details) != detailed {
		t.Errorf("the page has %d details, want %d", len(details), detailed)
	}
	for _, want := range []string{
		fmt.Sprintf("%d of 1,000 pauses kept their full detail", detailed), "the 50 longest (down to 951 ms)", "one in every 64.",
		"the longest of every 4 pauses in a row", "<h1>1,000 pauses",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page does not say %q", want)
		}
	}
}

func TestHugePauseIsCutAndSaysSo(t *testing.T) {
	c := &series(1).Collections[0]
	p := &c.Pauses[0]
	for i := range mostSpans + 10 {
		p.Spans = append(p.Spans, timeline.Span{Name: fmt.Sprint(i % (mostRows + 3)), Duration: time.Duration(i + 1)})
	}
	p.Spans[20].Name = strings.Repeat("\u202e", 10_000)
	d := newDetail(c, p)
	if len(d.Spans) != mostSpans || len(d.Rows) != mostRows {
		t.Errorf("%d spans and %d rows", len(d.Spans), len(d.Rows))
	}
	if notes := strings.Join(d.Notes, " "); !strings.Contains(notes, "those of 10 ns or less are not drawn") || !strings.Contains(notes, "its last 4 rows") {
		t.Errorf("the notes are %q", notes)
	}
	if name := d.Phases[d.Spans[10][0]].Name; name != strings.Repeat(`\u202e`, 400)+"…" {
		t.Errorf("a long name of direction overrides became %.40q, of %d bytes", name, len(name))
	}
}

func TestPolicyNamesTheScriptAndTheStyle(t *testing.T) {
	page := render(t, defaultLimits, new(timeline.Timeline))
	policy := html.UnescapeString(regexp.MustCompile(`Content-Security-Policy" content="(.*)"`).FindStringSubmatch(page)[1])
	for directive, pattern := range map[string]string{"script-src ": `(?s)<script type="module">(.*?)</script>`, "style-src ": `(?s)<style>(.*?)</style>`} {
		text := regexp.MustCompile(pattern).FindStringSubmatch(page)[1]
		if !strings.HasPrefix(policy, "default-src 'none';") || !strings.Contains(policy, directive+hashSource(text)+";") {
			t.Errorf("the policy is %q, and the page needs %s%s", policy, directive, hashSource(text))
		}
		if line := regexp.MustCompile(`(?m)^import .*`).FindString(text); line != "" {
			t.Errorf("the bundle still has %q", line)
		}
	}
}

func TestWriteError(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := New("", new(filter.Window)).Write(w, nil); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func compare(t *testing.T, base, next string) *diff.Report {
	var sides [2]diff.Side
	for i, name := range []string{base, next} {
		tl := gctest.Committed(t, name)
		sides[i].Profiles = []*timeline.Profile{{}}
		for j := range tl.Collections {
			sides[i].Profiles[0].Add(&tl.Collections[j])
		}
		sides[i].JVMs = tl.JVMs
	}
	return diff.Compare(&sides[0], &sides[1], timeline.CompareOptions{})
}

func TestEachRowPlotsItsOwnFigures(t *testing.T) {
	for _, next := range []string{"jdk25-g1-list", "jdk17-g1-mixed", "jdk25-g1-threads"} {
		r := compare(t, "jdk25-g1-steady", next)
		tables := plotTables(r)
		if len(tables) < 2 {
			t.Fatalf("%s: %d tables", next, len(tables))
		}
		for _, table := range tables {
			for _, row := range table.Rows {
				medians := []string{"-", "-"}
				for _, s := range row.Strips {
					medians[slices.Index([]string{"base", "new"}, s.Side)] = display.Duration(time.Duration(s.Median*float64(row.End) + 0.5))
				}
				if !slices.Equal(medians, row.Cells[1:3]) {
					t.Errorf("%s: the row %q plots the medians %q", next, row.Cells, medians)
				}
			}
		}
	}
}

func TestEveryKindHasATypicalPause(t *testing.T) {
	for _, next := range []string{"jdk25-g1-list", "jdk17-g1-mixed", "jdk25-shenandoah-steady"} {
		r := compare(t, "jdk25-g1-steady", next)
		got := pairs(r)
		if len(got) != len(r.Kinds) {
			t.Fatalf("%s: %d pairs for %d kinds", next, len(got), len(r.Kinds))
		}
		for _, p := range got {
			k := r.Kinds[slices.IndexFunc(r.Kinds, func(k timeline.KindChange) bool { return k.Name == p.Name })]
			for side, count := range []int{k.BasePauses.Count, k.NewPauses.Count} {
				isOwn := strings.HasPrefix(p.Sides[side].Label, p.Name) || p.Name == names.AllEvacuation
				if isOwn != (count > 0) || isOwn != (p.Remarks[side] == "") {
					t.Errorf("%s: side %d has %d %s pauses, and shows a %s one with the remark %q", next, side, count, p.Name, p.Sides[side].Label, p.Remarks[side])
				}
			}
		}
	}
}

func TestAPageNamesNoCaller(t *testing.T) {
	c := &timeline.Collection{JVM: new(timeline.JVM), Cause: "System.gc()", Caller: "secret.Class.method:1", Pauses: []timeline.Pause{{Kind: timeline.Full}}}
	r := New("", new(filter.Window))
	r.add(c, &c.Pauses[0])
	r.add(c, &c.Pauses[0])
	var page strings.Builder
	testenv.Must(t, r.Write(&page, nil))
	said := page.String() + newTypical(&timeline.PauseSummary{Collection: c, Typical: &c.Pauses[0]}, "").Sentence
	if !strings.Contains(said, "System.gc()") || strings.Contains(said, "secret") {
		t.Error("want the cause without its caller")
	}
}
