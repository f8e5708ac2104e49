package sample

import (
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/gcphase/internal/app"
	"github.com/jfrkit/jfrkit/schema"
)

// The ways from the start of a thread to the places where the application acts on the heap.
const (
	filtering = "run runWorker serve doFilter"
	routing   = filtering + " dispatch"
)

// sites are where each of the application's structures is allocated.
var sites = [...]path{
	app.Local:   follow(routing + " search"),
	app.Session: follow(filtering + " authenticate"),
	app.Cached:  follow(routing + " search lookup"),
	app.Leaked:  follow(routing + " checkout remember"),
	app.Link:    follow(routing + " checkout enqueue"),
	app.Frame:   follow(routing + " search writeValue writeObject"),
}

// SystemGCStack is the stack of the application's calls of System.gc.
var SystemGCStack = &schema.StackTrace{Frames: append([]schema.Frame{
	{Class: "java/lang/Runtime", Method: "gc", Descriptor: "()V", Type: "Native", Line: -1},
	{Class: "java/lang/System", Method: "gc", Descriptor: "()V", Type: "Interpreted", Line: 1500, BytecodeIndex: 3},
}, follow(routing+" cleanUp").stack.Frames...)}

// follow returns the path through the named methods, outermost first.
func follow(calls string) path {
	p, names := newProgram(), strings.Fields(calls)
	var frames []schema.Frame
	for depth, name := range names {
		callees := strings.Fields(methods[p[name]].calls)
		site := len(callees)
		if depth+1 < len(names) && slices.Contains(callees, names[depth+1]) {
			site = slices.Index(callees, names[depth+1])
		}
		frames = append(frames, frame(p[name], site, depth))
	}
	return newPath(frames, methods[p[names[len(names)-1]]])
}
