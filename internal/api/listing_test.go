package api

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the listings to match the code")

func checkListing(t *testing.T, name string, current []string) {
	t.Helper()
	current = slices.Compact(slices.Sorted(slices.Values(current)))
	if *update {
		write(t, name, strings.Join(current, "\n")+"\n")
		return
	}
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range listed {
		if !slices.Contains(current, line) {
			t.Errorf("%s: gone or changed; if no release has it, run with -update: %s", name, line)
		}
	}
	for _, line := range current {
		if !slices.Contains(listed, line) {
			t.Errorf("%s: not listed; if it is meant to be public, run with -update: %s", name, line)
		}
	}
}
