package g1

import "github.com/jfrkit/jfrkit/gcphase/internal/heap"

// survivorTarget is the percentage of the survivor regions that should be in use after a pause.
const survivorTarget = 80

// tenuringThreshold returns the age at which the next pause promotes objects:
// the lowest at which the last pause's survivors of up to that age exceed the target.
func (c *collector) tenuringThreshold() int {
	room := c.survivorRegions() * c.Heap.RegionWords * survivorTarget / 100
	for age, words := range c.ages {
		if room -= words; room < 0 {
			return age
		}
	}
	return heap.MaxAge
}

// mergeAges gathers the ages of what the workers copied to survivor regions.
func (c *collector) mergeAges() {
	clear(c.ages[:])
	for _, w := range c.workers {
		for age, words := range w.ages {
			c.ages[age] += words
		}
	}
}
