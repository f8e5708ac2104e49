package browsertest

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	chart = "#chart canvas"
	lanes = ".lanes canvas"

	copying, waiting, copyingInTheDark = "#0072b2ff", "#f6ddd0ff", "#2f86c4ff"
)

// In GC(13) of this recording one worker copies a linked list. Its GC log has the pause at
// 24.065 ms, and "Termination (ms): Min: 0.03, Avg: 12.45, Max: 16.88, Diff: 16.86, Sum: 49.80, Workers: 4".
var list = recording("jdk25-g1-list")

var steady = recording("jdk25-g1-steady")

func TestWorstPause(t *testing.T) {
	p := open(t, report(t, list), "#gc=2")
	p.selects("2")
	p.shows("h1", "22 pauses took 312 of 399 ms")
	p.shows("#kept", "Every pause has its full detail.")

	worst := p.highestMarker()
	p.hover(worst)
	p.shows("#tip", "24.0 ms serial-copy GC(13)")
	p.do(chromedp.MouseClickXY(worst.X, worst.Y))
	p.selects("13")
	p.shows("#pause-title", "young, 24.0 ms serial-copy", "heap from 134 to 114 MiB")
	p.shows("#pause-sentence", "Worker 1 scanned and copied for 20.2 of 24.0 ms")
	p.lists(".names .lane", "worker 0", "worker 1", "worker 2", "worker 3")
	p.lists(".names .culprit", "worker 1")
	p.lists(".totals .culprit", "20.2 ms")
	p.shows("#pause-phases tr", "Termination 0.03 12.45 16.89 16.86 49.80 4", "Termination Attempts 1 1.0 1 0 4 4")
	p.shows("#breakdown tr", "Termination 22 525 ms 59%")

	for lane, want := range []string{waiting, copying, waiting, waiting} {
		if got := p.colourAt(p.inLane(lane, 0.5)); got != want {
			t.Errorf("halfway through the pause worker %d is %s, want %s", lane, got, want)
		}
	}
	p.hover(p.inLane(1, 0.5))
	p.shows("#tip", "ObjCopy 20.2 ms", "worker 1 on GC Thread#")
	p.hover(p.inLane(3, 0.15))
	p.shows("#tip", "Late start 5.11 ms")
	p.hover(p.inLane(3, 0.99))
	p.shows("#tip", "No event")

	p.click("#pause-phases input")
	p.shows("#pause-phases tr", "ThreadRoots 0.00 0.02 0.08 0.08 0.09 4")
	p.click("[data-lanes=thread]")
	p.shows(".names .lane", "GC Thread#0", "GC Thread#3")
	p.until(`location.hash == "#gc=13&lanes=thread"`)
}

func TestZoom(t *testing.T) {
	p := open(t, report(t, list), "")
	from, to := p.inLane(1, 0.5), p.inLane(1, 0.75)
	p.do(chromedp.DragAndDropXY(from.X, from.Y, to.X, to.Y))
	p.shows(".range", "6.00 ms from 12.0")
	if got := p.colourAt(p.inLane(1, 0.01)); got != copying {
		t.Errorf("zoomed into its copying, worker 1 starts as %s", got)
	}

	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseWheel, from.X, from.Y, func(e *input.DispatchMouseEventParams) {
		e.DeltaX, e.DeltaY, e.Modifiers = 1, -40, int64(chromedp.ModifierCtrl)
	}))
	p.until(`document.querySelector(".range").value.startsWith("4.0")`)
	p.press(lanes, strings.Repeat("+", 11))
	p.shows(".range", "1.9", " µs from 15.00")

	// The fragment brings the same view back.
	p.until(`(range => range && range[2] - range[1] < 2000)(location.hash.match(/^#gc=13&ns=(\d+)-(\d+)$/))`)
	p.do(chromedp.Reload())
	p.ready()
	p.shows(".range", "1.9", " µs from 15.00")
	p.click("#pause [data-zoom=reset]")
	p.until(`location.hash == "#gc=13"`)
}

