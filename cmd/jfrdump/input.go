package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/pflag"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/format/unpack"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// inputs opens the recordings of one run, and keeps track of their damage.
type inputs struct {
	expand    func(names []string) []string // the patterns that the shell has left
	maxChunk  cli.Size
	usedStdin bool
	pid       int // 0 unless --pid is given
	last      *lastFlag
	copies    map[string]*io.SectionReader // the temporary files that are read in place of pipes

	notes   []string
	omitted int
	losses  int      // places in which events were lost
	clamped []string // notes on times that were out of range
}

// mostNotes keeps a badly damaged file from flooding the terminal.
const mostNotes = 20

func newInputs() *inputs {
	in := &inputs{expand: slices.Clone[[]string], maxChunk: wire.DefaultMaxChunkBytes, last: new(lastFlag), copies: make(map[string]*io.SectionReader)}
	if runtime.GOOS == "windows" {
		in.expand = cli.Expand
	}
	return in
}

func (in *inputs) addFlags(flags *pflag.FlagSet) {
	flags.Var(&in.maxChunk, "max-chunk-size", "refuse a chunk larger than this, since each is held in memory")
}

// read calls use with a reader for the named recording, which goes on past damage.
// The error names the recording.
func (in *inputs) read(name string, use func(*jfrreader.Reader) error) error {
	return in.readWith(name, in.note, use)
}

// readLogging is like read, and also reports the damage to a log.
func (in *inputs) readLogging(name string, log *explain.DamageLog, use func(*jfrreader.Reader) error) error {
	return in.readWith(name, func(e *jfrreader.FormatError) {
		in.note(e)
		log.Report(e.Chunk, damageOf(e))
	}, use)
}

// readWith is like read, but passes damage to onDamage instead of reporting it.
func (in *inputs) readWith(name string, onDamage func(*jfrreader.FormatError), use func(*jfrreader.Reader) error) error {
	if err := in.placeLast(name); err != nil {
		return err
	}
	return in.withReader(name, &jfrreader.Options{From: in.last.from, OnDamage: func(e *jfrreader.FormatError) error {
		onDamage(in.named(name, e))
		return nil
	}}, in.open, use)
}

type openFunc func(name string, o *jfrreader.Options) (*jfrreader.Reader, error)

// withReader calls use with the reader that open returns, and words an error for the user.
func (in *inputs) withReader(name string, o *jfrreader.Options, open openFunc, use func(*jfrreader.Reader) error) error {
	if o.MaxChunkBytes = int64(in.maxChunk); in.maxChunk <= 0 {
		return errors.New("--max-chunk-size must be more than 0")
	}
	r, err := open(name, o)
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s: %w", cli.DisplayName(e.Path), e.Err)
	} else if err == nil {
		err = use(r)
		in.noteClamps(name, pass.ClampsOf(r))
		if closeErr := r.Close(); err == nil {
			err = closeErr
		}
	}
	if e, ok := errors.AsType[*jfrreader.FormatError](err); ok {
		if errors.Is(e, wire.ErrChunkSize) {
			return fmt.Errorf("%w; --max-chunk-size raises the limit", in.named(name, e))
		}
		if errors.Is(e, unpack.ErrEmpty) && name != "-" {
			return fmt.Errorf("%w; a JVM fills it only when it exits or dumps, and until then keeps its chunks in a directory under /tmp, which --pid finds", in.named(name, e))
		}
		return in.named(name, e)
	}
	if _, aboutOutput := errors.AsType[*fs.PathError](err); err != nil && !aboutOutput {
		return fmt.Errorf("%s: %w", cli.DisplayName(name), err)
	}
	return err
}

func (in *inputs) open(name string, o *jfrreader.Options) (*jfrreader.Reader, error) {
	if copied := in.copies[name]; copied != nil {
		return jfrreader.NewReader(io.NewSectionReader(copied, 0, copied.Size()), o)
	}
	if name != "-" {
		return jfrreader.Open(name, o)
	}
	if in.usedStdin {
		return nil, errors.New("it can be read only once")
	}
	in.usedStdin = true
	return jfrreader.NewReader(os.Stdin, o)
}

// named returns e with the name that the user knows a pipe by.
func (in *inputs) named(input string, e *jfrreader.FormatError) *jfrreader.FormatError {
	if input != "-" && in.copies[input] == nil {
		return e
	}
	renamed := *e
	if renamed.Name = cli.DisplayName(input); e.Name != "" {
		renamed.Name += ": " + e.Name
	}
	return &renamed
}

func damageOf(e *jfrreader.FormatError) wire.Damage {
	return wire.Damage{Offset: e.Offset, Lost: e.Lost, Err: e.Err}
}

// describe returns the message for some damage, and counts it.
func (in *inputs) describe(e *jfrreader.FormatError) string {
	message := e.Error()
	if e.Err == jfrreader.ErrUnfinished { //nolint:errorlint // those that wrap it say what could not be read
		message += "; all that it flushed was read"
	}
	if damageOf(e).LosesEvents() {
		in.losses++
	}
	if e.Lost > 0 {
		message += " (" + display.Count(e.Lost, "byte") + " lost)"
	}
	return message
}

func (in *inputs) note(e *jfrreader.FormatError) {
	if message := in.describe(e); len(in.notes) < mostNotes {
		in.notes = append(in.notes, message)
	} else {
		in.omitted++
	}
}

// finish reports the damage, after the results so that it is seen, and returns the outcome of the run.
// A failure stays one line, and a finding outranks damage.
func (in *inputs) finish(err error) error {
	if err != nil && !errors.Is(err, cli.Finding) {
		return err
	}
	for _, message := range slices.Concat(in.clamped, in.notes) {
		cli.Note(program, message)
	}
	if in.omitted > 0 {
		cli.Note(program, "and damage in "+display.Count(in.omitted, "more place"))
	}
	if err == nil && in.losses > 0 {
		return cli.Damaged
	}
	return err
}

// isPipe reports whether the named input can be read only once.
func isPipe(name string) bool {
	info, err := os.Stat(name)
	return name == "-" || err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// beginsWithChunk reports whether the named file is a recording without compression or an archive around it.
func beginsWithChunk(name string) bool {
	f, err := os.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	magic, _ := io.ReadAll(io.LimitReader(f, int64(len(wire.Magic))))
	return string(magic) == wire.Magic
}

// rawSize returns the size of the files' chunks, or -1 unless all are uncompressed regular files.
func rawSize(files []string) (total int64) {
	for _, name := range files {
		info, err := os.Stat(name)
		if name == "-" || err != nil || !info.Mode().IsRegular() || !beginsWithChunk(name) {
			return -1
		}
		total += info.Size()
	}
	return total
}
