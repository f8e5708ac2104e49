package flame_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/flame"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
)

type wait struct {
	start, length time.Duration
	frames        []string // innermost first
}

// waits has one stack with a third of the events, and hundreds of rare ones.
func waits() (all []wait, text string) {
	random := rand.New(rand.NewPCG(1, 2))
	var lines strings.Builder
	for i := range 3000 {
		w := wait{time.Duration(random.Int64N(10e9)), time.Duration(random.Int64N(1 << random.IntN(31))), []string{"a.Heavy.lock", "a.Main.run"}}
		if i%3 > 0 {
			w.frames = []string{fmt.Sprint("a.Site.m", random.IntN(30)), fmt.Sprint("a.Mid.m", random.IntN(30)), "a.Main.run"}
		}
		all = append(all, w)
		fmt.Fprintf(&lines, `{"type":"jdk.JavaMonitorEnter","values":{"startTime":"%dns","duration":"%dns","stackTrace":["%s"]}}`+"\n", w.start, w.length, strings.Join(w.frames, `","`))
	}
	return all, lines.String()
}

func build(t *testing.T, l flame.Limits, recordings ...[]byte) *flame.Graph {
	t.Helper()
	b := flame.NewBuilder(flame.Options{Options: profile.Options{StackDepth: math.MaxInt}, Limits: l})
	for _, recording := range recordings {
		testenv.Must(t, pass.Run(readtest.Bytes(t, recording), b.Consumer()))
	}
	return b.Graph()
}

// within sums the cells from one step up to another.
func within(g *flame.Graph, from, to int64) (count int64, amount float64) {
	for _, c := range g.Cells {
		if c.Last < from || c.First >= to {
			continue
		}
		count += c.Count
		for step := max(c.First, from); step <= min(c.Last, to-1); step++ {
			switch {
			case c.First == c.Last:
				amount += float64(c.Amount)
			case step == c.First:
				amount += c.Head
			case step == c.Last:
				amount += c.Tail
			default:
				amount += (float64(c.Amount) - c.Head - c.Tail) / float64(c.Last-c.First-1)
			}
		}
	}
	return count, amount
}

func path(g *flame.Graph, node uint32) (names []string) {
	for ; node != 0; node = g.Nodes.Values[node].Parent {
		names = append(names, g.Frames.Values[g.Nodes.Values[node].Frame].Name)
	}
	return names
}

func TestLimitsCostDetailButNoWeight(t *testing.T) {
	all, text := waits()
	recording := jfrtest.RecordText(t, text)
	for _, test := range []struct {
		limits           flame.Limits
		coarse, merged   bool
		keepsEverySite   bool
		keepsTheHeaviest bool
	}{
		{flame.Limits{Nodes: 1e4, Stacks: 1e4, Cells: 1e4}, false, false, true, true},
		{flame.Limits{Nodes: 100, Stacks: 1e4, Cells: 1e4}, false, true, true, true},
		{flame.Limits{Nodes: 1e4, Stacks: 1e4, Cells: 2500}, true, false, true, true},
		{flame.Limits{Nodes: 30, Stacks: 20, Cells: 200}, true, true, false, true},
		{flame.Limits{Nodes: 2, Stacks: 1, Cells: 1}, true, true, false, false},
	} {
		g := build(t, test.limits, recording, recording)
		if size, l := g.Size(), test.limits; size.Nodes > l.Nodes || size.Stacks > l.Stacks || size.Cells > l.Cells || g.Step() > time.Millisecond != test.coarse {
			t.Errorf("within %+v the graph has %+v, in steps of %v", l, size, g.Step())
		}
		steps := int64(11*time.Second/g.Step()) + 1
		for _, window := range [][2]int64{{0, steps + 1e6/int64(g.Step()/time.Millisecond)}, {steps / 3, steps/3 + 1}, {steps / 4, steps/2 + 1}} {
			from, to := time.Duration(window[0])*g.Step(), time.Duration(window[1])*g.Step()
			var count int64
			var amount time.Duration
			for _, w := range all {
				if w.start+w.length >= from && w.start < to {
					count, amount = count+2, amount+2*(min(w.start+w.length, to)-max(w.start, from))
				}
			}
			if gotCount, got := within(g, window[0], window[1]); gotCount != count || math.Abs(got-float64(amount)) > 1 {
				t.Errorf("within %+v, from %v to %v: %d waits of %.0f ns, want %d of %d", test.limits, from, to, gotCount, got, count, amount)
			}
		}

		var heavy, merged, withoutSite int64
		for _, c := range g.Cells {
			s := g.Stacks.Values[c.Stack]
			switch names := path(g, s.Node); {
			case slices.Equal(names, []string{"a.Heavy.lock()", "a.Main.run()"}):
				heavy += c.Count
			case names[0] == "(merged)":
				merged += c.Count
			}
			if g.Places.Values[s.Place].Site == flame.Merged {
				withoutSite += c.Count
			}
		}
		if heavy == 2000 != test.keepsTheHeaviest || merged > 0 != test.merged || withoutSite == 0 != test.keepsEverySite {
			t.Errorf("within %+v, %d waits are in the heavy stack, %d are merged, and %d have lost their site", test.limits, heavy, merged, withoutSite)
		}
	}
}

func TestFrames(t *testing.T) {
	const native = `{"method":{"type":%q,"name":%q,"descriptor":"()L;"}},`
	frames := fmt.Sprintf(native, "", "/home/me/lib/libz.so") + fmt.Sprintf(native, `C:\me\zip`, "Ratio::operator/") + fmt.Sprintf(native, "", "I2C/C2I adapters")
	g := build(t, flame.Limits{Nodes: 100, Stacks: 100, Cells: 100}, jfrtest.RecordText(t,
		`{"type":"jdk.ExecutionSample","values":{"stackTrace":{"truncated":true,"frames":[`+frames+`"java.util.zip.Deflater.deflate","a.Zip.run:4"]}}}`))
	var got []flame.Frame
	for _, n := range g.Nodes.Values[1:] {
		got = append(got, g.Frames.Values[n.Frame])
	}
	want := []flame.Frame{
		{"(truncated)", flame.Nobody}, {"a.Zip.run()", flame.Application}, {"java.util.zip.Deflater.deflate()", flame.Platform},
		{"I2C/C2I adapters()", flame.Native}, {"zip.Ratio::operator/()", flame.Native}, {"libz.so()", flame.Native},
	}
	if p := g.Places.Values[0]; !slices.Equal(got, want) || g.Frames.Values[p.Site] != want[1] || p.Line != 4 || g.Frames.Values[p.Method] != want[5] {
		t.Errorf("the frames are %v, and the place is %+v", got, p)
	}
}
