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

	open   openChunk
	origin int64 // the start of the first chunk
	end    int64 // of the latest chunk, where the next should begin; 0 if that is not known
	final  bool  // the latest chunk said that it was the last of its repository
}

// Options say what a [Follower] delivers. The times are in nanoseconds since 1970.
type Options struct {
	From  int64 // flushes before this are skipped
	To    int64 // the first flush after this is the last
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
	f.process, f.end = Writer(dir), 0
	return f.moveTo(dir)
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
	f.stirred = f.stirred || piece.Header.End() > f.began.UnixNano()
	return piece, name, err
}

// look returns the next piece if there is one by now.
func (f *Follower) look() (piece wire.Piece, found bool, err error) {
	for f.open.reached <= f.To {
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
		if f.watcher.view().queued == 0 {
			f.watcher.list()
		}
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
	missed := time.Duration(next.header.StartNanos - max(f.end, f.From))
	if f.end == 0 || next.mayFollowBreak || missed < time.Millisecond {
		return wire.Piece{}, false
	}
	return fault(0, fmt.Errorf("%w of %s before this chunk: the JVM deleted chunks before they were read, or was not recording", ErrGap, missed.Round(time.Millisecond))), true
}

func fault(offset int64, err error) wire.Piece {
	return wire.Piece{Offset: offset, Faults: []wire.Damage{{Offset: offset, Err: err}}}
}

// wait lets some time pass, and looks for the end of the JVM and for a new repository.
func (f *Follower) wait() error {
	if f.watcher == nil {
		select {
		case <-f.ctx.Done():
			return f.ctx.Err()
		case <-time.After(pollInterval):
			return f.locate()
		}
	}
	select {
	case <-f.ctx.Done():
		return f.ctx.Err()
	case <-f.watcher.polled:
	}
	const checkInterval = 450 * time.Millisecond
	if time.Since(f.checked) < checkInterval {
		return nil
	}
	f.checked = time.Now()
	gone := f.watcher.view().gone
	if f.ended = f.process == nil && gone || f.process != nil && !f.process.Running(); f.ended {
		f.watcher.list()
	} else if f.process != nil && f.open.chunkFile == nil && (f.final || gone) {
		f.relocate(gone)
	} else if f.process == nil && !f.stirred {
		_ = f.locate() // what was there may be left over, and the JVM yet to start; if it fails, there is the next time
	}
	return nil
}

// relocate looks for the repository again, since JFR.configure can move it.
func (f *Follower) relocate(gone bool) {
	dir, err := f.process.Repository()
	if err == nil && (dir != f.watcher.dir || gone) && f.watcher.view().queued == 0 {
		_ = f.moveTo(dir) // if it fails, there is the next time
	}
}
