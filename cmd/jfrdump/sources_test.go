package main

import (
	"os"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// TestPatternsAsOnWindows runs each command with the patterns that a shell of Windows would pass on.
func TestPatternsAsOnWindows(t *testing.T) {
	recording := testenv.ReadFile(t, testenv.Recording("jdk25-g1-steady.jfr.gz"))
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.jfr", "b.jfr", "CPULoad.txt"} {
		testenv.Must(t, os.WriteFile(name, recording, 0o666))
	}
	run := func(args string) string {
		in, out := newInputs(), new(strings.Builder)
		in.expand = cli.Expand
		root := newRootCommand(in)
		root.SetArgs(strings.Fields(args))
		root.SetOut(out)
		root.SilenceErrors, root.SilenceUsage = true, true
		if err := root.Execute(); err != nil {
			return err.Error()
		}
		return out.String()
	}
	for patterns, names := range map[string]string{
		"a*":                               "a.jfr",
		"summary *.jfr":                    "summary a.jfr b.jfr",
		"gc --last 1s a*":                  "gc --last 1s a.jfr",
		"view CPULoad b*":                  "view CPULoad b.jfr",
		"top CPU* a*":                      "top CPU* a.jfr",
		"compare *.jfr":                    "compare a.jfr b.jfr",
		"compare --base a* *.jfr --new b*": "compare --base a.jfr a.jfr b.jfr --new b.jfr",
		"merge *.jfr -o b.jfr":             "merge a.jfr b.jfr -o b.jfr",
		"scrub *.jfr":                      "scrub a.jfr b.jfr",
	} {
		if got, want := run(patterns), run(names); got != want {
			t.Errorf("%s gives\n%s\nwant\n%s", patterns, got, want)
		}
	}
	if got := run("top CPU* a.jfr"); strings.Contains(got, "CPULoad.txt") {
		t.Errorf("the name of a type was taken for files: %s", got)
	}
}
