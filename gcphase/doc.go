// Package gcphase makes GC recordings whose right answer is known.
//
// It is a small but real parallel collector, instrumented as HotSpot
// instruments G1 and Shenandoah. A seeded application allocates in a heap;
// workers scan its roots and cards, copy its objects, steal from each other
// and agree on when they are done. Every duration comes from that work.
//
// [Run] writes the events to a recording, optionally writes the GC log of the
// same run, and yields what happened in the terms of package timeline. A test
// of a JFR reader can compare what it reads with that.
//
// # Time
//
// By default time is virtual: each worker's clock advances by the work that it
// does, times a unit cost. The same [Config] then gives the same recording on
// any machine, within one release of this package. With Config.RealTime the same
// code runs on goroutines and is timed by the clock.
//
// # Scenarios
//
// A [Scenario] shapes the heap or the workers' schedule so that pauses are
// slow for one reason, such as a linked list that only one worker can copy.
// Others give trouble that no phase shows, such as a leak or a thread that is
// slow to stop. That is in the events around the pauses: safepoints, processor
// time, the ages of survivors and samples of old objects.
package gcphase
