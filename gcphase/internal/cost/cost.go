// Package cost is the one table that turns counted work into virtual time.
// The figures are of the order that HotSpot shows on a server with cold caches.
package cost

import "time"

// Scheduling.
const (
	Stamp     = 40 * time.Nanosecond // reading the clock for an event
	Claim     = 30 * time.Nanosecond // taking a piece of a task, or trying to steal
	Wake      = 4 * time.Microsecond // waking a thread
	TimeSlice = 3 * time.Millisecond // what another process keeps a processor for
	Turn      = time.Millisecond     // what a starved worker keeps one for
)

// Tracing and copying.
const (
	Slot   = 12 * time.Nanosecond  // looking at a reference in an object
	Root   = 45 * time.Nanosecond  // finding a reference in a stack or a table
	Copy   = 180 * time.Nanosecond // claiming and copying an object, besides its words
	Word   = 4 * time.Nanosecond   // copying four bytes
	Mark   = 350 * time.Nanosecond // marking an object
	Walk   = 40 * time.Nanosecond  // stepping over an object in a region
	Refill = 400 * time.Nanosecond // taking a new allocation buffer

	Reference = 90 * time.Nanosecond // deciding the fate of a weak reference
)

// Cards.
const (
	Card     = 20 * time.Nanosecond  // merging, dirtying or clearing a card
	ScanCard = 150 * time.Nanosecond // finding the objects on a card
)

// Bookkeeping.
const (
	Region     = 60 * time.Nanosecond  // looking at a region
	FreeRegion = 700 * time.Nanosecond // freeing a region, or clearing its marks
	Thread     = 250 * time.Nanosecond // looking at a thread
	Class      = 2 * time.Microsecond  // checking a class or a compiled method for unloading
)

// The application.
const (
	Allocate  = 16 * time.Nanosecond // for each four bytes: 250 MB a second
	Iteration = 50 * time.Nanosecond // one turn of a counted loop
)

// Of returns the cost of n units.
func Of(n int, unit time.Duration) time.Duration { return time.Duration(n) * unit }
