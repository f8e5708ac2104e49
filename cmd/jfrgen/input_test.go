package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/schema"
)

const pauseText = `{"type":"jdk.GCPhasePause","values":{"gcId":7}}` + "\n"

// withText runs jfrgen with the text both on standard input and in in.jsonl, and with a folder for temporary files of its own.
func withText(t *testing.T, args, text string) (stdout []byte, messages string, exit int, left []string) {
	cmd := command(t, args)
	must(t, os.WriteFile(filepath.Join(cmd.Dir, "in.jsonl"), []byte(text), 0o666))
	must(t, os.WriteFile(filepath.Join(cmd.Dir, "types.jfr"), testenv.ReadFile(t, testenv.Recording("cut-last-chunk-jdk17.jfr.gz")), 0o666))
	cmd.Stdin, cmd.Env = strings.NewReader(text), append(cmd.Env, "TMPDIR="+cmd.Dir, "TMP="+cmd.Dir)
	stdout, _ = cmd.Output()
	entries, err := os.ReadDir(cmd.Dir)
	must(t, err)
	for _, entry := range entries {
		if name := entry.Name(); name != "in.jsonl" && name != "types.jfr" {
			left = append(left, name)
		}
	}
	return stdout, stderr(cmd), cmd.ProcessState.ExitCode(), left
}

func TestInput(t *testing.T) {
	results := make(map[string][]byte)
	for _, args := range []string{"--input in.jsonl", "--input -", "--input - --jdk 21", "--input - --types types.jfr"} {
		stdout, messages, exit, left := withText(t, "-o - "+args, pauseText)
		if exit != 0 || messages != "" || left != nil {
			t.Fatalf("%s: exit %d, %s, leaving %v", args, exit, messages, left)
		}
		pauses := jfrtest.Events[schema.EventGCPhasePause](t, stdout)
		if len(pauses) != 1 || pauses[0].GCID != 7 || !pauses[0].StartTime.Equal(virtualStart) {
			t.Errorf("%s: got %+v", args, pauses)
		}
		jfrtest.DeclaredEvents[schema.EventExecutionSample](t, stdout)
		results[args] = stdout
	}
	for args, recording := range results {
		if same := bytes.Equal(recording, results["--input -"]); same != (len(strings.Fields(args)) == 2) {
			t.Errorf("%s gives the same bytes as a pipe: %t", args, same)
		}
	}
	if _, messages, exit, _ := withText(t, "-o out.jfr --input -", `{"type":"a.B"}`); exit != 0 || !strings.Contains(messages, "jfrgen: standard input: a.B is not a known type") {
		t.Errorf("exit %d: %s", exit, messages)
	}
}

func TestWrongInputLeavesNothing(t *testing.T) {
	const text = pauseText + `{"type":"jdk.GCPhasePause","values":{"gcid\u001b":7}}`
	for args, want := range map[string]string{
		"-o out.jfr --input in.jsonl":                 `in.jsonl: line 2: jdk.GCPhasePause has no field "gcid\x1b"; the nearest is "gcId"`,
		"-o - --input -":                              "standard input: line 2",
		"-o in.jsonl --input in.jsonl":                "is also an input",
		"-o types.jfr --input - --types types.jfr":    "is also an input",
		"-o out.jfr --input absent":                   "absent: ",
		"-o out.jfr --input .":                        ".: ",
		"-o out.jfr --input types.jfr":                "types.jfr: it is a JFR recording, not text: print it with",
		"-o out.jfr --input - --types in.jsonl":       "in.jsonl: not a JFR recording",
		"-o out.jfr --input - --jdk 12":               "want 17, 21 or 25",
		"-o out.jfr --input - --scenario serial-copy": "--scenario is for the collector",
		"-o out.jfr --types types.jfr":                "goes with --input",
	} {
		stdout, messages, exit, left := withText(t, args, text)
		if exit != 2 || !strings.Contains(messages, want) || strings.Count(messages, "\n") != 1 || len(stdout) > 0 || left != nil {
			t.Errorf("%s: exit %d, %d bytes, leaving %v\n got %swant %s", args, exit, len(stdout), left, messages, want)
		}
	}
}
