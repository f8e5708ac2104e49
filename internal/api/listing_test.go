package api

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add new lines to the listings")

func checkListing(t *testing.T, name string, current []string) {
	t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range listed {
		if !slices.Contains(current, line) {
			t.Errorf("%s: gone or changed, which breaks users: %s", name, line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(listed, current))))
	if *update {
		if err := os.WriteFile(name, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range all {
		if !slices.Contains(listed, line) {
			t.Errorf("%s: not listed; if it is meant to be permanent, run with -update: %s", name, line)
		}
	}
}
