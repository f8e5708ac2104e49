package pprof

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	pprof "github.com/google/pprof/profile"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

var must = testenv.Must

// build writes the default profile of the inputs, and reads it back with pprof's parser.
func build(t *testing.T, inputs ...*jfrreader.Reader) *pprof.Profile {
	t.Helper()
	b := profile.NewBuilder(profile.Options{StackDepth: math.MaxInt, Labels: true})
	for _, r := range inputs {
		must(t, pass.Run(r, b.Consumer()))
	}
	var out bytes.Buffer
	must(t, Write(&out, b.Profile()))
	p, err := pprof.Parse(&out) // which checks that it is valid
	must(t, err)
	return p
}

// The keys of stacks differ from chunk to chunk and from file to file.
func TestStacksAreThoseOfTheEvents(t *testing.T) {
	want, got := make(map[string]int64), make(map[string]int64)
	var inputs []*jfrreader.Reader
	for _, name := range []string{"multichunk-jdk17.jfr.gz", "cat-jdk17-jdk17.jfr.gz"} {
		inputs = append(inputs, readtest.File(t, testenv.Recording(name)))
		for e, err := range jfrreader.All[schema.EventExecutionSample](readtest.File(t, testenv.Recording(name))) {
			must(t, err)
			stack := []string{e.SampledThread.Name()}
			for _, f := range e.StackTrace.Frames {
				stack = append(stack, fmt.Sprintf("%s.%s:%s %d", f.Class, f.Method, f.Descriptor, max(f.Line, 0)))
			}
			want[strings.Join(stack, ";")]++
		}
	}
	p := build(t, inputs...)
	for _, s := range p.Sample {
		stack := slices.Clone(s.Label["thread"])
		for _, l := range s.Location {
			stack = append(stack, fmt.Sprint(l.Line[0].Function.SystemName, " ", l.Line[0].Line))
		}
		got[strings.Join(stack, ";")] += s.Value[0]
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
