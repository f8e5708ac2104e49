package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// JDK 9 calls the type com.oracle.jdk.CPULoad, and recorded six of them in this file.
func TestEveryCommandSelectsTypesAlike(t *testing.T) {
	recording := testenv.Shared(t, "recordings/public/9u0.jfr")
	lines := func(args ...string) int { return strings.Count(string(testenv.Run(t, program, args...)), "\n") }
	for _, pattern := range []string{"jdk.CPULoad", "com.oracle.jdk.CPULoad", "CPULoad", "jdk.CPUL*"} {
		scrubbed := filepath.Join(t.TempDir(), "scrubbed.jfr")
		testenv.Run(t, program, "scrub", "--include-events", pattern, recording, "-o", scrubbed)
		for command, got := range map[string]int{
			"print":  lines("print", "--jsonl", "--events", pattern, recording),
			"export": lines("export", "--format", "csv", "--events", pattern, recording, "-o", "-") - 1,
			"scrub":  lines("print", "--jsonl", scrubbed),
		} {
			if got != 6 {
				t.Errorf("%s finds %d events for %s, want 6", command, got, pattern)
			}
		}
		if text := testenv.Run(t, program, "metadata", "--events", pattern, recording); !strings.Contains(string(text), "CPULoad") {
			t.Errorf("metadata finds no type for %s", pattern)
		}
	}
}