func TestKeyboard(t *testing.T) {
	p := open(t, report(t, list), "")
	for _, step := range [][2]string{{kb.ArrowLeft, "12"}, {kb.ArrowRight, "13"}, {kb.ArrowDown, "14"}, {kb.Home, "0"}, {kb.ArrowLeft, "0"}, {kb.End, "21"}} {
		p.press(chart, step[0])
		p.selects(step[1])
	}
	p.press("#longest a", kb.Enter)
	p.selects("13")
	p.press(lanes, kb.ArrowRight)
	p.shows("#tip", "ObjCopy 20.2 ms")
	p.press(lanes, kb.ArrowDown)
	p.shows("#spoken", "Termination 16.9 ms", "worker 2")
	p.press(lanes, kb.Enter)
	p.shows(".range", "20.3 ms from")
	p.press(lanes, "0")
	p.lists(".range")
}

func TestFragments(t *testing.T) {
	p := open(t, report(t, list), "#gc=999&ns=5-x")
	p.shows("#pause", "This report has no GC(999)", "GC(13) young")

	// Both recordings of a joined file have a collection 3.
	p = open(t, report(t, recording("cat-jdk17-jdk17")), "")
	p.press(chart, kb.End)
	p.until(`/^#gc=\d+\.2$/.test(location.hash)`)
	last := p.texts("#pause-title")
	p.do(chromedp.Reload())
	p.ready()
	p.lists("#pause-title", last...)
}

func TestDarkAndNarrow(t *testing.T) {
	p := open(t, report(t, list), "")
	p.emulate("", "dark")
	p.do(chromedp.EmulateViewport(380, 2400))
	if got := p.colourAt(p.inLane(1, 0.5)); got != copyingInTheDark {
		t.Errorf("in the dark copying is %s", got)
	}
	if width := eval[int](p, "document.documentElement.scrollWidth"); width > 380 {
		t.Errorf("in a window of 380 pixels the page is %d wide", width)
	}
	p.click("#theme")
	if got := p.colourAt(p.inLane(1, 0.5)); got != copying {
		t.Errorf("switched to light, copying is %s", got)
	}
}

func TestRecordedTextStaysText(t *testing.T) {
	const name = `</script><img onerror="console.error('ran')" src=x><!--`
	path := write(t, "<b>&amp;.jfr", run(t, 0, "named", name))
	p := open(t, report(t, path), "#lanes=thread")
	p.hover(p.inLane(0, 0.5))
	for _, selector := range []string{"#tip b", "#kinds", "#longest", "#pause-title", ".names .lane", "#pause-phases", "#pause-steps", "#breakdown"} {
		p.shows(selector, name)
	}
	p.shows(".source", "<b>&amp;.jfr")
	const injected = `document.querySelectorAll("img, .source b").length`
	if n := eval[int](p, injected); n != 0 {
		t.Errorf("recorded text became %d elements of the report", n)
	}

	p = open(t, comparison(t, 0, path, path), "")
	p.shows("#distributions", name)
	p.shows(".side .title", name)
	if n := eval[int](p, injected); n != 0 {
		t.Errorf("recorded text became %d elements of the comparison", n)
	}
}

// TestPolicy also shows that the other tests would notice an error in the console.
func TestPolicy(t *testing.T) {
	p := open(t, report(t, list), "")
	p.do(chromedp.Evaluate[chromedp.Void](`document.addEventListener("securitypolicyviolation", e => document.title = e.effectiveDirective);
		new Image().src = "absent.png"`))
	p.until(`document.title == "img-src"`)
	if problems := p.close(); !slices.ContainsFunc(problems, func(s string) bool { return strings.Contains(s, "Content Security Policy") }) {
		t.Errorf("the refusal is not among %q", problems)
	}
}

