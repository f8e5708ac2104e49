package pass

// Clamps counts the recorded times that were out of range, and were replaced by the nearest that is not.
type Clamps struct {
	Starts    int64 // of the events of pauses and stops
	Durations int64 // of those
	Timespans int64 // in the fields of exported events
}

// ClampsOf returns the counts of a recording, to which the consumers of its pass add.
func ClampsOf(recording Source) *Clamps { return recording.handle().clamps }
