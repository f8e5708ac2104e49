package check

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/faulty"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

func mustCheck(t *testing.T, recording []byte, consumers Consumers) *Report {
	t.Helper()
	report, err := Bytes(recording, consumers)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestSoundRecordingIsClean(t *testing.T) {
	if report := mustCheck(t, faulty.Join(faulty.Ticking("main")), All); len(report.Findings) > 0 {
		t.Errorf("findings: %+v", report.Findings)
	}
}

func TestEachFaultIsFound(t *testing.T) {
	for _, fault := range faulty.Faults() {
		t.Run(fault.Name, func(t *testing.T) {
			t.Parallel()
			findings := mustCheck(t, fault.Recording, All).Findings
			if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == fault.Rule }) {
				t.Errorf("no %s among %+v", fault.Rule, findings)
			}
		})
	}
}

// observe finds out what a real JDK makes of a recording.
func observe(t *testing.T, version int, recording []byte, asText bool) Effect {
	t.Helper()
	view := faulty.View{StackDepth: 1, TextOnly: version < 21 && len(recording) > 10_000}
	events, err := view.JDK(t, version, recording)
	if err == nil && asText {
		_, err = faulty.Print(t, version, recording)
	}
	if err != nil {
		t.Log(err)
		return Refuses
	}
	if difference := faulty.Difference(view.Ours(t, recording), events); difference != "" {
		t.Log(difference)
		return Misreads
	}
	return Reads
}

func TestJDKsDoAsPredicted(t *testing.T) {
	// The JDK loses nothing here that we keep: both skip the record, and both cut the cycle somewhere.
	shared := []string{"undeclared-event", "cycle"}
	for _, fault := range faulty.Faults() {
		for version, consumer := range map[int]Consumers{17: JDK17, 25: JDK25} {
			if slices.Contains(shared, fault.Rule) {
				continue
			}
			t.Run(fault.Name+"/"+consumer.String(), func(t *testing.T) {
				t.Parallel()
				got := observe(t, version, fault.Recording, fault.Lasting)
				if want := mustCheck(t, fault.Recording, consumer).effectOn(consumer); got != want {
					t.Errorf("predicted that it %s, but it %s", want, got)
				}
			})
		}
	}
}

// The effects are those observed on the real consumers, in the order JDK 17, JDK 25, JMC, jfr-parser.
// JMC's were observed for the count of events, and are otherwise from its source.
func TestOddRecordings(t *testing.T) {
	for name, want := range map[string]string{
		"kill9-jdk21":                   "reads refuses reads misreads",
		"kill9-repository-joined-jdk17": "reads refuses reads misreads",
		"live-copy-jdk21":               "reads refuses reads misreads",
		"live-copy-slow-jdk25":          "refuses refuses refuses refuses",
		"oom-emergency-jdk17":           "reads reads reads misreads",
		"oom-emergency-jdk25":           "reads reads reads misreads",
		"cut-first-chunk-jdk17":         "refuses refuses refuses refuses",
		"cut-last-chunk-jdk17":          "refuses refuses misreads refuses",
		"cat-jdk17-jdk17":               "misreads misreads reads misreads",
		"cat-jdk17-jdk25":               "refuses refuses misreads misreads",
		"cat-jdk11-jdk25":               "reads misreads misreads misreads",
		"multichunk-jdk17":              "reads reads reads misreads",
		"late-type-jdk21":               "reads reads reads misreads",
		"types-jdk11":                   "misreads misreads misreads misreads",
		"types-jdk17":                   "misreads misreads misreads reads",
		"types-jdk25":                   "misreads misreads misreads misreads",
		"virtual-threads-jdk21":         "reads reads reads misreads",
		"virtual-threads-jdk25":         "reads reads reads misreads",
	} {
		var got []string
		recording := testenv.ReadFile(t, testenv.Shared(t, "recordings/odd/"+name+".jfr"))
		for _, v := range mustCheck(t, recording, JDK17|JDK25|JMC|JFRParser).Verdicts {
			got = append(got, string(v.Effect))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", name, got, want)
		}
	}
}

func TestPublicRecordingsThatJDK25Refuses(t *testing.T) {
	index := testenv.Shared(t, "recordings/public/index.tsv")
	for _, line := range strings.Split(strings.TrimSpace(string(testenv.ReadFile(t, index))), "\n")[1:] {
		cells := strings.Split(line, "\t")
		name, printed := cells[0], cells[6] == "yes"
		findings := mustCheck(t, testenv.ReadFile(t, filepath.Join(filepath.Dir(index), name)), JDK25).Findings
		// The index is about JSON, which a broken frame does not stop.
		refused := slices.ContainsFunc(findings, func(f Finding) bool { return f.Effect == Refuses && f.Rule != "broken-frame" })
		if refused == printed {
			t.Errorf("%s: JDK 25 prints it: %v, but the findings are %+v", name, printed, findings)
		}
	}
}

func TestCountsWhatJFRParserLoses(t *testing.T) {
	findings := mustCheck(t, testenv.ReadFile(t, testenv.Recording("multichunk-jdk17.jfr.gz")), All).Findings
	if len(findings) != 1 || findings[0].Rule != "lost-constants" || findings[0].Places != 19 {
		t.Errorf("got %+v, want constants lost in 19 samples", findings)
	}
}

func TestSurvivesJFRParser(t *testing.T) {
	sound := faulty.Join(faulty.Ticking("main"))

	// The second checkpoint leads back to the first, and the first on to the second.
	circle := faulty.Join(faulty.Chunk{Checkpoints: [][]faulty.Pool{nil, nil}})
	const deltaAt = wire.HeaderSize + 5
	circle[deltaAt] = circle[wire.HeaderSize]

	greedy := faulty.Join(faulty.Chunk{Checkpoints: [][]faulty.Pool{{{Type: faulty.Thread, Entries: [][]byte{craft.Values(1, "four", 7)}}}}})
	greedy = bytes.Replace(greedy, craft.Values(faulty.Thread, 1, 1, "four"), append(craft.Values(faulty.Thread, 1<<27), 0, 0, 0, 0), 1)

	backwards := faulty.Join(faulty.Chunk{Events: [][]byte{craft.Values(-1000, 50)}})

	const brief, ample = time.Second, time.Minute // a busy host must not turn a panic into a hang
	var p parserProcess
	defer p.stop()
	for _, test := range []struct {
		chunk    []byte
		patience time.Duration
		want     []string
	}{
		{circle, brief, []string{"it hangs"}},
		{greedy, brief, []string{"it allocates", "it hangs", "it crashes"}}, // whichever limit it meets first
		{backwards, ample, []string{"it panics"}},
	} {
		p.patience = test.patience
		got, err := p.parse(test.chunk)
		if err != nil || !slices.ContainsFunc(test.want, func(prefix string) bool { return strings.HasPrefix(got.Failure, prefix) }) {
			t.Errorf("got %q, %v; want one of %q", got.Failure, err, test.want)
		}
	}
	if got, err := p.parse(sound); err != nil || got.Failure != "" {
		t.Errorf("afterwards, a sound chunk gives %q, %v", got.Failure, err)
	}
}

// FuzzCheck leaves out jfr-parser, whose faults are not ours to find.
func FuzzCheck(f *testing.F) {
	for _, fault := range faulty.Faults() {
		f.Add(fault.Recording)
	}
	f.Fuzz(func(t *testing.T, recording []byte) {
		if report, err := Bytes(recording, JDK|JMC); err == nil && len(report.Verdicts) != 5 {
			t.Errorf("verdicts: %v", report.Verdicts)
		}
	})
}
