package jfrwriter_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// Beside each recording is what the JDK finds in it. Neither file may ever be made anew.
func TestEarlierReleasesOpenWhole(t *testing.T) {
	paths, err := filepath.Glob(testenv.Recording("format-*/*.txt"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no recordings: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got := contentOf(t, strings.TrimSuffix(path, ".txt")+".jfr.gz")
			if want := string(testenv.ReadFile(t, path)); !slices.Equal(strings.Fields(got), strings.Fields(want)) {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

// contentOf returns a digest of the values, and the numbers of chunks and events. Any damage ends the test.
func contentOf(t *testing.T, path string) string {
	var printed bytes.Buffer
	_, err := render.Events(&printed, readtest.File(t, path), &render.Options{Format: render.JSON, StackDepth: math.MaxInt})
	must(t, err)
	digest := sha256.Sum256(bytes.TrimSuffix(printed.Bytes(), []byte("\n")))

	counts := make(map[string]int)
	for chunk, err := range readtest.File(t, path).Chunks() {
		must(t, err)
		counts["chunks"]++
		for e, err := range chunk.Events() {
			must(t, err)
			counts[e.Name()]++
		}
	}
	content := fmt.Sprintf("sha256 %x\n", digest)
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		content += fmt.Sprintln(name, counts[name])
	}
	return content
}
