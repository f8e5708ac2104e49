package assemble

import (
	"cmp"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// A gcCall is a call of System.gc, which lasts as long as its collection.
type gcCall struct {
	interval
	site string
}

func (r *partReader) gcCalls(t *wire.Type) pass.Handler {
	site := r.texts(t, "stackTrace", siteOutside("java.lang.Runtime", "java.lang.System"))
	return pass.OneByOne(func(p int) { r.part.calls = append(r.part.calls, gcCall{r.interval(t, p), site.stringOf(p)}) })
}

// gcCalls are the latest calls of a JVM, in order of their end.
type gcCalls []gcCall

func (c *gcCalls) add(calls []gcCall) {
	if len(calls) == 0 {
		return
	}
	// A collection has many events, so fewer than this many can be waiting for their calls.
	*c = append((*c)[max(len(*c)-heldEvents/8, 0):], calls...)
	slices.SortStableFunc(*c, func(a, b gcCall) int { return cmp.Compare(a.End, b.End) })
}

// during returns the site of the call that returned first among those that were waiting at the given time.
func (c gcCalls) during(at int64) string {
	i, _ := slices.BinarySearchFunc(c, at, func(call gcCall, at int64) int { return cmp.Compare(call.End, at) })
	if i < len(c) && c[i].Start <= at {
		return c[i].site
	}
	return ""
}
