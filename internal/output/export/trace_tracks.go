package export

import (
	"maps"
	"strconv"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

const (
	// firstEventTrack is the thread ID of the first lane, well above those of workers and processes.
	firstEventTrack = 10_000_000

	// keptTracks bounds the memory for a JVM that runs millions of virtual threads.
	// Beyond it, a thread that has no event for a whole chunk gets a new track if it returns.
	keptTracks = 1 << 16
)

// eventTracks are the tracks of the selected events.
type eventTracks struct {
	byOwner map[owner]*track
	used    []*track // by the current chunk
	chunk   int
	ids     int64 // given to lanes so far
}

// An owner is a thread, or an event type without one. Virtual threads have a Java ID like any other.
type owner struct {
	process      int
	javaID, osID int64
	name         string // of a thread without a Java ID, since the system reuses its IDs
	eventType    string
}

// of returns the track for an event of type typ on the given thread, which may be null.
func (x *eventTracks) of(process int, r *value.Reader, typ *wire.Type, thread wire.Value) *track {
	who, name := owner{process: process}, r.ShortText(r.ThreadName(thread, value.JavaFirst))
	switch t := r.Thread(thread); {
	case t.IsJava():
		who.javaID = t.JavaID
		if name == "" && t.Virtual {
			name = "Virtual thread " + strconv.FormatInt(t.JavaID, 10)
		} else if name == "" {
			name = "Thread " + strconv.FormatInt(t.JavaID, 10)
		}
	case name != "":
		who.osID, who.name = t.OSID, name
	case t.OSID != 0:
		who.osID, name = t.OSID, "OS thread "+strconv.FormatInt(t.OSID, 10)
	default:
		who.eventType, name = typ.Name, typ.Name
	}
	found := x.byOwner[who]
	if found == nil {
		if x.byOwner == nil {
			x.byOwner = make(map[owner]*track)
		}
		found = &track{name: name, lanes: make([]lane, 1), chunk: -1}
		x.byOwner[who] = found
	}
	if found.chunk != x.chunk {
		found.chunk, x.used = x.chunk, append(x.used, found)
	}
	return found
}

// endChunk forgets what later chunks are unlikely to need.
func (x *eventTracks) endChunk() {
	for _, t := range x.used {
		for i := range t.lanes {
			t.lanes[i].endChunk()
		}
	}
	if len(x.byOwner) > keptTracks {
		maps.DeleteFunc(x.byOwner, func(_ owner, t *track) bool { return t.chunk != x.chunk })
	}
	x.used = nil
	x.chunk++
}

// laneID returns the thread ID of a lane of the current process, and names the lane on first use.
func (t *Trace) laneID(of *track, i int) int64 {
	l := &of.lanes[i]
	if l.id != 0 {
		return l.id
	}
	t.events.ids++
	l.id = firstEventTrack + t.events.ids
	name := of.name
	if i > 0 {
		name += " (overlap " + strconv.Itoa(i) + ")"
	}
	t.metadata("thread_name", l.id, "name", name)
	t.metadata("thread_sort_index", l.id, "sort_index", t.laneID(of, 0)) // keeps the lanes of a thread together
	return l.id
}
