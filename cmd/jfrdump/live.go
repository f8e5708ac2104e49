package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/pflag"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/format/repository"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func addFollowFlag(flags *pflag.FlagSet, follow *bool) {
	flags.BoolVarP(follow, "follow", "f", false, "keep reading a running JVM until it ends, from now or --from; give --pid, or its repository as FILE")
}

// repositoryOf returns the repository of the JVM with a process ID.
func repositoryOf(pid int) (string, error) {
	p, err := repository.FindProcess(pid)
	if err != nil {
		return "", err
	}
	return p.Repository()
}

// follow is like [inputs.read] for the repository of a running JVM. It reports damage at once, and an
// interrupt ends the reading as the JVM's end does. If the window has no start, it sets that to now.
func (in *inputs) follow(dir string, window *filter.Window, use func(*jfrreader.Reader) error) error {
	if info, err := os.Stat(dir); dir == "-" || err == nil && !info.IsDir() {
		return fmt.Errorf("%s: --follow needs the directory in which a JVM keeps its chunks, or --pid", cli.DisplayName(dir))
	}
	in.placeWindow(dir, window)
	o := &jfrreader.Options{OnDamage: func(e *jfrreader.FormatError) error {
		cli.Note(program, in.describe(e))
		return nil
	}}
	o.From, o.To = window.Instants()
	ctx := cli.StopOnInterrupt(context.Background())
	err := in.withReader(dir, o, func(dir string, o *jfrreader.Options) (*jfrreader.Reader, error) {
		if in.pid != 0 {
			return jfrreader.FollowProcess(ctx, in.pid, o)
		}
		return jfrreader.Follow(ctx, dir, o)
	}, use)
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// placeWindow turns the ends of the window into dates where it can, so that older chunks are skipped.
// It also says why nothing may come for a long time.
func (in *inputs) placeWindow(dir string, window *filter.Window) {
	const longestSilence = 10 * time.Second // a JVM flushes each second, unless it is told otherwise
	now := time.Now()
	found, err := repository.Locate(dir)
	if err != nil {
		return // the reader says the same
	}
	var start, end time.Time
	if found != "" {
		start, end, err = in.extent(found)
	}
	if err == nil && end.Unix() > 0 {
		*window = filter.Between(window.Bounds(start))
	}
	switch {
	case end.Unix() <= 0 && !repository.HasChunks(found):
		cli.Note(program, dir+": waiting for a JVM to record here")
	case repository.WritesWholeChunks(found):
		cli.Note(program, found+": this JVM is older than JDK 14, so its events come only when a chunk ends, which can take hours")
	case end.Unix() > 0 && now.Sub(end) > longestSilence:
		cli.Note(program, found+": its last flush was at "+end.Format(time.DateTime)+" UTC; the JVM may have ended or stopped recording")
	}
	if window.From.String() == "" {
		from := now.Add(-in.last.length)
		window.From = filter.Between(from, time.Time{}).From
	}
}
