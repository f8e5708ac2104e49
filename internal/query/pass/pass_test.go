package pass_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// numbered returns a recording whose events count from 0. Every third is a B, and the others are As.
func numbered(chunks, eventsInEach int) (recording []byte) {
	for second := range chunks {
		c := exporttest.NewChunk(second)
		c.EventType("A", "startTime", "n int")
		c.EventType("B", "startTime", "n int")
		for i := range eventsInEach {
			n := second*eventsInEach + i
			c.Event([]string{"B", "A", "A"}[n%3], 0, n)
		}
		recording = append(recording, c.Bytes()...)
	}
	return recording
}

// collect returns a consumer that appends the numbers of the named types' events to all.
func collect(all *[]int, names ...string) pass.Consumer {
	return pass.Consumer{Width: pass.EveryProcessor, Read: func(c *pass.Chunk) (pass.Merge, error) {
		var own []int
		r := value.NewReader(c.Chunk)
		for _, t := range c.Meta.Types {
			if slices.Contains(names, t.Name) {
				n := value.Compile(t, "n")
				c.On(t, pass.OneByOne(func(body int) { own = append(own, int(r.Int(r.Get(n, body)))) }))
			}
		}
		return func() error {
			*all = append(*all, own...)
			return nil
		}, nil
	}}
}

func TestConsumersShareOnePassInFileOrder(t *testing.T) {
	const chunks, eventsInEach = 20, 3*pass.BatchEvents + 1
	var wantAll, wantB []int
	for n := range chunks * eventsInEach {
		wantAll = append(wantAll, n)
		if n%3 == 0 {
			wantB = append(wantB, n)
		}
	}
	var all, onlyB, none []int
	recording := readtest.Bytes(t, numbered(chunks, eventsInEach))
	testenv.Must(t, pass.Run(recording, collect(&all, "A", "B"), collect(&onlyB, "B"), collect(&none, "C")))
	if diff := cmp.Diff([][]int{wantAll, wantB, nil}, [][]int{all, onlyB, none}); diff != "" {
		t.Error(diff)
	}
}

func TestMergesRunInTheOrderOfTheConsumers(t *testing.T) {
	var got []string
	note := func(name string) pass.Consumer {
		return pass.InOrder(func(c *pass.Chunk) error {
			got = append(got, fmt.Sprint(name, c.Header.StartTicks/1e9))
			return nil
		})
	}
	withoutMerge := pass.Consumer{Width: 2, Read: func(*pass.Chunk) (pass.Merge, error) { return nil, nil }}
	testenv.Must(t, pass.Run(readtest.Bytes(t, numbered(3, 1)), note("x"), withoutMerge, note("y")))
	if want := []string{"x0", "y0", "x1", "y1", "x2", "y2"}; !slices.Equal(got, want) {
		t.Errorf("merges = %v, want %v", got, want)
	}
}

func TestTheFirstErrorEndsThePass(t *testing.T) {
	failure := errors.New("third chunk")
	failInThird := func(c *pass.Chunk) error {
		if c.Header.StartTicks == 2e9 {
			return failure
		}
		return nil
	}
	for name, failing := range map[string]pass.Consumer{
		"Read":  {History: true, Read: func(c *pass.Chunk) (pass.Merge, error) { return nil, failInThird(c) }},
		"Merge": pass.InOrder(failInThird),
	} {
		var got []int
		err := pass.Run(readtest.Bytes(t, numbered(10, 1)), failing, collect(&got, "A", "B"))
		if !errors.Is(err, failure) || !slices.Equal(got, []int{0, 1}) {
			t.Errorf("failing in %s: got %v and the error %v, want the two chunks before it", name, got, err)
		}
	}
}
