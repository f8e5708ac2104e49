package eventtext_test

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

var everyRecording = flag.Bool("all", false, "take every shared recording through text and through a copy, and have the JDK judge each")

// usualRecordings are those that every run takes: each release, a leak profile, joined files and other producers.
var usualRecordings = []string{
	"gc/jdk08-g1-steady.jfr", "gc/jdk11-g1-steady.jfr", "gc/jdk17-serial-systemgc.jfr", "gc/jdk25-zgc-steady.jfr",
	"problems/leak-serial.jfr.gz", "public/9u0.jfr", "public/jdk15.jfr", "public/char_attribute.jfr", "public/nativemem.jfr.gz",
}

func sharedRecordings(t *testing.T) (paths []string) {
	patterns := usualRecordings
	if *everyRecording {
		patterns = []string{"gc/*.jfr", "problems/*.jfr.gz"}
		for row := range strings.Lines(string(testenv.ReadFile(t, testenv.Shared(t, "recordings/public/index.tsv")))) {
			if cells := strings.Split(row, "\t"); cells[6] == "yes" {
				patterns = append(patterns, "public/"+cells[0])
			}
		}
	}
	for _, pattern := range patterns {
		paths = append(paths, testenv.SharedGlob(t, "recordings/"+pattern)...)
	}
	return paths
}

func TestJDKSeesTheSameEventsAfterTextAndAfterCopy(t *testing.T) {
	testenv.JDK(t, 25, "jfr")
	for _, path := range sharedRecordings(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			original := testenv.Unpacked(t, path)
			// The JDK is right only about one chunk at a time: for a key that a chunk lacks, it may show what the
			// key meant in the chunk before. It also shows all in the first chunk's zone, which joined public files do not share.
			want, isPublic := seenByJDK(t, original, true), filepath.Base(filepath.Dir(path)) == "public"
			if len(want) == 0 {
				t.Fatal("the JDK sees no events")
			}
			compare(t, "the copy", want, seenByJDK(t, copied(t, original), isPublic))
			if isPublic && (len(chunks(original)) > 1 || len(original) > 1<<20) {
				return // a text has one zone, and that of a large profile would not fit in memory
			}
			viaText, notes := converted(t, lines(t, original), typesOf(t, original))
			if notes != "" {
				t.Errorf("notes: %s", notes)
			}
			compare(t, "the text", want, seenByJDK(t, viaText, false))
		})
	}
}

func copied(t *testing.T, original []byte) []byte {
	var out bytes.Buffer
	w, err := jfrwriter.NewWriter(&out, nil)
	must(t, err)
	c := w.NewCopier(nil)
	for e, err := range readtest.Bytes(t, original).Events() {
		must(t, err)
		must(t, c.Copy(e, nil))
	}
	must(t, w.Close())
	return out.Bytes()
}

func chunks(recording []byte) (all [][]byte) {
	for len(recording) > 0 {
		size := wire.ParseHeader(recording).Size
		all, recording = append(all, recording[:size]), recording[size:]
	}
	return all
}

// seenByJDK counts the events that JDK 25 prints, by how their text begins and a hash of all of it.
func seenByJDK(t *testing.T, recording []byte, chunkByChunk bool) map[string]int {
	parts, events := [][]byte{recording}, make(map[string]int)
	if chunkByChunk {
		parts = chunks(recording)
	}
	for _, part := range parts {
		// With whole stacks the text can take gigabytes.
		jfr := exec.CommandContext(t.Context(), testenv.JDK(t, 25, "jfr"), "-J-XX:+UseSerialGC", "print", "--json", "--stack-depth", "9999", saved(t, part))
		jfr.Stderr = t.Output()
		out, err := jfr.StdoutPipe()
		must(t, err)
		must(t, jfr.Start())
		var event []byte
		for lines := bufio.NewReader(out); ; {
			line, err := lines.ReadSlice('\n')
			if bytes.HasPrefix(line, []byte("    }")) {
				_, text, _ := bytes.Cut(event, []byte(`"type": `))
				events[fmt.Sprintf("%.600s... %x", text, sha256.Sum256(text))]++
				event = event[:0]
			} else {
				event = append(event, line...)
			}
			if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				break
			}
		}
		must(t, jfr.Wait())
	}
	return events
}

func compare(t *testing.T, what string, want, got map[string]int) {
	t.Helper()
	if maps.Equal(want, got) {
		return
	}
	firstExtra := func(a, b map[string]int) string {
		for _, event := range slices.Sorted(maps.Keys(a)) {
			if a[event] > b[event] {
				return event
			}
		}
		return "nothing"
	}
	t.Errorf("%s lacks %s\nand has instead %s", what, firstExtra(want, got), firstExtra(got, want))
}
