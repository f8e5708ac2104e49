package main

import (
	"time"
	"unicode/utf16"

	"github.com/jfrkit/jfrkit/jfrreader"
)

type tally struct{ events, checksum int64 }

type job func(jfrreader.Source) (tally, error)

var jobs = map[string]job{"phases": sumPhases, "fields": sumFields, "stacks": sumStacks}

func read(name string, do job) (total tally, err error) {
	r, err := jfrreader.Open(name, nil)
	if err != nil {
		return total, err
	}
	defer r.Close()
	for t, err := range jfrreader.MapParts(r, 0, do) {
		if err != nil {
			return total, err
		}
		total.events += t.events
		total.checksum += t.checksum
	}
	return total, nil
}

func sumPhases(c jfrreader.Source) (t tally, err error) {
	type phase struct {
		Duration         time.Duration
		GCID, GCWorkerID int64
		Name             string
	}
	for e, err := range jfrreader.All[phase](c, "jdk.GCPhaseParallel") {
		if err != nil {
			return t, err
		}
		t.events++
		t.checksum += e.GCID + e.GCWorkerID + int64(len(e.Name)) // HotSpot's names are ASCII
		if e.Duration < 0 {
			t.checksum++
		}
	}
	return t, nil
}

func sumStacks(c jfrreader.Source) (t tally, err error) {
	type method struct{ Name string }
	type allocation struct {
		StackTrace     struct{ Frames [1]struct{ Method *method } }
		AllocationSize int64
	}
	for e, err := range jfrreader.All[allocation](c, "jdk.ObjectAllocationInNewTLAB") {
		if err != nil {
			return t, err
		}
		t.events++
		t.checksum += e.AllocationSize
		if top := e.StackTrace.Frames[0].Method; top != nil {
			t.checksum += javaLength(top.Name)
		}
	}
	return t, nil
}

func javaLength(s string) (units int64) {
	for _, r := range s {
		units += int64(utf16.RuneLen(r))
	}
	return units
}

// sumFields is sumPhases without a struct.
func sumFields(c jfrreader.Source) (t tally, err error) {
	for e, err := range c.Events("jdk.GCPhaseParallel") {
		if err != nil {
			return t, err
		}
		t.events++
		t.checksum += e.Field("gcId").Int() + e.Field("gcWorkerId").Int() + int64(len(e.Field("name").String()))
	}
	return t, nil
}
