package main

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/unpack"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// everyCommand runs in a directory that has the damaged recording as in/m.jfr, and its original as whole.jfr.
var everyCommand = []string{
	"jfrdump summary in/m.jfr",
	"jfrdump metadata in/m.jfr",
	"jfrdump metadata --go in/m.jfr",
	"jfrdump print in/m.jfr",
	"jfrdump print --json in/m.jfr",
	"jfrdump print --jsonl --stack-depth 8 in/m.jfr > m.jsonl",
	"jfrgen --input m.jsonl -o text.jfr",
	"jfrdump analyze in/m.jfr",
	"jfrdump analyze --html analysis.html in/m.jfr",
	"jfrdump gc in/m.jfr",
	"jfrdump gc --json in/m.jfr",
	"jfrdump phases in/m.jfr",
	"jfrdump compare whole.jfr in/m.jfr",
	"jfrdump report in/m.jfr -o report.html",
	"jfrdump view all-views in/m.jfr",
	"jfrdump top alloc --by site,class,thread in/m.jfr",
	"jfrdump export --format trace --events '*' in/m.jfr -o trace.json",
	"jfrdump export --format pprof in/m.jfr -o profile.pb.gz",
	"jfrdump export --format collapsed --profile alloc in/m.jfr -o -",
	"jfrdump export --format flamegraph in/m.jfr -o flames.html",
	"jfrdump export --format parquet in/m.jfr -o tables",
	"jfrdump export --format csv --table worker_phases in/m.jfr -o -",
	"jfrdump check in/m.jfr",
	"jfrdump repair in/m.jfr -o repaired.jfr",
	"jfrdump merge whole.jfr in/m.jfr -o merged.jfr",
	"jfrdump scrub --secrets in/m.jfr -o scrubbed.jfr",
	"jfrdump assemble in assembled.jfr",
	"jfrdump disassemble --output . in/m.jfr",
}

// mutate runs every command, as found on $PATH, on n damaged copies of the recordings.
// It keeps each copy on which a command panics, or needs more than 1 GiB or 20 s.
func mutate(w io.Writer, n int, recordings []string) error {
	var worst struct {
		sample
		codes [4]int
	}
	failures := 0
	for i := range n {
		name := recordings[i%len(recordings)]
		dir, err := layOut(name, rand.New(rand.NewPCG(uint64(i), 0)))
		if err != nil {
			return err
		}
		before := failures
		for _, command := range everyCommand {
			s, code := runCapped(dir, command)
			worst.wall, worst.peak = max(worst.wall, s.wall), max(worst.peak, s.peak)
			if code < 0 || code >= len(worst.codes) || strings.Contains(s.output, "goroutine ") {
				failures++
				fmt.Fprintf(w, "%s, from %s: %s: exit %d after %v\n%.500s\n", dir, name, command, code, s.wall, s.output)
			} else {
				worst.codes[code]++
			}
		}
		if failures == before {
			if err := os.RemoveAll(dir); err != nil {
				return err
			}
		}
	}
	fmt.Fprintf(w, "%d runs; exit codes 0 to 3: %d; at most %v and %d MiB\n", n*len(everyCommand), worst.codes, worst.wall.Round(time.Millisecond), worst.peak>>20)
	if failures > 0 {
		return fmt.Errorf("%d runs failed", failures)
	}
	return nil
}

// layOut makes the directory for [everyCommand].
func layOut(name string, r *rand.Rand) (dir string, err error) {
	input := unpack.Path(name)
	defer input.Close()
	recording, err := input.Next()
	if err != nil {
		return "", err
	}
	whole, err := io.ReadAll(recording.Reader)
	if err != nil {
		return "", err
	} else if len(whole) < wire.HeaderSize {
		return "", fmt.Errorf("%s is too short to damage", name)
	}
	if dir, err = os.MkdirTemp("", "mutated"); err != nil {
		return "", err
	}
	return dir, errors.Join(
		os.Mkdir(filepath.Join(dir, "in"), 0o777),
		os.WriteFile(filepath.Join(dir, "whole.jfr"), whole, 0o666),
		os.WriteFile(filepath.Join(dir, "in", "m.jfr"), damaged(whole, r), 0o666))
}

// damaged returns a copy of b with one kind of harm. Small harm is repeated, since most of it only changes a value.
func damaged(whole []byte, r *rand.Rand) []byte {
	b := slices.Clone(whole)
	metadata := int(min(binary.BigEndian.Uint64(b[24:]), uint64(len(b)-1)))
	size, _ := wire.Varint(b, metadata)
	size = min(size, uint64(len(b)-metadata))
	// Scattered harm nearly always hits the metadata of a small file, and then no command gets to an event.
	spareMetadata := func() { copy(b[metadata:], whole[metadata:][:size]) }

	at, length := r.IntN(len(b)), 1+r.IntN(4096)
	stretch := b[at:min(at+length, len(b))]
	switch r.IntN(16) {
	case 0:
		return b[:at]
	case 1:
		clear(stretch)
	case 2:
		return slices.Delete(b, at, at+len(stretch))
	case 3:
		copy(b[r.IntN(len(b)):], stretch)
	case 4:
		b[4+r.IntN(wire.HeaderSize-4)] ^= 1 << r.IntN(8)
	case 5: // in the metadata, whose strings come first and whose tree follows
		for range 1 + r.IntN(4) {
			b[metadata+r.IntN(max(int(size), 1))] ^= 1 << r.IntN(7)
		}
	case 6:
		for range 1 + r.IntN(20) {
			copy(b[r.IntN(len(b)):], bytes.Repeat([]byte{0xff}, 1+r.IntN(wire.MaxVarintLen)))
		}
		spareMetadata()
	default: // without the top bit, so that most records stay sound and their values go on to be used
		for range 1 << r.IntN(11) {
			b[r.IntN(len(b))] ^= 1 << r.IntN(7)
		}
		spareMetadata()
	}
	return b
}

// runCapped returns the standard error of a command line as the sample's output. The code is -1 if it was killed.
func runCapped(dir, command string) (s sample, code int) {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", "ulimit -d 1048576 && exec "+command)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	start := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil {
		return sample{output: err.Error()}, -1
	}
	return sample{wall: time.Since(start), peak: peakMemory(cmd.ProcessState), output: stderr.String()}, cmd.ProcessState.ExitCode()
}
