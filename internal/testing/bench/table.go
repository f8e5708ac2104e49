package main

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/stats"
)

//go:embed java
var javaSources embed.FS

// rounds is how often each pair of commands runs, taking turns. The table gives medians.
const rounds = 5

// A row is one job, done by us and by a peer. Commands run in the working directory.
type row struct {
	job, peerName string
	ours, peer    string
	rounds        int
	sameOutput    bool
	figure        func(sample) float64 // lower is better; nil means seconds
	unit          string
}

const makePhases = "java -cp classes -XX:+UseG1GC -Xmx64m -Xmn2m -XX:ParallelGCThreads=8 -XX:-UseDynamicNumberOfGCThreads MakeInput phases 100 "

var inputs = [][2]string{
	{"phases.jfr", makePhases + "phases.jfr"},
	{"stacks.jfr", "java -cp classes -XX:+UseG1GC -Xmx512m -XX:TLABSize=2k -XX:-ResizeTLAB MakeInput stacks 100 stacks.jfr"},
}

const viewPhases = "jfr view gc-parallel-phases phases.jfr"

var rows = []row{
	{job: "read phases", peerName: "JdkRead", ours: "./bench read phases phases.jfr", peer: "java -cp classes JdkRead phases phases.jfr", sameOutput: true},
	{job: "read stacks", peerName: "JdkRead", ours: "./bench read stacks stacks.jfr", peer: "java -cp classes JdkRead stacks stacks.jfr", sameOutput: true, rounds: 3},
	{job: "read phases, three of `Event.Field`", peerName: "`All`", ours: "./bench read fields phases.jfr", peer: "./bench read phases phases.jfr", sameOutput: true},
	{job: "read stacks", peerName: "jfr-parser v0.9.3", ours: "./bench read stacks stacks.jfr", peer: "./bench peer stacks.jfr"},
	{job: "`jfrdump summary`", peerName: "`jfr summary`", ours: "./jfrdump summary phases.jfr", peer: "jfr summary phases.jfr"},
	{job: "`jfrdump phases`", peerName: "`jfr view gc-parallel-phases`", ours: "./jfrdump phases phases.jfr", peer: viewPhases, rounds: 3},
	{job: "`jfrdump gc`", peerName: "`jfr view gc-parallel-phases`", ours: "./jfrdump gc phases.jfr", peer: viewPhases, rounds: 3},
	{job: "`jfrdump analyze`", peerName: "`jfrdump gc`", ours: "./jfrdump analyze phases.jfr", peer: "./jfrdump gc phases.jfr"},
	viewRow("gc-parallel-phases", "phases.jfr"),
	viewRow("hot-methods", "stacks.jfr"),
	viewRow("tlabs", "stacks.jfr"),
	{job: "`jfrdump print --json`", peerName: "`jfr print --json`", ours: "./jfrdump print --json phases.jfr", peer: "jfr print --json phases.jfr", rounds: 3},
	{job: "`jfrdump print`", peerName: "`jfrdump print --json`", ours: "./jfrdump print phases.jfr", peer: "./jfrdump print --json phases.jfr"},
	{
		job: "`jfrdump export --format pprof --profile alloc`", peerName: "JdkRead stacks", rounds: 3,
		ours: "./jfrdump export --format pprof --profile alloc stacks.jfr -o out.pb.gz", peer: "java -cp classes JdkRead stacks stacks.jfr",
	},
	parquetRow("phases"),
	parquetRow("stacks"),
	{
		job: "`jfrdump scrub`, one type dropped", peerName: "`jfr scrub`",
		ours: "./jfrdump scrub --exclude-events jdk.GCHeapSummary phases.jfr -o out.jfr",
		peer: "jfr scrub --exclude-events jdk.GCHeapSummary phases.jfr out.jfr",
	},
	{
		job: "write, two clock reads an event", peerName: "JdkWrite", figure: printedNanos, unit: "ns/event",
		ours: "./bench write 10000000 out.jfr", peer: "java -cp classes JdkWrite 10000000 out.jfr",
	},
	{
		job: "`jfrgen --size`, 8 workers", peerName: "the JVM in MakeInput", figure: secondsPerGiB, unit: "s/GiB", rounds: 1,
		ours: "./jfrgen --size 100MiB --workers 8 --heap 2MiB -o out.jfr", peer: makePhases + "out.jfr",
	},
}

func viewRow(view, input string) row {
	args := "view " + view + " " + input
	return row{job: "`jfrdump view " + view + "`", peerName: "`jfr view " + view + "`", ours: "./jfrdump " + args, peer: "jfr " + args, rounds: 3}
}

// firstRelease is the commit that Parquet export is measured against, as no other program has one.
const firstRelease = "abddb3b"

func parquetRow(input string) row {
	args := " export --format parquet " + input + ".jfr -o out"
	return row{job: "`jfrdump export --format parquet` " + input, peerName: firstRelease, ours: "./jfrdump" + args, peer: "./" + firstRelease + "/jfrdump" + args, rounds: 3}
}

