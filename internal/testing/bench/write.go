package main

import (
	"errors"
	"time"

	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

var phaseNames = [4]string{"ExtRootScan", "ScanHR", "ObjCopy", "Termination"}

// write commits n events and returns how long that took.
// As in JdkWrite, ending the recording is not timed.
func write(n int, name string) (elapsed time.Duration, err error) {
	w, err := jfrwriter.Create(name, nil)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	phases, err := jfrwriter.Register[schema.EventGCPhaseParallel](w)
	if err != nil {
		return 0, err
	}
	thread := w.NewThread(schema.Thread{JavaName: "main", JavaThreadID: 1})
	var e schema.EventGCPhaseParallel
	start := time.Now()
	for i := range n {
		begin := w.Begin()
		e.GCID = uint32(i >> 8)
		e.GCWorkerID = uint32(i & 7)
		e.Name = phaseNames[i&3]
		if err := phases.CommitSince(thread, begin, &e); err != nil {
			return 0, err
		}
	}
	return time.Since(start), nil
}
