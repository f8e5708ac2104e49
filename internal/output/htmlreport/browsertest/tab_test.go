package browsertest

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// A tab is an open page. Its test fails if the page writes to the console or makes a request.
type tab struct {
	t     testing.TB
	ctx   context.Context
	close func() (problems []string)

	mu       sync.Mutex
	problems []string
}

// open opens a page in a window that is tall enough for most of it.
func open(t testing.TB, path, fragment string) *tab {
	t.Helper()
	return openSized(t, path, fragment, 1280, 1800)
}

func openSized(t testing.TB, path, fragment string, width, height int64) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	p := &tab{t: t, ctx: ctx}
	file := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	var watchers sync.WaitGroup
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	watchers.Go(func() {
		for m, err := range messages {
			p.note(err, "console: "+m.Text)
		}
	})
	watchers.Go(func() {
		for r, err := range requests {
			if err == nil && r.Request.URL != file.String() && !strings.HasPrefix(r.Request.URL, "data:") {
				p.note(nil, "request: "+r.Request.URL)
			}
		}
	})
	p.close = func() []string {
		_ = chromedp.Do(ctx, chromedp.Evaluate[chromedp.Void](twoFrames, chromedp.EvalAwaitPromise)) // a broken tab has failed the test already
		cancel()
		closeTab()
		watchers.Wait()
		p.close = func() []string { return nil }
		return p.problems
	}
	t.Cleanup(func() {
		for _, problem := range p.close() {
			t.Error(problem)
		}
	})
	p.do(chromedp.EmulateViewport(width, height), chromedp.Navigate(file.String()+fragment))
	p.ready()
	return p
}

func (p *tab) note(err error, problem string) {
	if errors.Is(err, context.Canceled) {
		return
	} else if err != nil {
		problem = err.Error()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.problems = append(p.problems, problem)
}

const twoFrames = `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => done())))`

func (p *tab) ready() {
	p.t.Helper()
	p.until(`"ready" in document.body.dataset`)
	p.do()
}

// do takes the steps and waits until the page has drawn their outcome.
func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, append(steps, chromedp.Evaluate[chromedp.Void](twoFrames, chromedp.EvalAwaitPromise))...); err != nil {
		p.t.Fatal(err)
	}
}

func (p *tab) until(condition string) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, chromedp.Poll[chromedp.Void](condition)); err != nil {
		p.t.Fatalf("waiting for %s: %v\nThe fragment is %q.", condition, err, eval[string](p, "location.hash"))
	}
}

func eval[T any](p *tab, format string, args ...any) T {
	p.t.Helper()
	v, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatal(err)
	}
	return v
}

// texts returns the text of each visible element that matches, with single spaces.
func (p *tab) texts(selector string) []string {
	p.t.Helper()
	return eval[[]string](p, `[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => e.innerText.replace(/\s+/g, " ").trim())`, selector)
}

// shows checks that a visible element that matches contains each of the texts.
func (p *tab) shows(selector string, want ...string) {
	p.t.Helper()
	got := p.texts(selector)
	for _, text := range want {
		if !slices.ContainsFunc(got, func(s string) bool { return strings.Contains(s, text) }) {
			p.t.Errorf("%s does not show %q, but %q", selector, text, got)
		}
	}
}

func (p *tab) lists(selector string, want ...string) {
	p.t.Helper()
	if got := p.texts(selector); !slices.Equal(got, want) {
		p.t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

// selects waits until the page and its fragment have a pause with the given key.
func (p *tab) selects(key string) {
	p.t.Helper()
	id, _, _ := strings.Cut(key, ".")
	p.until(fmt.Sprintf(`location.hash.split("&")[0] == "#gc=%s" && document.querySelector("#pause-title").innerText.startsWith("GC(%s)")`, key, id))
	p.do()
}

func (p *tab) click(selector string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p *tab) press(selector, keys string) {
	p.t.Helper()
	p.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

func (p *tab) hover(at point) {
	p.t.Helper()
	p.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at.X, at.Y))
}

// at returns a point of an element, at shares of its width and height.
func (p *tab) at(selector string, across, down float64) point {
	p.t.Helper()
	return eval[point](p, `(box => ({x: box.left + box.width * %g, y: box.top + box.height * %g}))(document.querySelector(%q).getBoundingClientRect())`, across, down, selector)
}

func (p *tab) clickAt(at point) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(at.X, at.Y))
}

