package profile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A Kind is a kind of profile.
type Kind struct {
	Name string
	Unit table.Unit // of [Weight.Amount]

	// Waits says that each event is one wait, and weighs its duration.
	Waits bool

	// Usual are the events from which the JDK makes it under its own settings, or those of the profiler that does.
	Usual []string
}

// The kinds.
var (
	CPU        = &Kind{"cpu", table.Nanoseconds, false, []string{executionSample}}
	Wall       = &Kind{"wall", table.Nanoseconds, false, []string{executionSample, "jdk.NativeMethodSample"}}
	Alloc      = &Kind{"alloc", table.Bytes, false, []string{allocationSample, "jdk.ObjectAllocationInNewTLAB"}}
	Lock       = &Kind{"lock", table.Nanoseconds, true, []string{"jdk.JavaMonitorEnter", "jdk.ThreadPark"}}
	Malloc     = &Kind{"malloc", table.Bytes, false, []string{"profiler.Malloc"}}
	Live       = &Kind{"live", table.Bytes, false, []string{"jdk.OldObjectSample"}}
	Exceptions = &Kind{"exceptions", "", false, []string{exceptionThrow}}
	Pinned     = &Kind{"pinned", table.Nanoseconds, true, []string{"jdk.VirtualThreadPinned"}}
	IO         = &Kind{"io", table.Nanoseconds, true, ioTypes}
)

var ioTypes = []string{"jdk.SocketRead", "jdk.SocketWrite", "jdk.FileRead", "jdk.FileWrite", "jdk.FileForce"}

// kinds are the kinds of profile, in the order in which the default is chosen.
// A new one goes last, so that it changes the default for no recording that had one.
var kinds = []*Kind{CPU, Wall, Alloc, Lock, Malloc, Live, Exceptions, Pinned, IO}

// Kinds returns all kinds of profile.
func Kinds() []*Kind { return slices.Clone(kinds) }

// KindNames lists the names of the kinds.
func KindNames() (names []string) {
	for _, k := range kinds {
		names = append(names, k.Name)
	}
	return names
}

// KindNamed returns the kind of that name, or nil for the empty name.
func KindNamed(name string) (*Kind, error) {
	if i := slices.IndexFunc(kinds, func(k *Kind) bool { return k.Name == name }); i >= 0 {
		return kinds[i], nil
	}
	if name == "" {
		return nil, nil
	}
	return nil, fmt.Errorf("unknown profile %q; want one of %s", name, strings.Join(KindNames(), ", "))
}

// Types returns the names of all event types that can count for k.
func (k *Kind) Types() (names []string) {
	for _, s := range sources {
		if s.kind == k {
			names = slices.AppendSeq(names, maps.Keys(s.events))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
