package check

import (
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// On a damaged file jfr-parser can allocate without bound or loop forever, and a goroutine
// cannot be killed. So it runs in a child process: this same program, which
// runs serveParser instead of main if this environment variable is set.
const childVariable = "JFRKIT_JFR_PARSER_CHILD"

// exitMemory is how the child says that it went past its allowance.
const exitMemory = 99

func init() {
	if os.Getenv(childVariable) != "" {
		serveParser()
		os.Exit(0)
	}
}

// serveParser reads chunks from standard input, each preceded by its size,
// and writes jfr-parser's result for each to standard output.
func serveParser() {
	const baseMemory, memoryPerByte = 512 << 20, 32
	var allowance atomic.Uint64
	allowance.Store(baseMemory)
	go watchMemory(&allowance)

	chunks := make(chan []byte)
	go func() {
		defer os.Exit(0) // the parent has finished or died, so exit even if the parser hangs
		var size uint64
		for binary.Read(os.Stdin, binary.BigEndian, &size) == nil {
			allowance.Store(max(allowance.Load(), baseMemory+memoryPerByte*size))
			chunk := make([]byte, size)
			if _, err := io.ReadFull(os.Stdin, chunk); err != nil {
				return
			}
			chunks <- chunk
		}
	}()
	out := gob.NewEncoder(os.Stdout)
	for chunk := range chunks {
		if out.Encode(runParser(chunk)) != nil {
			return
		}
	}
}

func watchMemory(allowance *atomic.Uint64) {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(10 * time.Millisecond) {
		metrics.Read(sample)
		if sample[0].Value.Uint64() > allowance.Load() {
			os.Exit(exitMemory)
		}
	}
}

// A parserProcess runs jfr-parser on one chunk after another. The zero value is ready.
type parserProcess struct {
	patience time.Duration // for a small chunk; zero means the default

	cmd     *exec.Cmd // nil until needed, and after a failure
	chunks  io.Writer
	results *gob.Decoder
}

// parse returns an error only if jfr-parser could not be run at all.
func (p *parserProcess) parse(chunk []byte) (parsed, error) {
	if p.cmd == nil {
		if err := p.start(); err != nil {
			return parsed{}, err
		}
	}
	cmd := p.cmd
	limit := cmp.Or(p.patience, 5*time.Second) + time.Duration(len(chunk)>>20)*time.Second
	timer := time.AfterFunc(limit, func() { _ = cmd.Process.Kill() })
	var result parsed
	err := binary.Write(p.chunks, binary.BigEndian, uint64(len(chunk)))
	if err == nil {
		_, err = p.chunks.Write(chunk)
	}
	if err == nil {
		err = p.results.Decode(&result)
	}
	inTime := timer.Stop()
	if err == nil && inTime {
		return result, nil
	}
	p.stop()
	switch {
	case !inTime:
		result.Failure = fmt.Sprintf("it hangs, and was stopped after %v", limit)
	case cmd.ProcessState.ExitCode() == exitMemory:
		result.Failure = "it allocates memory without bound, and was stopped"
	default:
		result.Failure = "it crashes with " + cmd.ProcessState.String()
	}
	return result, nil
}

func (p *parserProcess) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self)
	cmd.Env = append(os.Environ(), childVariable+"=1")
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.chunks, p.results = cmd, stdin, gob.NewDecoder(stdout)
	return nil
}

func (p *parserProcess) stop() {
	if p.cmd != nil {
		_ = p.cmd.Process.Kill() // it may have ended already
		_ = p.cmd.Wait()
		p.cmd = nil
	}
}
