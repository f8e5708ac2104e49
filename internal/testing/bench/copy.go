package main

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

// printCopy copies a recording on one core, and prints how fast that was, opening and closing included.
func printCopy(from, to string) error {
	runtime.GOMAXPROCS(1)
	start := time.Now()
	events, err := copyEvents(from, to)
	if err == nil {
		fmt.Printf("%.2f million events/s\n", float64(events)/1e6/time.Since(start).Seconds())
	}
	return err
}

func copyEvents(from, to string) (events int, err error) {
	r, err := jfrreader.Open(from, nil)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	w, err := jfrwriter.Create(to, nil)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	c := w.NewCopier(nil)
	for e, err := range r.Events() {
		if err == nil {
			err = c.Copy(e, nil)
		}
		if err != nil {
			return 0, err
		}
		events++
	}
	return events, nil
}