// TestEveryPause steps through recordings of every sort, and compares each verdict with the terminal's.
func TestEveryPause(t *testing.T) {
	for _, name := range []string{"jdk11-g1-steady", "jdk17-g1-mixed", "jdk25-g1-evacfail", "jdk25-shenandoah-steady", "jdk25-zgc-steady"} {
		t.Run(name, func(t *testing.T) {
			var terminal struct {
				Pauses []struct{ Explanation string }
			}
			if err := json.Unmarshal(run(t, 0, "jfrdump", "gc", "--json", recording(name)), &terminal); err != nil || len(terminal.Pauses) == 0 {
				t.Fatalf("%d pauses, %v", len(terminal.Pauses), err)
			}
			p := open(t, report(t, recording(name)), "")
			var want []string
			for _, pause := range terminal.Pauses {
				want = append(want, pause.Explanation)
			}
			got := eval[[]string](p, `(async () => {
				const sentences = [];
				for (let key = "Home"; sentences.length < %d; key = "ArrowRight") {
					await new Promise(shown => {
						new MutationObserver(shown).observe(document.querySelector("#spoken"), {childList: true});
						document.querySelector(%q).dispatchEvent(new KeyboardEvent("keydown", {key}));
					});
					await new Promise(requestAnimationFrame);
					sentences.push(document.querySelector("#pause-sentence").textContent);
				}
				return sentences;
			})()`, len(want), chart)
			slices.Sort(got)
			if slices.Sort(want); !slices.Equal(got, want) {
				t.Errorf("the page says\n%s\nand the terminal\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}

func TestMissingEvents(t *testing.T) {
	p := open(t, report(t, recording("jdk11-g1-steady")), "")
	p.shows("#pause .note", "This JVM has no per-worker events")
	p.lists(".names .lane")
	p.lists("[data-lanes]")
	p.press(lanes, kb.ArrowRight)
	p.shows("#tip", "young", "100.0% of the pause")

	p = open(t, report(t, "--from", "1h", list), "")
	p.shows("h1", "No pauses")
	p.shows(".note", "It covers none of the time")
	p.lists("canvas")

	p = open(t, report(t, "--to", "1ms", list), "")
	p.shows("h1", "No pauses")
	p.lists(".note") // the recording says that it would have had them
	p.lists("canvas")
}

func TestManyWorkersAndPauses(t *testing.T) {
	path := filepath.Join(t.TempDir(), "many.jfr")
	run(t, 0, "jfrgen", "--workers", "64", "--collections", "250", "-o", path)
	p := open(t, report(t, path), "#gc=0")
	if got := p.texts(".names .lane"); len(got) != 64 || got[10] != "worker 10" {
		t.Errorf("the lanes are %q", got)
	}
	p.shows("#kept", "kept their full detail")
	for range 20 {
		if p.press(chart, kb.ArrowRight); len(p.texts("#pause-detail")) == 0 {
			break
		}
	}
	p.shows("#pause-notes", "this pause has only its verdict", "jfrdump gc --id")
	p.until(`location.hash == "#gc=" + document.querySelector("#pause-title").innerText.match(/\d+/)[0]`)
}

func TestComparison(t *testing.T) {
	p := open(t, comparison(t, 1, steady, list), "")
	p.shows("h1", "Regression.")
	p.shows("#distributions tr", "young", "ObjCopy", "Termination")
	if eval[bool](p, `[...document.querySelectorAll(".strips")].some(row => !row.querySelector("[data-side=base] circle") || !row.querySelector("[data-side=new] circle"))`) {
		t.Error("a row lacks a side's distribution")
	}
	p.lists(".names .lane", slices.Repeat([]string{"worker 0", "worker 1", "worker 2", "worker 3"}, 2)...)

	// On one time scale the base's pause is over when the new one is half done.
	p.hover(p.inLane(0, 0.6))
	p.lists("#tip")
	p.hover(p.inLane(4, 0.6))
	p.shows("#tip", "worker 0")
}