// drag drags across a canvas from one share of its width to another.
func (p *tab) drag(selector string, from, to float64) {
	p.t.Helper()
	a, b := p.at(selector, from, 0.5), p.at(selector, to, 0.5)
	p.do(chromedp.DragAndDropXY(a.X, a.Y, b.X, b.Y))
}

// back goes back in the history, and waits for a fragment.
func (p *tab) back(want string) {
	p.t.Helper()
	p.do(chromedp.Evaluate[chromedp.Void](`history.back()`))
	p.until(fmt.Sprintf(`location.hash == %q`, want))
	p.do()
}

// reload opens the same URL anew, once its fragment has each of the texts.
func (p *tab) reload(want ...string) {
	p.t.Helper()
	for _, text := range want {
		p.until(fmt.Sprintf(`location.hash.includes(%q)`, text))
	}
	url := eval[string](p, `location.href`)
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(url))
	p.ready()
}

func (p *tab) isOnScreen(selector string) bool {
	p.t.Helper()
	return eval[bool](p, `(box => box.top >= 0 && box.top < innerHeight - 20 && box.right <= innerWidth)(document.querySelector(%q).getBoundingClientRect())`, selector)
}

// emulate sets the medium, "" or "print", and the colour scheme.
func (p *tab) emulate(medium, scheme string) {
	p.t.Helper()
	media := emulation.SetEmulatedMediaParams{Media: medium, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, media); err != nil {
		p.t.Fatal(err)
	}
	p.do()
}

// drawn returns the texts that a canvas has when it is drawn again.
func (p *tab) drawn(selector string) []string {
	p.t.Helper()
	return eval[[]string](p, `(async () => {
		const pens = CanvasRenderingContext2D.prototype, fillText = pens.fillText, texts = [];
		pens.fillText = function (text, ...rest) {
			if (text && this.canvas.matches(%q)) texts.push(text);
			fillText.call(this, text, ...rest);
		};
		dispatchEvent(new Event("resize"));
		await %s;
		pens.fillText = fillText;
		return texts;
	})()`, selector, twoFrames)
}

func (p *tab) draws(selector string, want ...string) {
	p.t.Helper()
	got := p.drawn(selector)
	for _, text := range want {
		if !slices.Contains(got, text) {
			p.t.Errorf("%s does not draw %q, but %q", selector, text, got)
		}
	}
}

// inLane returns the point of the first row of a worker's lane, counted from 0 over the page, at a share of its width.
func (p *tab) inLane(lane int, share float64) point {
	p.t.Helper()
	return eval[point](p, `{
		const label = document.querySelectorAll(".names .lane")[%d];
		const canvas = label.closest(".lanes").querySelector("canvas").getBoundingClientRect();
		({x: canvas.left + canvas.width * %g, y: label.getBoundingClientRect().top + 2})
	}`, lane, share)
}

// pixels is a function that copies a canvas, since reading the page's own would slow it and warn.
const pixels = `(canvas => {
	const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
	pen.drawImage(canvas, 0, 0);
	return pen.getImageData(0, 0, canvas.width, canvas.height).data;
})`

// colourAt returns the colour of the canvas at a point, as "#rrggbbaa".
func (p *tab) colourAt(at point) string {
	p.t.Helper()
	return eval[string](p, `{
		const [x, y] = [%g, %g], canvas = document.elementFromPoint(x, y), box = canvas.getBoundingClientRect();
		const scale = canvas.width / canvas.clientWidth, i = 4 * scale * (Math.floor(y - box.top) * canvas.width + Math.floor(x - box.left));
		"#" + [...%s(canvas).slice(i, i + 4)].map(n => n.toString(16).padStart(2, "0")).join("")
	}`, at.X, at.Y, pixels)
}

// highestMarker returns the topmost point of the pause chart that has a strong colour.
func (p *tab) highestMarker() point {
	p.t.Helper()
	return eval[point](p, `{
		const canvas = document.querySelector("#chart canvas"), box = canvas.getBoundingClientRect(), data = %s(canvas);
		const i = data.findIndex((_, i) => i %% 4 == 0 && data[i + 3] == 255 && Math.abs(data[i] - data[i + 2]) > 100) / 4;
		({x: box.left + i %% canvas.width, y: box.top + Math.floor(i / canvas.width)})
	}`, pixels)
}
