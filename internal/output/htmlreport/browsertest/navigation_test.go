package browsertest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestBackReturnsToTheLinkedView(t *testing.T) {
	const link = "#gc=13&ns=445760-5794875"
	page := report(t, list)
	for name, leave := range map[string]func(*tab){
		"later":     func(p *tab) { p.click("#later") },
		"the chart": func(p *tab) { p.clickAt(p.at(chart, 0.97, 0.45)) },
		"the list":  func(p *tab) { p.click("#longest a:last-of-type") },
		"a key":     func(p *tab) { p.press(chart, kb.ArrowRight+kb.ArrowRight) },
		"zooming":   func(p *tab) { p.press(lanes, "++") },
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, page, link)
			leave(p)
			p.until(fmt.Sprintf(`location.hash != %q`, link))
			p.back(link)
			p.selects("13")
			p.until(`document.querySelector(".range").value.startsWith("5.35 ms from 4")`)
		})
	}
}

func TestALinkKeepsTheViewAndScrollsToIt(t *testing.T) {
	p := open(t, report(t, list), "")
	p.drag(chart, 0.4, 0.7)
	p.click("#log")
	p.click("[data-lanes=thread]")
	ticks := p.drawn(chart)
	p.do(chromedp.EmulateViewport(1280, 500))
	p.reload("t=", "scale=log", "lanes=thread")
	p.lists("[aria-pressed=true]", "Log scale", "By thread")
	if got := p.drawn(chart); !slices.Equal(got, ticks) || slices.Contains(got, "50 ms") {
		t.Errorf("the link's chart has %q, want %q", got, ticks)
	}
	if !p.isOnScreen("#pause-title") || p.isOnScreen("h1") {
		t.Error("the link did not scroll to the pause")
	}

	p = openSized(t, comparison(t, 1, steady, recording("jdk17-g1-mixed")), "", 1280, 500)
	p.click("[data-pair]:last-child")
	p.click("[data-zoom=in]")
	want := p.texts("[data-pair][aria-pressed=true], .side h3, .range")
	p.reload("kind=", "ns=")
	p.lists("[data-pair][aria-pressed=true], .side h3, .range", want...)
	if !p.isOnScreen("#typical h2") {
		t.Error("the link did not scroll to the typical pauses")
	}
}

// holdsStill clicks a control some times without moving the pointer, and checks that it stays there.
func (p *tab) holdsStill(selector string, times int) {
	p.t.Helper()
	p.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`document.querySelector(%q).scrollIntoView({block: "center"})`, selector)))
	start := p.at(selector, 0.5, 0.5)
	for i := range times {
		p.clickAt(start)
		p.do()
		if now := p.at(selector, 0.5, 0.5); math.Hypot(now.X-start.X, now.Y-start.Y) >= 1 {
			p.t.Fatalf("after click %d, %s has moved from %v to %v", i+1, selector, start, now)
		}
	}
}

func TestNoControlMovesUnderThePointer(t *testing.T) {
	page, compared := analysis(t, recording("jdk17-g1-mixed")), comparison(t, 1, steady, recording("jdk17-g1-mixed"))
	for _, width := range []int64{1280, 390} {
		p := openSized(t, page, "#gc=0&profile=alloc", width, 800)
		p.holdsStill("#pause [data-zoom=in]", 3)
		p.until(`(range => range && range[2] - range[1] > 0)(location.hash.match(/ns=(\d+)-(\d+)/))`)
		p.holdsStill("#later", 25)
		for _, control := range []string{
			"#earlier", "#pause-phases input", "#pause-steps input", "[data-lanes=thread]", "#breakdown input", "#chart [data-zoom=in]", "#log", "#code [data-zoom=in]", "#code [data-zoom=reset]",
			"#methods tr:nth-child(2) button", "#classes tr:nth-child(2) button", "#callers", "#whole", "[data-profile=cpu]",
		} {
			p.holdsStill(control, 3)
		}
		p = openSized(t, compared, "", width, 800)
		for _, control := range []string{"[data-zoom=in]", "[data-pair]:last-child", "[data-pair]:nth-child(2)", "[data-lanes=thread]"} {
			p.holdsStill(control, 3)
		}
	}

	p := open(t, report(t, list), "")
	p.holdsStill("#pause [data-zoom=in]", 3)
	p.shows(".range", "3.00 ms from")
}

func TestZoomKeepsBothPausesInView(t *testing.T) {
	p := open(t, comparison(t, 1, steady, list), "")
	for range 5 {
		p.click("[data-zoom=in]")
	}
	p.press(lanes, "+")
	for _, lane := range []int{0, 4} {
		p.hover(p.inLane(lane, 0.5))
		p.shows("#tip", "worker 0")
	}
}

func TestDoubleClickOnlyShowsAll(t *testing.T) {
	p := open(t, report(t, list), "#gc=2&t=200000000_300000000")
	worst := p.highestMarker()
	p.clickAt(worst)
	p.selects("13")
	p.back("#gc=2&t=200000000_300000000")
	p.selects("2")

	p.do(chromedp.MouseClickXY(worst.X, worst.Y), chromedp.MouseClickXY(worst.X, worst.Y, chromedp.ClickCount(2)))
	p.until(`!location.hash.includes("t=2")`)
	p.selects("2")
	p.shows("#picked", "GC(2) young")
	p.draws(chart, "50 ms", "350 ms")
	p.back("#gc=2&t=200000000_300000000")
}

func TestTheListKeepsTheLanesUnit(t *testing.T) {
	p := open(t, report(t, list), "#gc=2&lanes=thread")
	p.click("#longest a")
	p.selects("13")
	p.shows(".names .lane", "GC Thread#0")
	p.until(`location.hash == "#gc=13&lanes=thread"`)
}

func TestAKeyThatScrollsKeepsTheTip(t *testing.T) {
	p := openSized(t, report(t, list), "#gc=13", 1280, 300)
	p.press(lanes, kb.ArrowRight)
	p.do(chromedp.Evaluate[chromedp.Void](`scrollTo(0, 0)`))
	p.lists("#tip")
	p.do(chromedp.KeyEvent(kb.ArrowDown))
	p.do()
	if eval[float64](p, "scrollY") == 0 {
		t.Error("the key did not scroll")
	}
	p.shows("#tip", "Termination 16.9 ms")
}
