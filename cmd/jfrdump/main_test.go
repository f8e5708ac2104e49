package main

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/livetest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){program: main})
}

// TestScripts runs testdata/script. A script finds the project's recordings in
// $RECORDINGS, and "exit N jfrdump ..." runs a command that must end with code N.
// "replay RECORDING DIR [N]" makes the repository of a JVM that wrote a recording, or only its first N flushes.
// "old FILE" writes a recording of format 0.9.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(env *testscript.Env) error {
			env.Setenv("RECORDINGS", testenv.Recording(""))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exit": exitsWith, "replay": replayIn(t), "old": writeOld},
	})
}

func exitsWith(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	if got := exitCode(ts.Exec(args[1], args[2:]...)); got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

func replayIn(t *testing.T) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		flushes, dir := livetest.Flushes(testenv.Unpacked(t, args[0])), ts.MkAbs(args[1])
		ts.Check(os.MkdirAll(dir, 0o777))
		for i, f := range flushes {
			if len(args) > 2 && args[2] == strconv.Itoa(i) {
				break
			}
			f.Write(t, dir)
		}
	}
}

func writeOld(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), craft.OldSample().Bytes(), 0o666))
}

func exitCode(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}
