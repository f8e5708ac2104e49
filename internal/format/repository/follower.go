package repository

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// ErrGap marks a time whose chunks the follower never got to open.
var ErrGap = errors.New("a gap")

// A Follower turns what a JVM flushes to its repository into pieces, as it appears.
type Follower struct {
	Options
	ctx     context.Context
	dir     string   // as given
	process *Process // nil if it is not known
	watcher *watcher // nil until dir holds a repository
	began   time.Time
	checked time.Time // when the process was last looked for
	stirred bool      // the repository has been written to since the follower began
	ended   bool      // the JVM has, so what is in the files now is all

	open    openChunk
	origin  int64    // the start of the first chunk
	flushes [2]int64 // the times of the last two pieces
	end     int64    // of the latest chunk, where the next should begin; 0 if that is not known
	final   bool     // the latest chunk said that it was the last of its repository
}

// Options say what a [Follower] delivers. The times are in nanoseconds since 1970.
type Options struct {
	From  int64 // flushes before this are skipped
	To    int64 // it ends soon after this
	Limit int   // on the bytes of a chunk
}

// Follow returns a follower of dir, which [Locate] explains.
func Follow(ctx context.Context, dir string, o Options) (*Follower, error) {
	f := newFollower(ctx, dir, o)
	return f, f.locate()
}

func newFollower(ctx context.Context, dir string, o Options) *Follower {
	return &Follower{Options: o, ctx: ctx, dir: dir, began: time.Now()}
}

// Follow returns a follower of the process's repository, wherever that moves.
func (p *Process) Follow(ctx context.Context, o Options) (*Follower, error) {
	dir, err := p.Repository()
	if err != nil {
		return nil, err
	}
	f := newFollower(ctx, dir, o)
	f.process = p
	return f, f.moveTo(dir)
}

func (f *Follower) locate() error {
	dir, err := Locate(f.dir)
	if dir == "" || f.watcher != nil && dir == f.watcher.dir {
		return err
	}
	if err := f.moveTo(dir); errors.Is(err, fs.ErrNotExist) {
		return nil // it has been deleted since
	} else if err != nil {
		return err
	}
	f.process, f.end = Writer(dir), 0
	return nil
}

// moveTo leaves the present repository, if any, for another.
func (f *Follower) moveTo(dir string) error {
	w, err := watch(dir)
	if err == nil {
		f.Close()
		f.watcher, f.final = w, false
	}
	return err
}

// Close releases the files. It can be called again, but [Follower.Next] cannot.
func (f *Follower) Close() {
	if f.open.chunkFile != nil {
		f.open.close()
	}
	if f.watcher != nil {
		f.watcher.close()
	}
	f.open, f.watcher = openChunk{}, nil
}

// Next waits for the next piece, and returns it with the name of its file. Its data is valid until the next call.
// The error is [io.EOF] once the JVM has ended and all is read, the context's error, or one that ends the reading.
func (f *Follower) Next() (piece wire.Piece, name string, err error) {
	for found := false; !found && err == nil; {
		if err = f.ctx.Err(); err != nil {
			break
		}
		if f.watcher != nil {
			if piece, found, err = f.look(); f.open.chunkFile != nil {
				name = filepath.Join(f.watcher.dir, f.open.name)
			}
		}
		if !found && err == nil {
			err = f.wait()
		}
	}
	piece.Origin = f.origin
	if piece.Live {
		f.flushes = [2]int64{f.flushes[1], piece.Header.End()}
		f.stirred = f.stirred || piece.Header.End() > f.began.UnixNano()
		piece.Last = f.open.latest.Finished() && len(piece.Data) == len(f.open.data) && !f.watcher.hasNext()
	}
	return piece, name, err
}

// look returns the next piece if there is one by now.
func (f *Follower) look() (piece wire.Piece, found bool, err error) {
	for !f.isPastEnd() {
		if f.open.chunkFile == nil || f.open.done {
			if piece, found = f.advance(); found {
				return piece, true, nil
			}
		}
		if f.open.chunkFile == nil {
			if f.ended || f.final && f.process == nil {
				break
			}
			return piece, false, nil
		}
		abandoned := f.ended || f.watcher.view().movedOn // known before the header is read, so that no last flush is missed
		piece, found, err = f.open.read(&f.Options, abandoned)
		if f.origin = cmp.Or(f.origin, f.open.latest.StartNanos); found || err != nil || !f.open.done {
			return piece, found, err
		}
	}
	return piece, false, io.EOF
}

// isPastEnd reports whether all that happened up to f.To has been delivered. The flush that was under way then can have missed some of it.
func (f *Follower) isPastEnd() bool {
	return f.flushes[0] > f.To || f.flushes[1] > f.To && f.isOverdue()
}

// isOverdue reports whether f.To is so long ago that a JVM which still records would have flushed since.
func (f *Follower) isOverdue() bool {
	const longestSilence = 5 * time.Second
	return time.Now().Add(-longestSilence).UnixNano() > f.To
}

// advance moves on to the next chunk, if there is one. It returns a piece if something is missing before that.
func (f *Follower) advance() (wire.Piece, bool) {
	c := &f.open
	if c.chunkFile != nil {
		f.end, f.final = 0, c.latest.Flags&wire.FlagFinal != 0
		if c.latest.Finished() && c.latest.Minor > 0 { // in format 2.0, chunks do not meet so exactly
			f.end = c.latest.End()
		}
		if c.stepInFile() {
			return wire.Piece{}, false
		}
		c.close()
		*c = openChunk{data: c.data[:0]}
		f.watcher.hasNext() // which looks now, rather than at the next poll
	}
	next := f.watcher.take()
	for next != nil && errors.Is(next.err, fs.ErrNotExist) {
		if f.end == 0 {
			f.end = next.header.StartNanos
		}
		if next = f.watcher.take(); next != nil {
			next.mayFollowBreak = false
		}
	}
	if next == nil {
		return wire.Piece{}, false
	}
	c.chunkFile = next
	if f.process == nil && f.watcher.view().queued == 0 {
		f.process = Writer(f.watcher.dir) // a JVM can be recognized only while it has chunks
	}
	missed := time.Duration(next.header.StartNanos - max(f.end, f.From))
	if f.end == 0 || next.mayFollowBreak || missed < time.Millisecond {
		return wire.Piece{}, false
	}
	return fault(0, fmt.Errorf("%w of %s before this chunk: the JVM deleted chunks before they were read, or was not recording", ErrGap, missed.Round(time.Millisecond))), true
}

func fault(offset int64, err error) wire.Piece {
	return wire.Piece{Offset: offset, Faults: []wire.Damage{{Offset: offset, Err: err}}}
}
