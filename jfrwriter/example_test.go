package jfrwriter_test

import (
	"bytes"
	"fmt"
	"log"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

func Example() {
	type Request struct {
		_ struct{} `jfr:"example.Request" label:"Request" category:"Server"`

		StackTrace *schema.StackTrace
		Path       string `label:"Path"`
		Size       int64  `jfr:",bytes" label:"Response Size"`
	}

	var recording bytes.Buffer // or use Create for a file
	w, err := jfrwriter.NewWriter(&recording, &jfrwriter.Options{FlushEvery: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	requests, err := jfrwriter.Register[Request](w)
	if err != nil {
		log.Fatal(err)
	}
	thread := w.NewThread(schema.Thread{OSName: "handler", OSThreadID: 1})

	start := w.Begin()
	// ... serve the request ...
	err = requests.CommitSince(thread, start, &Request{StackTrace: jfrwriter.Callers(0), Path: "/index.html", Size: 2048})
	if err != nil {
		log.Fatal(err)
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}

	r, err := jfrreader.NewReader(&recording, nil)
	if err != nil {
		log.Fatal(err)
	}
	for request, err := range jfrreader.All[Request](r) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(request.Path, request.Size, "in", request.StackTrace.Frames[0].Method)
	}
	// Output: /index.html 2048 in Example
}

func ExampleRegister_refusal() {
	type Histogram struct {
		_       struct{} `jfr:"example.Histogram"`
		Buckets []int64
	}
	for _, allow := range []bool{false, true} {
		w, err := jfrwriter.NewWriter(new(bytes.Buffer), &jfrwriter.Options{AllowNonPortable: allow})
		if err != nil {
			log.Fatal(err)
		}
		_, err = jfrwriter.Register[Histogram](w)
		fmt.Println(err)
		w.Close()
	}
	// Output:
	// jfrwriter: register jfrwriter_test.Histogram: field Buckets: the JDK's "jfr print" fails on any array but a stack's frames, though "jfr print --json" reads it (Options.AllowNonPortable permits it)
	// <nil>
}
