package profile

import (
	"time"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
)

// A Choice says which events make up a profile, and what was decided for the user on the way.
type Choice struct {
	Kind *Kind

	// ByCount says that the number of samples tells more than their amounts, which do not add up to the whole.
	ByCount bool

	Start    int64         // of the earliest chunk with samples, in nanoseconds since 1970
	Duration time.Duration // of all such chunks, within the window

	Events     []string // the types that were summed, as the recording names them
	Modern     []string // the same, by today's names
	PassedOver []string // types that measure the same thing, and were left out
	Others     []string // the other kinds that have samples
	Caveats    []string // sentences on what the events miss

	remarks
	keptIdle     bool
	pooledLabels bool
}

// remarks are what weighing some events has brought up.
type remarks struct {
	guessed      bool   // a sampling period is not recorded, and the usual one was taken
	estimated    bool   // some events stand for several exceptions
	earlierBytes Weight // the samples that weigh allocations from before the recording
	idleParks    int64

	sampledBytes, heaviest int64 // of all other allocation samples, and of one
}

func (r *remarks) add(more remarks) {
	r.guessed = r.guessed || more.guessed
	r.estimated = r.estimated || more.estimated
	r.earlierBytes = r.earlierBytes.Plus(more.earlierBytes)
	r.idleParks += more.idleParks
	r.sampledBytes, r.heaviest = saturate.Add(r.sampledBytes, more.sampledBytes), max(r.heaviest, more.heaviest)
}

// Estimated reports whether some events stand for several exceptions.
func (c *Choice) Estimated() bool { return c.estimated }

// Notes returns a sentence for each thing that the user should know about the weights.
func (c *Choice) Notes() (notes []string) {
	if c.guessed {
		notes = append(notes, "The sampling period is not recorded (jdk.ActiveSetting), so the times assume the default.")
	}
	if w := c.earlierBytes; w.Count > 0 {
		notes = append(notes, "Left out "+humanize.IBytes(uint64(w.Amount))+" in "+display.Count(w.Count, "sample")+
			": a thread's first sample also weighs all that it allocated before the recording.")
	}
	if share := float64(c.heaviest) / float64(c.sampledBytes); share > 0.25 {
		notes = append(notes, "One sample has "+display.Percent(share)+" of all bytes. It weighs all that its thread allocated since the sample before, perhaps somewhere else.")
	}
	if c.estimated {
		notes = append(notes, "Only some exceptions have an event, so the totals are estimates from the count of all.")
	}
	if parks := display.Count(c.idleParks, "park"); c.idleParks > 0 && c.keptIdle {
		notes = append(notes, "Includes "+parks+" waiting for work or a condition rather than a lock.")
	} else if c.idleParks > 0 {
		notes = append(notes, "Left out "+parks+" waiting for work or a condition rather than a lock.")
	}
	if c.pooledLabels {
		notes = append(notes, "There are too many threads or classes to label them all, so some samples have "+otherLabel+" in place of a name. The stacks and totals are whole.")
	}
	if c.ByCount {
		notes = append(notes, "Each sample stands for an unknown amount of memory, so go by their number. Any sizes are those of the sampled objects alone.")
	}
	return append(notes, c.Caveats...)
}

// Origin says in a few words what was summed: "1,012 samples from jdk.ExecutionSample".
func (c *Choice) Origin(samples int64) string {
	return display.Count(samples, "sample") + " from " + display.Enumerate(c.Events)
}
