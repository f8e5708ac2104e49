package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/jfrkit/jfrkit/gcphase"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

// virtualStart is when every recording in virtual time begins.
var virtualStart = time.Date(2025, time.January, 1, 12, 0, 0, 0, time.UTC)

func (j *job) run(ctx context.Context) error {
	err := cli.WriteCompressed(j.output, nil, func(out io.Writer) error {
		if j.log == "" {
			return j.write(ctx, out)
		}
		return cli.WriteCompressed(j.log, nil, func(log io.Writer) error {
			j.Log = log
			return j.write(ctx, out)
		})
	})
	// A closed pipe is no failure by itself, but here it also costs the other output.
	if j.log != "" && cli.IsClosedPipe(err) {
		return errors.New("the reader of the pipe stopped early, so neither the recording nor the log is complete")
	}
	return err
}

func (j *job) write(ctx context.Context, out io.Writer) error {
	return j.damaging(out, func(out io.Writer) error { return j.record(ctx, out) })
}

// damaging passes what record writes on to out, with the damage that was asked for.
func (j *job) damaging(out io.Writer, record func(io.Writer) error) error {
	if j.damage == "" {
		return record(out)
	}
	held := &lastChunk{out: out}
	if err := record(held); err != nil {
		return err
	}
	_, err := out.Write(damages[j.damage](held.chunk))
	return err
}

func (j *job) record(ctx context.Context, out io.Writer) error {
	options := &jfrwriter.Options{ChunkBytes: int(j.chunkSize)}
	if !j.RealTime {
		options.Start = virtualStart
	}
	w, err := jfrwriter.NewWriter(out, options)
	if err != nil {
		return err
	}
	return cmp.Or(j.collect(ctx, w), w.Close())
}

func (j *job) collect(ctx context.Context, w *jfrwriter.Writer) error {
	progress := cli.NewProgress("collecting", cmp.Or(int64(j.size), int64(j.Collections)), j.size > 0)
	defer progress.Done()
	running, finish := context.WithCancel(ctx)
	defer finish()
	var collections int64
	for _, err := range gcphase.Run(running, w, j.Config) {
		if errors.Is(err, context.Canceled) {
			break
		} else if err != nil {
			return err
		}
		if collections++; j.size == 0 {
			progress.Set(collections)
			continue
		}
		size := w.Size()
		if progress.Set(size); size >= int64(j.size) {
			finish()
		}
	}
	if ctx.Err() != nil {
		progress.Done()
		cli.Note("jfrgen", fmt.Sprintf("interrupted: the recording ends after %d collections", collections))
	}
	return nil
}
