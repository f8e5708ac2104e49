package browsertest

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	flames = "#flames canvas"
	strip  = "#strip canvas"

	application, platform, match = "#f7c873ff", "#c5d5eaff", "#e79ac6ff"
)

// inFlames returns a point of the flame graph, near the top of a row so that it is on no letter.
func (p *tab) inFlames(row int, share float64) point {
	p.t.Helper()
	at := p.at(flames, share, 0)
	return point{at.X, at.Y + float64(row)*18 + 3}
}

func TestFromAFindingToItsFlameGraph(t *testing.T) {
	p := openSized(t, analysis(t, shared(t, "problems/allocation.jfr.gz")), "#profile=cpu&at=findings", 1280, 800)
	p.shows(".finding:first-of-type h3", "allocation-rate")
	p.click(".finding .evidence a")
	p.until(`document.querySelector("[data-profile=alloc]").ariaPressed == "true"`)
	p.do()
	if !p.isOnScreen(flames) {
		t.Error("the link did not scroll to the flame graph")
	}
	p.lists("#sites tbody tr:first-child", "Problems$Rows.format:43 16.7 GiB 100%")
	p.draws(flames, "Problems$Rows.format")
	p.shows(".finding:first-of-type", "up to 6.54 ms at a time", "Its longest pause: GC(1), 6.54 ms")

	p.back("#profile=cpu&at=findings")
	p.until(`scrollY < 200`)
	p.click(".finding .sites a")
	p.until(`document.querySelector("#matched").textContent == "100% of that matches."`)
}

// A row is a name, a count and a total.
type row struct {
	name          string
	count, amount float64
}

// top runs the command that the page gives for its selection, grouped by a term.
func (p *tab) top(path, by string) (rows []row) {
	p.t.Helper()
	words := strings.Fields(p.texts("#command")[0])
	var table struct{ Rows [][]any }
	if err := json.Unmarshal(run(p.t, 0, "jfrdump", slices.Concat(words[1:len(words)-1], []string{"--json", "--by", by, path})...), &table); err != nil {
		p.t.Fatal(err)
	}
	for _, cells := range table.Rows {
		name, _ := cells[0].(string)
		count, _ := cells[1].(float64)
		amount, _ := cells[2].(float64)
		rows = append(rows, row{name, count, amount})
	}
	return rows
}

// agreesWithTop compares the page's total and its tables with those of top. A count may be off by some samples.
func (p *tab) agreesWithTop(path string, slack float64) {
	p.t.Helper()
	total := eval[[2]float64](p, `(data => [+data.count, +data.amount])(document.querySelector("#total").dataset)`)
	byCount := !strings.Contains(p.texts("#total")[0], " in ")
	near := func(got, want float64) bool {
		return math.Abs(got-want) <= want*1e-6+total[0]+slack*total[1]/max(total[0], 1)
	}
	for table, by := range map[string]string{"#sites": "site", "#methods": "method"} {
		var sum row
		weights := make(map[string]float64)
		for _, r := range p.top(path, by) {
			sum.count, sum.amount, weights[r.name] = sum.count+r.count, sum.amount+r.amount, r.amount
			if byCount {
				weights[r.name] = r.count
			}
		}
		if math.Abs(total[0]-sum.count) > slack || !byCount && !near(total[1], sum.amount) {
			p.t.Fatalf("%s: the page has %v, and top %v", p.texts("#command"), total, sum)
		}
		shown := eval[map[string]float64](p, `Object.fromEntries([...document.querySelectorAll("%s tbody tr:has(button:enabled)")].map(tr => [tr.querySelector("button").title, +tr.dataset.weight]))`, table)
		for name, weight := range shown {
			if want, known := weights[name]; (known || strings.HasSuffix(name, ")")) && (byCount && weight != want || !near(weight, want)) {
				p.t.Errorf("%s: %s has %v for %s, and top %v", p.texts("#command"), table, weight, name, want)
			}
		}
	}
}

