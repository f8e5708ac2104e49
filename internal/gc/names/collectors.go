package names

import "strings"

// A Scope says how a kind of collection stops the application.
type Scope uint8

// The scopes.
const (
	UnknownScope Scope = iota
	YoungPause         // one pause, for the young generation
	FullPause          // one pause, for the whole heap
	Concurrent         // short pauses within a long cycle
)

// The collectors.
const (
	G1         = "G1"
	Shenandoah = "Shenandoah"
	ZGC        = "ZGC"
	Parallel   = "Parallel"
	Serial     = "Serial"
	CMS        = "CMS"
)

// Collection returns the collector and the scope of a collection's name, such as "G1New".
// The collector is empty for a name that several collectors use.
func Collection(name string) (collector string, scope Scope) {
	switch name {
	case "G1New":
		return G1, YoungPause
	case "G1Full":
		return G1, FullPause
	case "G1Old":
		return G1, Concurrent
	case "ParallelScavenge":
		return Parallel, YoungPause
	case "ParallelOld":
		return Parallel, FullPause
	case "DefNew":
		return Serial, YoungPause
	case "SerialOld", "PSMarkSweep":
		return "", FullPause
	case "ParNew":
		return CMS, YoungPause
	case "ConcurrentMarkSweep":
		return CMS, Concurrent
	}
	switch {
	case name == "Z" || strings.HasPrefix(name, ZGC):
		return ZGC, Concurrent
	case strings.HasPrefix(name, Shenandoah):
		return Shenandoah, Concurrent
	}
	return "", UnknownScope
}

// CollectsOnlyYoung reports whether the name of a concurrent collection, or of
// one of its pauses, says that it leaves the old generation alone.
func CollectsOnlyYoung(name string) bool {
	return name == "ZGC Minor" || strings.Contains(name, "(Young)")
}

// HasFixedGenerations reports whether a collector's old generation cannot take the room of the young one.
func HasFixedGenerations(collector string) bool {
	return collector == Serial || collector == Parallel || collector == CMS
}
