package render_test

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// compareWithJDK prints each chunk alone, since the JDK misreads some joined ones, and wants the same bytes.
func compareWithJDK(t *testing.T, recording []byte, o render.Options, flags ...string) (events int) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "chunk.jfr")
	o.Format = render.JSON
	for len(recording) > 0 {
		chunk := recording[:wire.ParseHeader(recording).Size]
		recording = recording[len(chunk):]
		if err := os.WriteFile(path, chunk, 0o666); err != nil {
			t.Fatal(err)
		}
		args := append([]string{"print", "--json", "--stack-depth", strconv.Itoa(o.StackDepth)}, flags...)
		want := append(testenv.JFR(t, 25, append(args, path)...), '\n')
		got, n := printed(t, chunk, o)
		events += n
		for line := 1; len(got) > 0 || len(want) > 0; line++ {
			var g, w []byte
			g, got, _ = bytes.Cut(got, []byte("\n"))
			w, want, _ = bytes.Cut(want, []byte("\n"))
			if !bytes.Equal(g, w) && !garbled(g, w) {
				t.Fatalf("line %d:\n got %s\nwant %s", line, g, w)
			}
		}
	}
	return events
}

var beyondASCII = regexp.MustCompile(`(\\u[0-9a-f]{4})+`)

// garbled reports whether the JDK's line differs only where it replaced text, or left DEL raw.
func garbled(got, jdk []byte) bool {
	if bytes.Contains(jdk, []byte(`\ufffd`)) {
		got, jdk = beyondASCII.ReplaceAll(got, []byte("?")), beyondASCII.ReplaceAll(jdk, []byte("?"))
	}
	return bytes.Equal(got, bytes.ReplaceAll(jdk, []byte{0x7f}, []byte(`\u007f`)))
}

func TestSameJSONAsJDK(t *testing.T) {
	testenv.JDK(t, 25, "jfr")
	paths := testenv.SharedGlob(t, "recordings/gc/*.jfr")
	for _, pattern := range []string{"types-*", "virtual-*", "cat-*", "late-*", "oom-*"} {
		paths = append(paths, testenv.SharedGlob(t, "recordings/odd/"+pattern)...)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			compareWithJDK(t, testenv.Unpacked(t, path), render.Options{StackDepth: 5})
		})
	}
}

func TestPublicRecordings(t *testing.T) {
	index, err := os.ReadFile(testenv.Shared(t, "recordings/public/index.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(index)), "\n")[1:] {
		row := strings.Split(line, "\t")
		name, events, jdkPrints := row[0], row[4], row[6] == "yes" || strings.Contains(row[8], "each chunk alone")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			recording := testenv.Unpacked(t, testenv.Shared(t, "recordings/public/"+name))
			_, n := printed(t, recording, render.Options{Format: render.JSONLines})
			if strconv.Itoa(n) != events {
				t.Errorf("printed %d events, want %s", n, events)
			}
			if jdkPrints {
				compareWithJDK(t, recording, render.Options{StackDepth: 5})
			}
		})
	}
}

func TestSameSelectionAsJDK(t *testing.T) {
	recording := testenv.Unpacked(t, testenv.Recording("jdk25-g1-list.jfr.gz"))
	for _, tt := range []struct{ events, categories string }{
		{"GCPhasePause, jdk.G1?arbage*", ""},
		{"*Sample,gcphasepause", ""},
		{"", "Prof*,Collector"},
		{"ThreadStart,GCPhasePause,ActiveRecording", "JA,FR"},
	} {
		o := render.Options{StackDepth: 2}
		var flags []string
		if tt.events != "" && o.Types.Events.Set(tt.events) == nil {
			flags = append(flags, "--events", tt.events)
		}
		if tt.categories != "" && o.Types.Categories.Set(tt.categories) == nil {
			flags = append(flags, "--categories", tt.categories)
		}
		if compareWithJDK(t, recording, o, flags...) == 0 {
			t.Errorf("%v selects nothing", flags)
		}
	}
}