func TestASelectionEqualsTop(t *testing.T) {
	for _, name := range []string{
		"problems/allocation.jfr.gz", "problems/lock.jfr.gz", "problems/exceptions.jfr.gz", "problems/pinned.jfr.gz", "problems/leak-g1.jfr.gz",
		"public/goland-multichunk.jfr.gz", "public/wall.jfr.gz", "odd/cat-jdk17-jdk25.jfr",
	} {
		t.Run(name, func(t *testing.T) {
			path := shared(t, name)
			p := openSized(t, analysis(t, path), "", 1280, 2400)
			for _, kind := range eval[[]string](p, `[...document.querySelectorAll("[data-profile]")].map(b => b.dataset.profile)`) {
				slack := 0.0
				if name == "public/wall.jfr.gz" {
					slack = 20 // each idle thread's batch of samples is cut at both ends
				}
				p.click("[data-profile=" + kind + "]")
				p.until(fmt.Sprintf(`document.querySelector("#command").textContent.startsWith("jfrdump top %s")`, kind))
				p.agreesWithTop(path, 0)
				all := p.texts("#command")
				for _, canvas := range []string{chart, strip} {
					p.drag(canvas, 0.23, 0.81)
					if p.shows("#when", "from ", "Time counts in steps of 1 ms"); slices.Equal(p.texts("#command"), all) {
						t.Fatalf("a drag in %s selected nothing", canvas)
					}
					p.agreesWithTop(path, slack)
				}
				p.click("#code [data-zoom=reset]")
			}
		})
	}
}

// events returns a recording of events given as text.
func events(t *testing.T, lines ...string) string {
	t.Helper()
	return write(t, "events.jfr", run(t, 0, "jfrgen", "--input", write(t, "events.jsonl", []byte(strings.Join(lines, "\n"))), "-o", "-"))
}

func allocation(ms, bytes int, class string, frames ...string) string {
	return fmt.Sprintf(`{"type":"jdk.ObjectAllocationOutsideTLAB","values":{"startTime":"%d.5ms","allocationSize":%d,"objectClass":%q,"stackTrace":["%s"]}}`,
		ms, bytes, class, strings.Join(frames, `","`))
}

// shop has three quarters of its bytes in Cart.add, a third of those through Batch.run.
func shop(t *testing.T) string {
	return events(t,
		allocation(1, 512, "java.lang.Object[]", "java.util.ArrayList.grow", "shop.Cart.add:7", "shop.Web.serve", "shop.Main.main"),
		allocation(2, 256, "shop.Item", "shop.Cart.add:8", "shop.Cart.add:9", "shop.Batch.run", "shop.Main.main"),
		allocation(3, 256, "byte[]", "shop.Log.write:3", "shop.Web.serve", "shop.Main.main"))
}

func TestFlameGraph(t *testing.T) {
	path, alone := shop(t), filepath.Join(t.TempDir(), "flames.html")
	run(t, 0, "jfrdump", "export", "--format", "flamegraph", path, "-o", alone)
	if size := len(read(t, alone)); size > 100_000 {
		t.Errorf("a flame graph of three stacks takes %d bytes", size)
	}
	for _, page := range []string{alone, analysis(t, path)} {
		p := open(t, page, "")
		p.lists("#pause, #longest")
		p.lists("#total", "1.0 KiB in 3 samples")
		p.lists("#sites tbody tr", "Cart.add:7 768 B 75%", "Log.write:3 256 B 25%")
		p.shows("#methods tbody tr", "ArrayList.grow 512 B 50% 50%", "Cart.add 256 B 25% 75%")
		if got := [2]string{p.colourAt(p.inFlames(3, 0.4)), p.colourAt(p.inFlames(4, 0.4))}; got != [2]string{application, platform} {
			t.Errorf("the application and the JDK are %v", got)
		}
		p.hover(p.inFlames(2, 0.5))
		p.shows("#tip", "shop.Web.serve()", "768 B in 2 samples, or 75%")

		p.clickAt(p.inFlames(2, 0.9))
		p.shows("#focus", "zoomed to Batch.run")
		p.reload("frame=")
		if got := p.drawn(flames); !slices.Equal(got, []string{"all", "Main.main", "Batch.run", "Cart.add", "Cart.add"}) {
			t.Errorf("zoomed, the graph has %q", got)
		}

		p.click("#sites button")
		p.shows("#focus", "Callers of Cart.add")
		p.hover(p.inFlames(1, 0.9))
		p.shows("#tip", "shop.Cart.add()", "256 B in 1 sample")
		p.hover(p.inFlames(1, 0.1))
		p.shows("#tip", "shop.Web.serve()", "512 B in 1 sample")

		p.press(flames, "0")
		p.press("#find", "LOG.wr")
		p.lists("#matched", "25% of that matches.")
		if got := p.colourAt(p.inFlames(3, 0.7)); got != match {
			t.Errorf("the frame that was found is %s", got)
		}

		p.click("#classes button")
		p.lists("#total", "512 B in 1 sample")
		p.hover(point{})
		p.press(flames, kb.ArrowDown+kb.ArrowDown+"c")
		p.shows("#focus", "Callers of Web.serve", "only Object[]")
	}
}

