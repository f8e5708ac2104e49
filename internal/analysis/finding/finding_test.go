package finding

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/gcphase"
	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

func analyze(t *testing.T, r *jfrreader.Reader, scope Scope) *Report {
	t.Helper()
	all, err := facts.Gather(r, &scope.Options)
	testenv.Must(t, err)
	return Judge(all, &scope, nil)
}

// An answer is what must be said about a recording.
type answer struct {
	first string   // the severity and the ID of the first finding; if empty, there must be no warning
	site  string   // the end of the method of its first site; "none" if it must name no code
	says  []string // parts of its summary or its symptoms
	alone bool     // it is the only warning
}

func (want answer) check(t *testing.T, r *Report) {
	t.Helper()
	var got []string
	warnings := 0
	for _, f := range r.Findings {
		got = append(got, fmt.Sprintf("%s %s: %s %v %v", f.Severity, f.ID, f.Summary, f.Symptoms, f.Sites))
		if f.Severity == Warning {
			warnings++
		}
	}
	all := strings.Join(got, "\n")
	switch {
	case want.first == "" && warnings > 0, want.alone && warnings > 1:
		t.Fatalf("too many warnings:\n%s", all)
	case want.first == "":
		return
	case len(got) == 0 || !strings.HasPrefix(got[0], want.first+":"):
		t.Fatalf("want %s first, got:\n%s", want.first, all)
	}
	site := "none"
	if sites := r.Findings[0].Sites; len(sites) > 0 {
		site = sites[0].Method
	}
	if !strings.HasSuffix(site, want.site) {
		t.Errorf("the first site is %s, want %s", site, want.site)
	}
	for _, part := range want.says {
		if !strings.Contains(got[0], part) {
			t.Errorf("want %q in: %s", part, got[0])
		}
	}
}

func warning(id, site string, says ...string) answer {
	return answer{"warning " + id, site, says, true}
}
func note(id, site string, says ...string) answer { return answer{"note " + id, site, says, true} }

// The figures are those of the recordings' README, which has them from the programs and their GC logs.
func TestKnownProblems(t *testing.T) {
	for name, want := range map[string]answer{
		"healthy-g1": {}, "healthy-zgc": {}, "healthy-serial": {}, "late-recording": {},
		"full-heap-g1-fixed": {}, "full-heap-zgc-fixed": {}, "safepoint-fixed": {},
		"leak-g1":            warning("memory-leak", "demo.Problems$Sessions.remember", "from 33 to", "11 MiB/s"),
		"leak-serial":        warning("memory-leak", "none"),
		"leak-zgc":           warning("memory-leak", "none"),
		"full-heap-g1":       warning("heap-too-small", "", "128 MiB", "no leak", "10 pauses", "27%"),
		"full-heap-zgc":      warning("heap-too-small", "demo.Problems.serve", "195 allocation stalls"),
		"promotion-g1":       warning("premature-promotion", "Batcher.enqueue"),
		"promotion-parallel": warning("premature-promotion", "Batcher.enqueue"),
		"allocation":         warning("allocation-rate", "Rows.format", "4.4 GiB/s", "121 pauses a second"),
		"humongous":          warning("humongous", "Exporter.render"),
		"metaspace":          warning("metaspace", "Plugins.reload"),
		"system-gc":          warning("system-gc", "Janitor.cleanUp", "9 collections"),
		"gc-locker":          note("gc-locker", "Archiver.pack", "16 of 16"),
		"safepoint":          warning("slow-safepoint", "none", "5.92 of 6.69 s"),
		"thread-dumps":       warning("vm-operation", "Monitor.dump", "ThreadDump", "1.28 of 5.37 s"),
		"frozen":             warning("cpu-starved", "none", "3 GC pauses"),
		"h2-starved":         warning("cpu-starved", "none", "slow-safepoint"),
		"lock":               warning("lock-contention", "demo.Problems$Ledger.post", "19.5 s"),
		"hot-method":         note("hot-method", "Pricing.known", "174 of 192", "LinkedList"),
		"exceptions":         warning("exceptions", "Parser.orDefault", "NumberFormatException"),
		"pinned":             warning("pinned-threads", "demo.Problems.nap", "196 times", "Legacy.fetch"),
	} {
		t.Run(name, func(t *testing.T) {
			want.check(t, analyze(t, readtest.File(t, testenv.Shared(t, "recordings/problems/"+name+".jfr.gz")), Scope{}))
		})
	}
}

func TestOwnRecordings(t *testing.T) {
	for name, want := range map[string]answer{
		"jdk21-parallel-leak":    warning("memory-leak", "Audit.keep", "static shop.Planted$Audit.TRAIL > java.util.ArrayList.elementData", "heap-too-small"),
		"jdk21-g1-out-of-memory": warning("out-of-memory", "none", "5 times"),
		"jdk21-g1-idle-pool":     {},
		"jdk25-g1-safepoint":     warning("slow-safepoint", "none"),
		"jdk25-g1-steady":        warning("allocation-rate", "Workload.garbage", "gc-pauses"),
		"jdk25-g1-evacfail":      warning("heap-too-small", ""),
		"jdk25-g1-list":          {first: "warning gc-pauses", site: "Workload.list", says: []string{"serial-copy"}},
		"jdk25-zgc-steady":       {first: "warning allocation-stall", site: "Workload.garbage"},
	} {
		t.Run(name, func(t *testing.T) {
			want.check(t, analyze(t, readtest.File(t, testenv.Recording(name+".jfr.gz")), Scope{}))
		})
	}
}

