package jfrreader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/jfrkit/jfrkit/internal/format/repository"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// Follow returns a Reader for the repository of a running JVM of JDK 14 or later. Its loops give each event once,
// and then wait for the JVM's next flush, which comes about once a second. A [Chunk] is what one flush, or several, added.
// They begin with the oldest chunk that is left, or at [Options.From], and end a little after [Options.To].
//
// [Collections] and [Stops] give each a flush after the one that has its end, so the stops of a concurrent cycle can follow later ones.
//
// The directory may also be the one in which the JVM makes its repository, before or after it has done so.
//
// A loop ends when the JVM exits, or with the context's error. If the JVM is killed, that is reported as
// [ErrUnfinished], provided that its process can be told from the directory's name. Otherwise the loop
// waits on; [FollowProcess] does not. Chunks that were deleted before they were read are reported as [ErrGap].
func Follow(ctx context.Context, dir string, o *Options) (*Reader, error) {
	return follow(o, func(o repository.Options) (*repository.Follower, error) {
		f, err := repository.Follow(ctx, dir, o)
		if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
			err = fmt.Errorf("%s: %w", dir, err)
		}
		return f, err
	})
}

// FollowProcess is [Follow] for the JVM with the given process ID, which may be in a container.
// It works only on Linux. It does not attach to the JVM, which must be recording to disk already.
func FollowProcess(ctx context.Context, pid int, o *Options) (*Reader, error) {
	return follow(o, func(o repository.Options) (*repository.Follower, error) {
		p, err := repository.FindProcess(pid)
		if err != nil {
			return nil, err
		}
		return p.Follow(ctx, o)
	})
}

func follow(o *Options, start func(repository.Options) (*repository.Follower, error)) (*Reader, error) {
	r, err := configure(o)
	if err != nil {
		return nil, err
	}
	if r.follower, err = start(repository.Options{From: r.period.from, To: r.period.to, Limit: r.limit}); err != nil {
		return nil, fmt.Errorf("jfrreader: %w", err)
	}
	return r, nil
}

// fetchFlush is [Reader.fetch] for a running JVM.
func (r *Reader) fetchFlush(s *slot) bool {
	var err error
	s.piece, s.name, err = r.follower.Next()
	s.fault, s.failure, s.number = nil, nil, 0
	switch {
	case errors.Is(err, io.EOF):
		return false
	case errors.Is(err, ErrLimit):
		s.fault = s.formatError(wire.Damage{Offset: s.piece.Offset, Err: err})
	case err != nil:
		s.failure = err
	}
	return true
}
