// Alarms measures the false alarms and the power of jfrdump compare, and prints the table in docs/comparing.md.
//
//	internal/testing/bench/alarms/record.sh DIR
//	go run ./internal/testing/bench/alarms DIR
//
// DIR holds files named SERIES-ROUND.jfr. Series a and b are identical runs; any other has a real change.
package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/gc/diff"
	"github.com/jfrkit/jfrkit/internal/query/stats"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: alarms DIR")
	}
	all, err := readSeries(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	report(os.Stdout, all)
}

// A series is one run from each round.
type series []*timeline.Timeline

func readSeries(dir string) (map[string]series, error) {
	names, err := filepath.Glob(filepath.Join(dir, "*-*.jfr"))
	if err != nil {
		return nil, err
	}
	all := make(map[string]series)
	for _, name := range names {
		r, err := jfrreader.Open(name, nil)
		if err != nil {
			return nil, err
		}
		t, err := jfrreader.ReadTimeline(r)
		if err := errors.Join(err, r.Close()); err != nil {
			return nil, err
		}
		label, _, _ := strings.Cut(filepath.Base(name), "-")
		all[label] = append(all[label], t)
	}
	if all["a"] == nil || all["b"] == nil {
		return nil, fmt.Errorf("%s: want files named a-ROUND.jfr and b-ROUND.jfr", dir)
	}
	for label, s := range all {
		if len(s) != len(all["a"]) {
			return nil, fmt.Errorf("%s: series %s has %d runs, but a has %d", dir, label, len(s), len(all["a"]))
		}
	}
	return all, nil
}

// runs are a series' profiles and median pauses.
type runs struct {
	profiles []*timeline.Profile
	medians  []float64
}

// scaled returns the runs with the time of each pause and stop multiplied by factor, and each run longer by what that adds.
func (s series) scaled(factor float64) (r runs) {
	scale := func(d time.Duration) time.Duration { return time.Duration(float64(d) * factor) }
	for _, t := range s {
		profile, jvm := new(timeline.Profile), *t.JVMs[0]
		jvm.Recorded = slices.Clone(jvm.Recorded)
		var times []float64
		for _, c := range t.Collections {
			c.JVM, c.Pauses = &jvm, slices.Clone(c.Pauses)
			for i := range c.Pauses {
				p := &c.Pauses[i]
				p.Duration = scale(p.Duration)
				p.Spans, p.Levels = nil, nil // only whole pauses can regress, so phases would only cost time
				times = append(times, float64(p.Duration))
			}
			profile.Add(&c)
		}
		for _, stop := range t.Stops {
			jvm.Recorded[0].End = jvm.Recorded[0].End.Add(scale(stop.Duration) - stop.Duration)
			stop.JVM, stop.Duration = &jvm, scale(stop.Duration)
			profile.AddStop(&stop)
		}
		for _, stall := range t.Stalls {
			stall.JVM = &jvm
			profile.AddStall(&stall)
		}
		slices.Sort(times)
		r.profiles = append(r.profiles, profile)
		r.medians = append(r.medians, stats.Median(times))
	}
	return r
}

// A pair is a base and a new side.
type pair [2]runs

func report(w io.Writer, all map[string]series) {
	a, b := all["a"].scaled(1), all["b"].scaled(1)
	medians := slices.Concat(a.medians, b.medians)
	lowest, highest := slices.Min(medians), slices.Max(medians)
	fmt.Fprintf(w, "%d rounds. The median pauses of identical runs range from %#.2g to %#.2g ms.\n\n", len(a.medians), lowest/1e6, highest/1e6)
	fmt.Fprintln(w, "| New side | Median pause | 1 run a side | 3 runs | 5 runs | 3 base, 1 new | 1 run, any two rounds |\n|---|--:|--:|--:|--:|--:|--:|")
	printRow(w, "identical", diff.Regression, pair{a, b}, pair{b, a})
	for _, factor := range []float64{1.25, 1.5, 2} {
		printRow(w, fmt.Sprintf("identical, times scaled by %g", factor), diff.Regression, pair{a, all["b"].scaled(factor)}, pair{b, all["a"].scaled(factor)})
	}
	for _, label := range slices.Sorted(maps.Keys(all)) {
		if label != "a" && label != "b" {
			changed := all[label].scaled(1)
			printRow(w, label, diff.Regression, pair{a, changed}, pair{b, changed})
		}
	}
	printRow(w, "identical: `cannot-tell` instead", diff.CannotTell, pair{a, b}, pair{b, a})
	printRow(w, "identical: `improvement` instead", diff.Improvement, pair{a, b}, pair{b, a})
}

// printRow prints how often each design gives the verdict.
func printRow(w io.Writer, label, verdict string, pairs ...pair) {
	var ratios []float64
	for _, p := range pairs {
		for round, base := range p[0].medians {
			ratios = append(ratios, p[1].medians[round]/base)
		}
	}
	slices.Sort(ratios)
	fmt.Fprintf(w, "| %s | ×%.2f |", label, stats.Median(ratios))
	for _, d := range []design{{1, 1, false}, {3, 3, false}, {5, 5, false}, {3, 1, false}, {1, 1, true}} {
		found, trials := d.count(verdict, pairs)
		fmt.Fprintf(w, " %.1f%% of %d |", 100*float64(found)/float64(max(trials, 1)), trials)
	}
	fmt.Fprintln(w)
}

// A design is a way to choose the runs of one comparison.
type design struct {
	base, next int  // the number of runs on each side, taken from consecutive rounds
	apart      bool // the sides need not start in the same round
}

func (d design) count(verdict string, pairs []pair) (found, trials int) {
	for _, p := range pairs {
		base, next := p[0].profiles, p[1].profiles
		for i := range len(base) - d.base + 1 {
			for j := range len(next) - d.next + 1 {
				if i != j && !d.apart {
					continue
				}
				trials++
				if diff.Compare(&diff.Side{Profiles: base[i : i+d.base]}, &diff.Side{Profiles: next[j : j+d.next]}, timeline.CompareOptions{}).Verdict() == verdict {
					found++
				}
			}
		}
	}
	return found, trials
}