func TestFromAPauseToWhatAllocatedBeforeIt(t *testing.T) {
	var lines []string
	for id, method := range []string{"app.Warm.up", "app.Import.load", "app.Idle.tick"} {
		for i := range []int{30, 30, 2}[id] {
			lines = append(lines, allocation(100*id+20+i, 1<<20, "byte[]", method, "app.Main.main"))
		}
		for _, event := range []string{"GCPhasePause", "GarbageCollection"} {
			lines = append(lines, fmt.Sprintf(`{"type":"jdk.%s","values":{"startTime":"%dms","duration":"%dms","gcId":%d,"name":"G1New"}}`, event, 100*id+90, 1+id%2*5, id))
		}
	}
	p := openSized(t, analysis(t, events(t, lines...)), "#gc=1", 1280, 800)
	p.click("#pause .before")
	p.until(`location.hash.includes("before=1")`)
	p.lists("#sites tbody tr", "Import.load 30.0 MiB 100%")
	p.shows("#when", "from 91 ms to 190 ms. Before GC(1)", "since GC(0).")
	if !p.isOnScreen(flames) {
		t.Error("the link did not scroll to the flame graph")
	}
	p.reload()
	p.shows("#when", "Before GC(1)")

	p.click("#longest a[href='#gc=0']")
	p.until(`location.hash.includes("before=0")`)
	p.lists("#sites tbody tr", "Warm.up 30.0 MiB 100%")
	p.click("#later")
	p.selects("1")
	p.press(chart, kb.ArrowRight)
	p.until(`location.hash.includes("before=2")`)
	p.shows("#when", "since GC(0), to have 20 samples.")
	p.lists("#total", "32.0 MiB in 32 samples")
}

func TestAMethodsNameStaysText(t *testing.T) {
	const name = `</script><img onerror=console.error('ran') src=x>`
	sample := fmt.Sprintf(`{"type":"jdk.JavaMonitorEnter","values":{"duration":"2s","monitorClass":"app.<b>","stackTrace":[{"method":{"type":"app.Evil","name":%q,"descriptor":"()V"}}]}}`, name)
	path, alone := events(t, sample, sample), filepath.Join(t.TempDir(), "flames.html")
	run(t, 0, "jfrdump", "export", "--format", "flamegraph", path, "-o", alone)
	for _, page := range []string{alone, analysis(t, path)} {
		p := open(t, page, "")
		if page != alone {
			p.shows("#findings", name)
			p.click(".finding .sites a")
			p.until(`document.querySelector("#matched").textContent == "100% of that matches."`)
		}
		p.click("#methods button")
		p.reload("callers=")
		p.hover(p.inFlames(0, 0.5))
		for _, selector := range []string{"#tip", "#sites", "#methods", "#focus"} {
			p.shows(selector, name)
		}
		p.draws(flames, "Evil."+name)
		if n := eval[int](p, `document.querySelectorAll("img, #classes b").length`); n != 0 {
			t.Errorf("recorded text became %d elements", n)
		}
	}
}

func TestASitesLinkKeepsItsClass(t *testing.T) {
	p := open(t, analysis(t, list), "")
	const site = ".sites a[href*='class=']"
	share, _, _ := strings.Cut(p.texts(".sites li:has(a[href*='class='])")[0], " ")
	p.click(site)
	p.until(`location.hash.includes("class=")`)
	p.shows("#matched", share+" ")
}

func TestEveryLinkOfAFindingLeadsToItsEvidence(t *testing.T) {
	paths, err := filepath.Glob(shared(t, "problems/*.jfr.gz"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("%d recordings, %v", len(paths), err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			p := openSized(t, analysis(t, path), "", 1280, 800)
			p.lists(".finding:not(:has(.evidence a))")
			for i, target := range eval[[]string](p, `[...document.querySelectorAll(".evidence a")].map(a => a.getAttribute("href"))`) {
				key, value, _ := strings.Cut(strings.Split(target[1:], "&")[0], "=")
				evidence := map[string]string{
					"profile": "[data-profile='" + value + "'][aria-pressed=true]", "track": ".caption.pointed",
					"gc": "#pause-title", "stop": "#picked :is([data-reason=stop], [data-reason=stall])", "at": "#about",
				}[key]
				p.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`scrollTo(0, 0); document.querySelectorAll(".evidence a")[%d].click()`, i)))
				p.until(fmt.Sprintf(`location.hash.includes(%q) && (e => e && e.getBoundingClientRect().top >= 0 && e.getBoundingClientRect().top < innerHeight)(document.querySelector(%q))`,
					key+"="+value, evidence))
			}
		})
	}
}
