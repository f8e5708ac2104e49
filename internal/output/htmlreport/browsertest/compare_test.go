package browsertest

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestANewKindOfPauseIsShown(t *testing.T) {
	p := open(t, comparison(t, 1, steady, shared(t, "gc/jdk25-g1-systemgc.jfr")), "")
	p.lists("[data-pair]", "full", "young")
	p.shows(".side:last-child", "full, 19.6 ms", "jdk25-g1-systemgc.jfr", "The whole heap was collected")
	p.shows(".side:first-child", "This side has no such pause", "jdk25-g1-steady.jfr.gz")
	p.draws(".side:last-child canvas", "full  19.6 ms")
	p.click("[data-pair]:last-child")
	p.shows(".side:last-child h3", "young")
	p.lists(".remark", "", "")
}

func TestATypicalPauseNamesItsFile(t *testing.T) {
	rerun := recording("jdk25-g1-steady-rerun")
	p := open(t, comparison(t, 1, "--base", steady, rerun, "--new", list), "")
	p.shows(".side:first-child h3", "from "+root+"/testdata/recordings/jdk25-g1-steady")
	p.shows(".side:last-child h3", "from "+list)
}

const overflowing = `[...document.querySelectorAll("table, .strips, canvas")].filter(e => e.getBoundingClientRect().right > document.documentElement.clientWidth).length`

func TestPrinting(t *testing.T) {
	const a4 = 718 // pixels between the usual margins
	for _, page := range []string{comparison(t, 1, steady, list), analysis(t, list)} {
		p := open(t, page, "")
		p.emulate("", "dark")
		p.do(chromedp.EmulateViewport(a4, 6000))
		p.emulate("print", "dark")
		if n := eval[int](p, overflowing); n > 0 {
			t.Errorf("%d tables and plots run off the paper", n)
		}
		if got := eval[string](p, `getComputedStyle(document.querySelector(".card")).backgroundColor`); got != "rgb(255, 255, 255)" {
			t.Errorf("a card is %s", got)
		}
		var isLight bool
		for lane := range len(p.texts(".names .lane")) {
			isLight = isLight || p.colourAt(p.inLane(lane, 0.5)) == copying
		}
		if !isLight {
			t.Error("the swimlanes are not in their light colours")
		}
		if !eval[bool](p, `[...document.querySelectorAll(".strips")].every(plot => plot.clientWidth > 80)`) {
			t.Error("a row's plot has no room")
		}
	}
}

func TestNarrowTables(t *testing.T) {
	p := openSized(t, comparison(t, 1, steady, list), "", 390, 4000)
	p.shows(".regression > :nth-child(7)", "slower: REGRESSION")
	if n := eval[int](p, overflowing); n > 0 || !p.isOnScreen(".regression > :nth-child(7)") {
		t.Errorf("the verdict is hidden, or %d tables and plots are cut", n)
	}

	p = openSized(t, analysis(t, list), "", 390, 4000)
	const signed = `[...document.querySelectorAll(".scroll")].filter(e => e.scrollWidth > e.clientWidth + 1).map(e => getComputedStyle(e, "::before").content)`
	p.until(fmt.Sprintf(`(signs => signs.length > 1 && signs.every(sign => sign.includes("Scroll sideways")))(%s)`, signed))
	if width := eval[int](p, "document.documentElement.scrollWidth"); width > 390 {
		t.Errorf("the page is %d wide", width)
	}
}
