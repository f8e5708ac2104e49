package eventtext

import (
	"cmp"
	"hash/crc32"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

// threads gives each name one thread. Tools tell threads apart by their IDs, so a name alone is not enough.
type threads struct {
	printed map[string]jfrwriter.Fields // by name
	ids     map[string]int64
	taken   map[int64]bool
}

// mostPrinted bounds the printed threads that are remembered, since a JVM can have millions of virtual ones.
const mostPrinted = 1 << 14

func newThreads() *threads {
	return &threads{printed: make(map[string]jfrwriter.Fields), ids: make(map[string]int64), taken: make(map[int64]bool)}
}

// add remembers a thread that was written out, so that a line added to printed text can name it.
func (ts *threads) add(values jfrwriter.Fields) {
	javaName, _ := values["javaName"].(string)
	osName, _ := values["osName"].(string)
	if len(ts.printed) < mostPrinted {
		ts.printed[cmp.Or(javaName, osName)] = values
	}
}

func (ts *threads) named(t *wire.Type, name string) any {
	if printed := ts.printed[name]; len(printed) == len(t.Fields) { // else it is of another release
		return printed
	}
	return schema.Thread{OSName: name, OSThreadID: ts.id(name), JavaName: name, JavaThreadID: ts.id(name), Group: "main"}
}

// id derives a thread's ID from its name, and above those that Linux gives. Counting
// from 1 would clash with printed threads, and with other texts in the same recording.
func (ts *threads) id(name string) int64 {
	const lowest, count = 10_000_000, 90_000_000
	if ts.ids[name] == 0 {
		id := lowest + int64(crc32.ChecksumIEEE([]byte(name))%count)
		for ts.taken[id] {
			id++
		}
		ts.ids[name], ts.taken[id] = id, true
	}
	return ts.ids[name]
}
