package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync/atomic"

	"github.com/jfrkit/jfrkit/internal/base/spool"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/eventtext"
	"github.com/jfrkit/jfrkit/internal/format/unpack"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

// convert writes the recording that the text in j.input describes.
func (j *job) convert() error {
	options := eventtext.Options{JDK: j.JDK, DeclareAll: true}
	if j.types != "" {
		var err error
		if options.Types, err = readTypes(j.types); err != nil {
			return err
		}
	}
	input, err := openSeekable(j.input)
	if err != nil {
		return about(j.input, err)
	}
	defer input.Close()
	text, err := eventtext.Survey(input, options)
	if errors.Is(err, unpack.ErrRecording) {
		err = fmt.Errorf("%w: print it with jfrdump print --jsonl --stack-depth all", err)
	}
	if err != nil {
		return about(j.input, err)
	}

	err = cli.WriteCompressed(j.output, []string{j.input, j.types}, func(out io.Writer) error {
		return j.damaging(out, func(out io.Writer) error { return j.writeText(out, text) })
	})
	if err == nil {
		for _, note := range text.Notes {
			cli.Note("jfrgen", cli.DisplayName(j.input)+": "+note)
		}
	}
	return err
}

func (j *job) writeText(out io.Writer, text *eventtext.Text) error {
	start, gated := text.Start(virtualStart), &gate{out: out}
	w, err := jfrwriter.NewWriter(gated, &jfrwriter.Options{ChunkBytes: int(j.chunkSize), Start: start, Zone: start.Location()})
	if err != nil {
		return err
	}
	if err := text.Write(w); err != nil {
		gated.shut.Store(true)
		return cmp.Or(w.Close(), about(j.input, err)) // if the output failed, that is the cause
	}
	return w.Close()
}

// A gate drops what is written once it is shut, so that the events before a mistake do not go down a pipe.
type gate struct {
	out  io.Writer
	shut atomic.Bool
}

func (g *gate) Write(b []byte) (int, error) {
	if g.shut.Load() {
		return len(b), nil
	}
	return g.out.Write(b)
}

// about makes err name the input once.
func about(name string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == name {
		err = e.Err
	}
	return fmt.Errorf("%s: %w", cli.DisplayName(name), err)
}

// readTypes goes on past damage, since the types of a cut recording are as good as any.
func readTypes(name string) (*eventtext.Recorded, error) {
	r, err := jfrreader.Open(name, &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }})
	if _, isPath := errors.AsType[*fs.PathError](err); isPath {
		return nil, about(name, err)
	} else if err != nil {
		return nil, err
	}
	defer r.Close()
	return eventtext.ReadTypes(r)
}

// openSeekable opens the named text so that it can be read twice. A pipe is kept in a temporary file.
func openSeekable(name string) (_ *os.File, err error) {
	f := os.Stdin
	if name != "-" {
		if f, err = os.Open(name); err != nil {
			return nil, err
		}
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return f, nil
		}
		defer f.Close()
	}
	copied, _, err := spool.Copy(f)
	return copied, err
}
