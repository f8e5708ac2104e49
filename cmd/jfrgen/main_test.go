package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/gcphase"
	"github.com/jfrkit/jfrkit/internal/testing/gctest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

const asCommand = "JFRGEN_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

// command returns jfrgen with the arguments, to be run in a new directory.
func command(t *testing.T, args string) *exec.Cmd {
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self, strings.Fields(args)...)
	cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), append(os.Environ(), asCommand+"=1", "GORACE=atexit_sleep_ms=0"), new(strings.Builder)
	return cmd
}

func stderr(cmd *exec.Cmd) string { return cmd.Stderr.(*strings.Builder).String() }

// succeed runs jfrgen and returns its directory and its standard output.
func succeed(t *testing.T, args string, env ...string) (dir string, stdout []byte) {
	t.Helper()
	cmd := command(t, args)
	cmd.Env = append(cmd.Env, env...)
	stdout, err := cmd.Output()
	if err != nil || stderr(cmd) != "" {
		t.Fatalf("jfrgen %s: %v: %s", args, err, stderr(cmd))
	}
	return cmd.Dir, stdout
}

var must = testenv.Must

// read returns the number of collections before the first error.
func read(recording []byte) (collections int, err error) {
	r, err := jfrreader.FromBytes(recording, nil)
	if err != nil {
		return 0, err
	}
	defer r.Close()
	for _, err := range jfrreader.Collections(r) {
		if err != nil {
			return collections, err
		}
		collections++
	}
	return collections, nil
}

func TestOutputs(t *testing.T) {
	const flags = " --heap 1MiB --collections 7 --seed 3"
	for name, magic := range map[string]string{"gc.jfr": "FLR\x00", "gc.jfr.gz": "\x1f\x8b", "gc.jfr.zst": "\x28\xb5\x2f\xfd"} {
		dir, stdout := succeed(t, "-o "+name+" --log gc.log"+flags)
		file, err := os.ReadFile(filepath.Join(dir, name))
		must(t, err)
		log, err := os.ReadFile(filepath.Join(dir, "gc.log"))
		must(t, err)
		if !bytes.HasPrefix(file, []byte(magic)) || len(stdout) > 0 || !bytes.Contains(log, []byte("GC(6) Pause Young")) {
			t.Errorf("%s starts with %q; %d bytes of output and %d of log", name, file[:4], len(stdout), len(log))
		}
		if tl := gctest.Read(t, filepath.Join(dir, name)); len(tl.Collections) != 7 || !strings.Contains(tl.JVMs[0].Name, "synthetic") {
			t.Errorf("%s: %d collections of %s", name, len(tl.Collections), tl.JVMs[0].Name)
		}
	}

	_, one := succeed(t, "-o - --samples"+flags, "GOMAXPROCS=1")
	_, eight := succeed(t, "-o - --samples"+flags, "GOMAXPROCS=8", "TZ=Asia/Tokyo")
	if !bytes.Equal(one, eight) {
		t.Error("the same flags gave different bytes")
	}
	_, timed := succeed(t, "-o - --real-time"+flags)
	if n, err := read(timed); n != 7 || err != nil {
		t.Errorf("in real time: %d collections, %v", n, err)
	}
}

func TestSize(t *testing.T) {
	const size = 1 << 20
	_, recording := succeed(t, "-o - --size 1MiB --chunk-size 300KiB")
	if len(recording) < size || len(recording) > size+80<<10 {
		t.Errorf("%d bytes, want a little over %d", len(recording), size)
	}
	if _, err := read(recording); err != nil {
		t.Error(err)
	}
}

func TestDamage(t *testing.T) {
	const flags = "-o - --heap 1MiB --collections 30 --chunk-size 64KiB"
	_, whole := succeed(t, flags)
	for way, want := range map[string]error{"truncated": io.ErrUnexpectedEOF, "unfinished": jfrreader.ErrUnfinished} {
		_, broken := succeed(t, flags+" --damage "+way)
		if n, err := read(broken); n == 0 || !errors.Is(err, want) {
			t.Errorf("%s: %d collections, then %v; want some, then %v", way, n, err, want)
		}
		if last := bytes.LastIndex(whole, []byte("FLR\x00")); !bytes.HasPrefix(broken, whole[:last]) {
			t.Errorf("%s: more than the last chunk differs", way)
		}
	}
}

