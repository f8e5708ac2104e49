package jfrreader_test

import (
	"fmt"
	"log"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
)

func ExampleAll() {
	type pause struct {
		_        struct{} `jfr:"jdk.GCPhasePause"`
		GCID     int
		Duration time.Duration
	}

	r, err := jfrreader.Open("../testdata/recordings/jdk25-g1-list.jfr.gz", nil)
	if err != nil {
		log.Fatal(err)
	}
	var longest pause
	for p, err := range jfrreader.All[pause](r) {
		if err != nil {
			log.Fatal(err)
		}
		if p.Duration > longest.Duration {
			longest = p
		}
	}
	fmt.Println(longest.GCID, longest.Duration.Round(time.Millisecond))
	if err := r.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: 13 24ms
}

func ExampleReader_Events() {
	r, err := jfrreader.Open("../testdata/recordings/types-jdk25.jfr.gz", nil)
	if err != nil {
		log.Fatal(err)
	}
	for e, err := range r.Events("odd.AllTypes") {
		if err != nil {
			log.Fatal(err)
		}
		method := e.Field("stackTrace").Field("frames").Index(0).Field("method")
		fmt.Println(e.Field("eventThread").Field("javaName"), "in", method.Field("type").Field("name"))
		break
	}
	if err := r.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: main in OddTypes
}

func ExampleMapChunks() {
	r, err := jfrreader.Open("../testdata/recordings/multichunk-jdk17.jfr.gz", nil)
	if err != nil {
		log.Fatal(err)
	}
	busyTime := func(c *jfrreader.Chunk) (sum time.Duration, err error) {
		for e, err := range c.Events("odd.Tick") {
			if err != nil {
				return 0, err
			}
			sum += e.Duration()
		}
		return sum, nil
	}
	for sum, err := range jfrreader.MapChunks(r, 0, busyTime) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(sum.Truncate(100 * time.Millisecond))
	}
	// Output:
	// 400ms
	// 0s
	// 400ms
}

// With OnDamage, reading goes on with whatever can be trusted.
func ExampleOptions() {
	r, err := jfrreader.Open("../testdata/recordings/cut-last-chunk-jdk17.jfr.gz", &jfrreader.Options{
		OnDamage: func(e *jfrreader.FormatError) error {
			fmt.Printf("chunk %d, %d bytes: %v\n", e.Chunk, e.Lost, e.Err)
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	events := 0
	for c, err := range r.Chunks() {
		if err != nil {
			log.Fatal(err)
		}
		events += c.Count()
	}
	fmt.Println(events, "events")
	// Output:
	// chunk 3, 4001 bytes: the chunk is cut short
	// 525 events
}
