package jfrpprof_test

import (
	"fmt"
	"io"
	"log"

	"github.com/jfrkit/jfrkit/jfrpprof"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func ExampleConvert() {
	r, err := jfrreader.Open("../testdata/recordings/jdk25-g1-list.jfr.gz", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer r.Close()
	p, err := jfrpprof.Convert(r, &jfrpprof.Options{Kind: jfrpprof.Alloc})
	if err == nil {
		err = p.Write(io.Discard) // or a file, for go tool pprof
	}
	if err != nil {
		fmt.Println(err)
		return
	}
	var samples int64
	for _, s := range p.Sample {
		samples += s.Value[0]
	}
	fmt.Println(samples, "samples of", p.DefaultSampleType)
	// Output: 60 samples of alloc_space
}