func TestMostOfATruncatedChunkCanBeRecovered(t *testing.T) {
	_, broken := succeed(t, "-o - --heap 1MiB --collections 12 --damage truncated")
	r, err := jfrreader.FromBytes(broken, &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }})
	must(t, err)
	defer r.Close()
	tl, err := jfrreader.ReadTimeline(r)
	must(t, err)
	if n := len(tl.Collections); n < 8 || n > 10 || tl.Collections[0].Pauses[0].Spans[0].Thread == "" {
		t.Errorf("%d of 12 collections were recovered, want three quarters, with their threads", n)
	}
}

func TestInterruptLeavesAValidFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	cmd := command(t, "-o gc.jfr --size 1TiB --log -")
	log, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	_, err = log.Read(make([]byte, 1)) // the run is under way
	must(t, err)
	must(t, cmd.Process.Signal(os.Interrupt))
	_, err = io.Copy(io.Discard, log)
	must(t, err)
	must(t, cmd.Wait())
	if tl := gctest.Read(t, filepath.Join(cmd.Dir, "gc.jfr")); len(tl.Collections) == 0 || !strings.Contains(stderr(cmd), "interrupted") {
		t.Errorf("%d collections; message %q", len(tl.Collections), stderr(cmd))
	}
}

func TestLosingTheRecordingToAClosedLogIsAFailure(t *testing.T) {
	cmd := command(t, "-o gc.jfr --size 1TiB --log -")
	log, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	must(t, log.Close())
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(stderr(cmd), "stopped early") {
		t.Errorf("got %v and the message %q", err, stderr(cmd))
	}
}

func TestWrongUsage(t *testing.T) {
	for args, want := range map[string]string{
		"":                                   "give -o FILE",
		"gc.jfr":                             "name the output with -o",
		"-o x --workers 0":                   "want 1 to 256",
		"-o x --workers 1000":                "want 1 to 256",
		"-o x --collections 0":               "want 1 or more",
		"-o x --scenario unknown":            "want one of steady, serial-copy, root-scan",
		"-o x --collector zgc":               "want g1 or shenandoah",
		"-o x --jdk 11":                      "want 12, 17, 21 or 25",
		"-o x --jdk 0":                       "want 12, 17, 21 or 25",
		"-o x --size 5EiB":                   "want 64KiB to 1TiB",
		"-o x --size 0":                      "want 64KiB to 1TiB",
		"-o x --size lots":                   "want a size such as",
		"-o x --size 1MiB --collections 3":   "not both",
		"-o x --heap 1TiB":                   "want 1MiB to 1GiB",
		"-o x --chunk-size 1":                "want 1KiB to 512MiB",
		"-o x --damage bent":                 "want truncated or unfinished",
		"-o x --log ./x":                     "both the recording and the log",
		"-o x --log missing/gc.log":          "gc.log",
		"-o x --no-update-refs":              "only Shenandoah",
		"-o missing/x --log log --heap 1MiB": "x:",
	} {
		cmd := command(t, args)
		stdout, _ := cmd.Output()
		files, err := os.ReadDir(cmd.Dir)
		must(t, err)
		message := stderr(cmd)
		if cmd.ProcessState.ExitCode() != 2 || !strings.Contains(message, want) || strings.Count(message, "\n") != 1 || len(stdout)+len(files) > 0 {
			t.Errorf("jfrgen %s: exit %d, %d files, message %q; want 2, none and one line with %q", args, cmd.ProcessState.ExitCode(), len(files), message, want)
		}
	}
}

func TestHelpDescribesEveryScenario(t *testing.T) {
	_, help := succeed(t, "--help")
	for _, s := range gcphase.Scenarios() {
		if !bytes.Contains(help, []byte("\n  "+s+"  ")) {
			t.Errorf("the help lacks %s", s)
		}
	}
}
