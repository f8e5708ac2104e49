package browsertest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestOneAxisHasTheWholeJVM(t *testing.T) {
	path := shared(t, "problems/full-heap-zgc.jfr.gz")
	p := open(t, report(t, path), "")
	p.lists(".caption li:first-child", "GC pauses", "Heap", "Allocation", "CPU load")
	p.shows(".caption", "allocation stalls", "live set", "limit 136 MiB")
	p.click("#longest a")
	p.shows("#picked", "allocation stall, 122 ms")
	p.hover(p.at(chart, 0.5, 0.9))
	p.shows("#tip", "this JVM: 4", "the host: ")
	if text := p.texts("main")[0]; strings.Contains(text, "demo.") {
		t.Errorf("the report names code: %s", text)
	}

	p = open(t, analysis(t, path), "")
	p.lists(".caption li:first-child", "GC pauses", "Heap", "Allocation", "CPU load", "demo.Request")
	p.shows("#longest a", "in demo.Problems.nap:141")
}

func TestStopsThatAreNoPauses(t *testing.T) {
	p := open(t, analysis(t, recording("jdk25-g1-safepoint")), "")
	p.shows(".caption", "other stops")
	p.shows("#stops tr", "safepoint")
	p.click("#findings a[href^='#stop=']")
	p.shows("#picked", "safepoint", "Bringing all threads to a stop took")
	p.shows("#longest a[aria-current=true]", "674 ms safepoint")
}

func TestJoinedJVMsAreInOrderOfTime(t *testing.T) {
	joined := write(t, "joined.jfr.gz", read(t, list), read(t, steady)) // the second was recorded first
	p := open(t, report(t, joined), "")
	p.shows("#pause-title", "GC(13) young of JVM 2, 24.0 ms")
	p.shows("#longest a", "JVM 2, GC(13) young")
	p.press(chart, kb.Home)
	p.selects("0")
	p.shows("#pause-title", "GC(0) young of JVM 1")

	texts := p.drawn(chart)
	ticks := slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return !strings.HasSuffix(s, "Z") })
	if len(ticks) < 4 || !slices.IsSorted(ticks) || strings.ContainsAny(strings.Join(texts, ""), "−-") {
		t.Errorf("the chart has %q", texts)
	}
	p.draws(chart, "JVM 1", "JVM 2", "1.87 s not recorded")
	if first := firstPauseFrom(t, joined, ticks[len(ticks)-2]); first < 10 {
		t.Errorf("from the tick %s on, the first pause is GC(%d)", ticks[len(ticks)-2], first)
	}
}

// firstPauseFrom returns the ID of the first pause that gc finds with a --from.
func firstPauseFrom(t *testing.T, path, from string) int {
	t.Helper()
	var found struct{ Pauses []struct{ GCID int } }
	if err := json.Unmarshal(run(t, 0, "jfrdump", "gc", "--json", "--from", from, path), &found); err != nil || len(found.Pauses) == 0 {
		t.Fatalf("--from %q: %d pauses, %v", from, len(found.Pauses), err)
	}
	return found.Pauses[0].GCID
}

func TestFromTakesThePagesTimes(t *testing.T) {
	p := open(t, report(t, list), "")
	times := regexp.MustCompile(`at (.+) \((.+UTC)\)`).FindStringSubmatch(p.texts("#pause-title")[0])
	for _, from := range times[1:] {
		if first := firstPauseFrom(t, list, from); first != 13 {
			t.Errorf("from %q on, the first pause is GC(%d)", from, first)
		}
	}
}

func TestLostTimeIsMarked(t *testing.T) {
	whole, cut, killed := recording("multichunk-jdk17"), recording("cut-last-chunk-jdk17"), recording("kill9-jdk21")
	page := filepath.Join(t.TempDir(), "cut.html")
	run(t, 3, "jfrdump", "report", cut, "-o", page)
	p := open(t, page, "")
	p.shows(".loss", "The recording is damaged", "Chunk 3: the chunk is cut short (4,001 bytes lost)", "All events of 552 ms are lost")
	p.draws(chart, "552 ms lost", "some events are lost")
	if got := p.colourAt(p.at(chart, 0.93, 0.3)); got == "#00000000" {
		t.Error("the lost stretch is blank")
	}

	p = open(t, analysis(t, killed), "")
	p.shows(".loss", "The recording is unfinished", "its last second or so is missing")
	p.hover(p.at(chart, 0.98, 0.2))
	p.shows("#tip", "unfinished")

	p = open(t, report(t, whole), "")
	p.lists(".loss")
	if got := strings.Join(p.drawn(chart), " "); strings.Contains(got, "lost") {
		t.Errorf("a whole file has %q", got)
	}

	p = open(t, comparison(t, 3, killed, cut), "")
	p.lists(".flag", "unfinished", "damaged")
	p.shows(".loss", "kill9-jdk21.jfr.gz is unfinished", "cut-last-chunk-jdk17.jfr.gz is damaged. Chunk 3", "All events of 552 ms are lost")
}

func TestTheBoldLaneIsTheVerdicts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "many.jfr")
	run(t, 0, "jfrgen", "--workers", "64", "-o", path)
	named := regexp.MustCompile(`(?i)\bworker \d+`)
	counts := make(map[bool]int)
	for _, page := range []string{report(t, path), report(t, list)} {
		p := open(t, page, "#gc=0")
		for last := false; !last; {
			want := named.FindAllString(strings.ToLower(p.texts("#pause-sentence")[0]), 1)
			p.lists(".names .culprit", want...)
			p.lists(".legend .named", slices.Repeat([]string{"the verdict’s worker"}, len(want))...)
			counts[len(want) > 0]++
			if last = len(p.texts("#later[aria-disabled=true]")) > 0; !last {
				title := eval[string](p, `document.querySelector("#pause-title").textContent`)
				p.click("#later")
				p.until(fmt.Sprintf(`document.querySelector("#pause-title").textContent != %q`, title))
			}
		}
	}
	if counts[true] < 10 || counts[false] < 10 {
		t.Errorf("pauses with a worker named, and without: %v", counts)
	}
}

func TestFiguresSayWhatTheyAreOf(t *testing.T) {
	p := open(t, report(t, recording("jdk25-shenandoah-steady")), "")
	for p.press(chart, kb.Home); !strings.Contains(p.texts("#pause-title")[0], "Init Mark"); {
		p.press(chart, kb.ArrowRight)
	}
	p.shows("#pause-title", "MiB over the whole collection of")

	path := filepath.Join(t.TempDir(), "many.jfr")
	run(t, 0, "jfrgen", "--workers", "64", "--scenario", "scan-and-copy", "--collections", "5", "-o", path)
	p = open(t, report(t, path), "")
	p.shows("#pause-sentence", "in which on average", "of 64 workers were busy", "of work between them")

	p = open(t, comparison(t, 1, steady, list), "")
	p.shows(".verdict", "all of it in ObjCopy (+8.88 ms, of which the other parts offset 9")
}