func TestScenarios(t *testing.T) {
	for scenario, want := range map[gcphase.Scenario]answer{
		gcphase.Steady:             {},
		gcphase.MemoryLeak:         warning("memory-leak", "AuditTrail.remember"),
		gcphase.PrematurePromotion: warning("premature-promotion", ""),
		gcphase.SlowSafepoint:      warning("slow-safepoint", "none"),
		gcphase.CPUStarved:         warning("cpu-starved", "none"),
		gcphase.LateStart:          warning("cpu-starved", "none", "other processes"),
		gcphase.FullGC:             warning("system-gc", "Janitor.cleanUp"),
		gcphase.EvacuationFailure:  warning("heap-too-small", ""),
		gcphase.SerialCopy:         warning("gc-pauses", "", "serial-copy"),
		gcphase.RootScan:           warning("gc-pauses", "none", "root-scan"),
	} {
		t.Run(fmt.Sprint(scenario), func(t *testing.T) {
			t.Parallel()
			var file bytes.Buffer
			w, err := jfrwriter.NewWriter(&file, nil)
			testenv.Must(t, err)
			for _, err := range gcphase.Run(t.Context(), w, gcphase.Config{Scenario: scenario, Samples: true}) {
				testenv.Must(t, err)
			}
			testenv.Must(t, w.Close())
			want.check(t, analyze(t, readtest.Bytes(t, file.Bytes()), Scope{}))
		})
	}
}

// Each of these warnings was checked against the recording's events. A new one must be too.
func TestStrangersRecordings(t *testing.T) {
	warnings := map[string]string{
		"ddtrace.jfr.zip":          "allocation-rate exceptions recording",
		"full_gc_cms.jfr":          "gc-pauses",
		"goland-multichunk.jfr.gz": "lock-contention",
		"jdk15.jfr":                "gc-pauses",
		"metadata_new.jfr":         "slow-requests",
		"tck-test.jfr":             "cpu-starved gc-pauses exceptions",
	}
	jvms := map[string]int{"jdk15.jfr": 2} // in the others, a profiler's chunks belong to the JVM's
	for _, path := range testenv.SharedGlob(t, "recordings/public/*.jfr*") {
		name := filepath.Base(path)
		r := analyze(t, readtest.File(t, path), Scope{})
		var got []string
		for _, f := range slices.DeleteFunc(r.Findings, func(f *Finding) bool { return f.Severity == Note }) {
			got = append(got, f.ID)
		}
		if got := strings.Join(got, " "); got != warnings[name] || len(r.JVMs) != cmp.Or(jvms[name], 1) {
			t.Errorf("%s: got %q in %d JVMs, want %q", name, got, len(r.JVMs), warnings[name])
		}
	}
}

func TestJoinedRecordingsAreJudgedApart(t *testing.T) {
	leak, idle := testenv.Unpacked(t, testenv.Recording("jdk21-parallel-leak.jfr.gz")), testenv.Unpacked(t, testenv.Recording("jdk21-g1-idle-pool.jfr.gz"))
	r := analyze(t, readtest.Bytes(t, slices.Concat(idle, leak, idle)), Scope{File: "it's.jfr"})
	leaking := slices.IndexFunc(r.JVMs, func(j *JVM) bool { return j.Collector == "Parallel" })
	inOrder := slices.IsSortedFunc(r.JVMs, func(a, b *JVM) int { return a.Start.Compare(b.Start) })
	if len(r.JVMs) != 3 || !inOrder || r.JVMs[leaking].Warnings != 1 || r.JVMs[0].Warnings+r.JVMs[1].Warnings+r.JVMs[2].Warnings != 1 {
		t.Fatalf("got %d JVMs, and the findings %v", len(r.JVMs), r.Findings)
	}
	f := r.Findings[slices.IndexFunc(r.Findings, func(f *Finding) bool { return f.Severity == Warning })]
	if f.JVM != leaking || !strings.Contains(f.Command, " --from 20") || !strings.HasSuffix(f.Command, ` 'it'\''s.jfr'`) {
		t.Errorf("got JVM %d and the command %s", f.JVM, f.Command)
	}
}

// A running JVM has listed no old objects yet, whatever its settings and its collector.
func TestLeakWithoutOldObjectsAsksForADump(t *testing.T) {
	const on = `{"type":"jdk.ActiveSetting","values":{"id":"jdk.OldObjectSample","name":"enabled","value":"true"}}`
	for text, want := range map[string]bool{on: true, on + `{"type":"jdk.OldObjectSample","values":{}}`: false} {
		all, err := facts.Gather(readtest.Bytes(t, jfrtest.RecordText(t, text)), new(facts.Options))
		testenv.Must(t, err)
		if advice := (&jvm{Facts: all[0]}).leakSettings(true); strings.Contains(advice, "JFR.dump") != want {
			t.Errorf("%s: got %q", text, advice)
		}
	}
}

func TestEveryFindingIsInTheManual(t *testing.T) {
	manual := string(testenv.ReadFile(t, filepath.Join(testenv.Root(), "docs", "analyzing.md")))
	for _, c := range checks {
		if !strings.Contains(manual, "\n| `"+c.id+"` |") {
			t.Errorf("the table lacks %s", c.id)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, name := range []string{"jdk21-parallel-leak", "jdk25-zgc-steady", "cat-jdk17-jdk17"} {
		f.Add(testenv.Unpacked(f, testenv.Recording(name+".jfr.gz")))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := jfrreader.NewReader(bytes.NewReader(data), &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }})
		if err != nil {
			return
		}
		defer r.Close()
		all, _ := facts.Gather(r, &facts.Options{})
		if _, err := json.Marshal(Judge(all, &Scope{}, nil)); err != nil {
			t.Error(err)
		}
	})
}
