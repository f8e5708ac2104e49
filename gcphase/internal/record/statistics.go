package record

import (
	"github.com/jfrkit/jfrkit/gcphase/internal/heap"
	"github.com/jfrkit/jfrkit/timeline"
)

// An AgeTable is the number of words in the survivor regions, by the age of their objects.
type AgeTable [heap.MaxAge + 1]int

// Ages records the survivors of each age from 1 up, also where there are none.
func (c *Collection) Ages(table *AgeTable) {
	commit, event := committer[tenuringDistribution](c.rec), &tenuringDistribution{Instant: c.Instant()}
	for age := 1; age < len(table); age++ {
		event.Age, event.Size = uint32(age), uint64(table[age]*heap.WordBytes)
		commit(event)
	}
}

// Evacuated records what the collection's only pause copied, given the heap before and after it.
func (c *Collection) Evacuated(info *EvacuationInformation, ages *AgeTable, before, after heap.Usage) {
	Commit(c.rec, info)
	old := func(u heap.Usage) int64 { return u.Total() - u.Bytes[heap.Eden] - u.Bytes[heap.Survivor] }
	p := &c.Account.Pauses[0]
	p.Survivors = &timeline.Survivors{Copied: int64(info.BytesCopied), Promoted: max(old(after)-old(before), 0), Workers: len(c.rec.workers)}
	if p.Kind == timeline.Mixed {
		p.Survivors.Promoted = -1
	}
	sizes := make([]int64, 0, len(ages))
	for _, words := range ages[1:] {
		if sizes = append(sizes, int64(words*heap.WordBytes)); words > 0 {
			p.Survivors.Ages = sizes
		}
	}
}

// ReferenceCounts are the numbers of reference objects that a collection discovered, by class.
type ReferenceCounts [heap.Phantom + 1]int

var referenceTypes = [...]string{
	heap.Soft:    "Soft reference",
	heap.Weak:    "Weak reference",
	heap.Final:   "Final reference",
	heap.Phantom: "Phantom reference",
}

// References records the count of each class.
func (c *Collection) References(counts ReferenceCounts) {
	commit, event := committer[gcReferenceStatistics](c.rec), &gcReferenceStatistics{Instant: c.Instant()}
	for class := heap.Soft; class <= heap.Phantom; class++ {
		event.Type, event.Count = referenceTypes[class], uint64(counts[class])
		commit(event)
	}
	a := c.Account
	a.SoftReferences, a.WeakReferences = int64(counts[heap.Soft]), int64(counts[heap.Weak])
	a.FinalReferences, a.PhantomReferences = int64(counts[heap.Final]), int64(counts[heap.Phantom])
}

type tenuringDistribution struct {
	_ struct{} `jfr:"jdk.TenuringDistribution" label:"Tenuring Distribution" category:"Java Virtual Machine,GC,Detailed"`

	Instant
	Age  uint32 `label:"Age"`
	Size uint64 `jfr:",bytes" label:"Size"`
}

type gcReferenceStatistics struct {
	_ struct{} `jfr:"jdk.GCReferenceStatistics" label:"GC Reference Statistics" category:"Java Virtual Machine,GC,Reference"`

	Instant
	Type  string `jfr:",pool=jdk.types.ReferenceType" label:"Type"`
	Count uint64 `label:"Total Count"`
}
