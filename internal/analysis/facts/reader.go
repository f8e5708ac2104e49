package facts

import (
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A reader reads the events of one chunk for a subject.
type reader struct {
	*value.Reader
	*subject
	source *pass.Chunk
}

// collectorDetail are the beginnings of the names of events that only package assemble reads, if any does. They can be most of a file.
var collectorDetail = []string{
	"jdk.GCPhase", "jdk.G1", "jdk.PromoteObject", "jdk.TenuringDistribution", "jdk.GCReferenceStatistics", "jdk.MetaspaceChunkFreeListSummary",
	"jdk.Evacuation", "jdk.Safepoint", "jdk.ExecuteVMOperation", "jdk.GarbageCollection", "jdk.YoungGarbageCollection", "jdk.GCCPUTime",
}

// narrow takes those events out of the chunk's runs once the shared walk is over, since each profile then makes a walk of its own.
func narrow(c *pass.Chunk) (pass.Merge, error) {
	if !c.Header.Finished() || c.Header.DurationNanos <= 0 || len(c.Damage) > 0 {
		return nil, nil // the end of such a chunk is told from all its events
	}
	c.IndexPools()
	runs := c.RunsOf(c.Select(func(t *wire.Type) bool {
		return t.Event && !slices.ContainsFunc(collectorDetail, func(prefix string) bool { return strings.HasPrefix(t.Modern, prefix) })
	}))
	return func() error {
		c.Runs = runs
		return nil
	}, nil
}

// always has read called for each event of type t, whatever its time.
func (r *reader) always(w *pass.Chunk, t *wire.Type, read func(p int)) {
	w.On(t, pass.OneByOne(func(p int) {
		if r.Expansion.Err() == nil {
			r.Expansion.Reset(0)
			read(p)
		}
	}))
}

// inWindow has read called for each event of type t that touches the window.
func (r *reader) inWindow(w *pass.Chunk, t *wire.Type, read func(p int, start time.Time, d time.Duration)) {
	origin := time.Unix(0, r.Origin)
	r.always(w, t, func(p int) {
		if start, d := value.When(r.Chunk, t, p); r.Window.Overlaps(origin, start, d) {
			read(p, start, max(d, 0))
		}
	})
}

func (r *reader) text(field value.Path, p int) string { return r.ShortText(r.Get(field, p)) }

// mostNames bounds the maps whose keys are recorded text.
const mostNames = 64

// entry returns the value of a key, which is a new one if there is room. Otherwise it returns nil.
func entry[V any](m *map[string]*V, key string) *V {
	if *m == nil {
		*m = make(map[string]*V)
	}
	if (*m)[key] == nil && len(*m) < mostNames {
		(*m)[key] = new(V)
	}
	return (*m)[key]
}