// A sample is one run of a command.
type sample struct {
	wall    time.Duration
	peak    int64 // bytes of resident memory
	output  string
	written int64 // the size of out.jfr
}

func printedNanos(s sample) float64 {
	figure, _, _ := strings.Cut(s.output, " ")
	nanos, _ := strconv.ParseFloat(figure, 64)
	return nanos
}

func secondsPerGiB(s sample) float64 { return s.wall.Seconds() / (float64(s.written) / (1 << 30)) }

// table prints the rows whose jobs contain one of the words, or all.
func table(w io.Writer, dir string, words []string) error {
	if os.Getenv("JDK25_HOME") == "" {
		return errors.New("set JDK25_HOME to the directory of a JDK 25")
	}
	if err := prepare(dir); err != nil {
		return err
	}
	fmt.Fprintf(w, "%s/%s, %d cores, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Fprintln(w, "| Job | Against | jfrkit | Peer | Times as fast | Memory | Peer's memory |\n|---|---|--:|--:|--:|--:|--:|")
	for _, r := range rows {
		if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(r.job, word) }) {
			continue
		}
		if err := r.print(w, dir); err != nil {
			return err
		}
	}
	return nil
}

// prepare builds the programs in dir, and makes the inputs unless they are there.
func prepare(dir string) error {
	if err := os.RemoveAll(filepath.Join(dir, "java")); err != nil {
		return err
	}
	if err := os.CopyFS(dir, javaSources); err != nil {
		return err
	}
	const module = "github.com/jfrkit/jfrkit/"
	build := exec.Command("go", "build", "-o", dir, module+"cmd/...", module+"internal/testing/bench")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	if err := buildFirstRelease(filepath.Join(dir, firstRelease)); err != nil {
		return err
	}
	if _, err := measure(dir, "javac -d classes java/JdkRead.java java/JdkWrite.java java/MakeInput.java", false); err != nil {
		return err
	}
	for _, input := range inputs {
		if _, err := os.Stat(filepath.Join(dir, input[0])); errors.Is(err, fs.ErrNotExist) {
			if _, err := measure(dir, input[1], false); err != nil {
				return err
			}
		}
	}
	return nil
}

func buildFirstRelease(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, "jfrdump")); err == nil {
		return nil
	}
	const script = `mkdir -p "$1" && git -C "$(git rev-parse --show-toplevel)" archive "$2" | tar -x -C "$1" && cd "$1" && go build -buildvcs=false ./cmd/jfrdump`
	if out, err := exec.Command("sh", "-c", script, "sh", dir, firstRelease).CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", firstRelease, err, out)
	}
	return nil
}

func (r row) print(w io.Writer, dir string) error {
	if r.figure == nil {
		r.figure = func(s sample) float64 { return s.wall.Seconds() }
		r.unit = "s"
	}
	var figures [2][]float64
	var peaks [2]int64
	for range cmp.Or(r.rounds, rounds) {
		var outputs [2]string
		for side, command := range []string{r.ours, r.peer} {
			s, err := measure(dir, command, r.sameOutput || r.unit == "ns/event")
			if err != nil {
				return err
			}
			figures[side] = append(figures[side], r.figure(s))
			peaks[side] = max(peaks[side], s.peak)
			outputs[side] = s.output
		}
		if r.sameOutput && outputs[0] != outputs[1] {
			return fmt.Errorf("%s: we print %q, but %s prints %q", r.job, outputs[0], r.peerName, outputs[1])
		}
	}
	ours, peer := median(figures[0]), median(figures[1])
	_, err := fmt.Fprintf(w, "| %s | %s | %.3g %s | %.3g %s | %.3g | %d MiB | %d MiB |\n",
		r.job, r.peerName, ours, r.unit, peer, r.unit, peer/ours, peaks[0]>>20, peaks[1]>>20)
	return err
}

func median(xs []float64) float64 { return stats.Median(slices.Sorted(slices.Values(xs))) }

// measure runs a command line in dir. Its output goes to the null device unless it is kept.
func measure(dir, commandLine string, keepOutput bool) (s sample, err error) {
	out := filepath.Join(dir, "out.jfr")
	if err := errors.Join(os.RemoveAll(out), os.RemoveAll(filepath.Join(dir, "out"))); err != nil {
		return s, err
	}
	args := strings.Fields(commandLine)
	if !strings.HasPrefix(args[0], "./") {
		args[0] = filepath.Join(os.Getenv("JDK25_HOME"), "bin", args[0])
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	if keepOutput {
		cmd.Stdout = &stdout
	}
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return s, fmt.Errorf("%s: %w\n%s", commandLine, err, &stderr)
	}
	s = sample{wall: time.Since(start), peak: peakMemory(cmd.ProcessState), output: stdout.String()}
	if info, err := os.Stat(out); err == nil {
		s.written = info.Size()
	}
	return s, nil
}
