package app

// Compute runs that many iterations of the workload's counted loop, if it has one, and returns how many it ran.
// The thread starts the loop again whenever it ends, and polls for a safepoint only there.
func (a *App) Compute(iterations int) int {
	if a.load.Loop == 0 {
		return 0
	}
	for range iterations {
		if a.loopLeft == 0 {
			a.loopLeft = a.heap.Words() / 100 * a.load.Loop * (50 + a.intn(100)) / 100
		}
		a.loopLeft--
		a.checksum = 31*a.checksum + uint32(a.heap.Load(a.entry(a.cache, a.loopLeft%a.cache.size)))
	}
	return iterations
}

// FinishLoop runs the counted loop to its end, and returns the number of iterations that were left.
func (a *App) FinishLoop() int { return a.Compute(a.loopLeft) }
