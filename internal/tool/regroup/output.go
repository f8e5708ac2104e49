package regroup

import (
	"cmp"
	"errors"
	"io"
	"os"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/tool/rewrite"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// An output is a file that is being written. It takes copies of chunks until one needs the rewriter.
type output struct {
	File
	create     func(string) (*os.File, error)
	f          *os.File
	rewriter   *rewrite.Rewriter
	inputBytes int64

	// Of the latest chunk.
	history pass.History
	meta    *wire.Metadata
}

func newOutput(create func(string) (*os.File, error), path string) (*output, error) {
	f, err := create(path)
	if err != nil {
		return nil, err
	}
	return &output{File: File{Path: path}, create: create, f: f}, nil
}

func (o *output) add(c *pass.Chunk) error {
	if o.rewriter == nil {
		if o.Rewritten = o.obstacle(c); o.Rewritten != "" {
			if err := o.startRewriting(); err != nil {
				return err
			}
		}
	}
	o.Chunks++
	o.inputBytes += int64(len(c.Data))
	if o.rewriter != nil {
		return o.rewriter.AddChunk(c)
	}
	o.history, o.meta = c.History, c.Meta
	for _, count := range c.Counts {
		o.Events += count.Records
	}
	_, err := o.f.Write(c.Data)
	return err
}

// obstacle returns why c cannot be appended as it is, or "" if it can.
func (o *output) obstacle(c *pass.Chunk) Reason {
	c.IndexPools() // finds the damage among the constants
	switch {
	case len(c.PoolDamage()) > 0 || len(c.Damage) > 0 && !errors.Is(c.Damage[0].Err, wire.ErrUnfinished):
		return Damaged
	case c.Old:
		return OldFormat
	case !c.Header.Finished():
		return Unfinished
	case o.Chunks > 0 && !o.sameWriter(c):
		return Joined
	case hasEmptyPool(c.Chunk):
		return EmptyPool
	}
	return ""
}

func hasEmptyPool(c *wire.Chunk) (found bool) {
	for _, r := range c.Checkpoints {
		c.WalkCheckpoint(r, func(_ *wire.Type, entries int) { found = found || entries == 0 }, func(wire.Entry) {})
	}
	return found
}

// sameWriter reports whether c comes from the same process as the chunk before it.
func (o *output) sameWriter(c *pass.Chunk) bool {
	if c.JVM == o.history.JVM && c.DeclaresGC && o.history.DeclaresGC {
		return true
	}
	// The pass takes all profilers for one process, and a JVM whose chunks
	// are repeated or out of order for several. Their types and clocks tell.
	last, next := o.history.Timing, c.Timing
	return c.Meta == o.meta && last.TicksPerSecond == next.TicksPerSecond &&
		time.Duration(last.TickOrigin-next.TickOrigin).Abs() < time.Millisecond
}

// startRewriting replaces the chunks that have been copied with rewritten ones.
// It reads them back from the file, since the input may be a pipe.
func (o *output) startRewriting() error {
	if o.Chunks == 0 {
		o.rewriter = rewrite.New(o.f, nil)
		return nil
	}
	f, err := o.create(o.Path + "-rewritten")
	if err != nil {
		return err
	}
	copied := o.f
	o.f, o.Path, o.rewriter = f, f.Name(), rewrite.New(f, nil)
	err = o.rewriteFile(copied)
	return cmp.Or(err, copied.Close(), os.Remove(copied.Name()))
}

func (o *output) rewriteFile(f *os.File) error {
	r, err := jfrreader.NewReader(io.NewSectionReader(f, 0, o.inputBytes), &jfrreader.Options{
		MaxChunkBytes: wire.MaxChunkBytes,
		OnDamage:      func(*jfrreader.FormatError) error { return nil }, // reported when the input was read
	})
	if err != nil {
		return err
	}
	defer r.Close()
	return o.rewriter.Add(r)
}

func (o *output) finish() (File, error) {
	var rewriteErr, seekErr error
	if o.rewriter != nil {
		o.Totals, rewriteErr = o.rewriter.Finish()
	}
	o.Size, seekErr = o.f.Seek(0, io.SeekCurrent)
	return o.File, cmp.Or(rewriteErr, seekErr, o.f.Close())
}
