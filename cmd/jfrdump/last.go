package main

import (
	"errors"
	"io"
	"math"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/base/spool"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// A lastFlag is --last. It sets the start of a window once the end of the recording is known.
type lastFlag struct {
	window *filter.Window
	length time.Duration // 0 unless given

	name string    // of the recording that from is for
	from time.Time // which the window refers to; zero if that is all of the recording
}

func (f *lastFlag) Set(text string) (err error) {
	if f.length, err = time.ParseDuration(text); err != nil || f.length <= 0 {
		return errors.New("want a length of time, such as 90s, 5m or 2h")
	}
	return nil
}

func (*lastFlag) String() string { return "" }
func (*lastFlag) Type() string   { return "length" }

// useLast has the window of a command refer to the time that --last gives for the recording being read, at first the named one.
func (in *inputs) useLast(cmd *cobra.Command, last *lastFlag, name string) error {
	if cmd.Flags().Changed("from") {
		return errors.New("choose one of --from and --last")
	}
	in.last = last
	if follows, _ := cmd.Flags().GetBool("follow"); follows {
		return nil // which counts back from now
	}
	last.window.From = filter.Tracking(&last.from)
	return in.placeLast(name)
}

// placeLast works out where --last begins in the named recording, if that flag is given.
func (in *inputs) placeLast(name string) error {
	if in.last.length == 0 || in.last.name == name {
		return nil
	}
	start, end, err := in.extent(name)
	if in.last.name, in.last.from = name, end.Add(-in.last.length); !in.last.from.After(start) {
		in.last.from = time.Time{}
	}
	return err
}

// extent returns when the named recording begins and ends. Of most chunks it reads only the header.
func (in *inputs) extent(name string) (start, end time.Time, err error) {
	if err := in.keepCopy(name); err != nil {
		return start, end, err
	}
	o := &jfrreader.Options{From: time.Unix(0, math.MaxInt64), OnDamage: func(*jfrreader.FormatError) error { return nil }}
	err = in.withReader(name, o, in.open, func(r *jfrreader.Reader) error {
		from, to, err := pass.Extent(r)
		start, end = time.Unix(0, from).UTC(), time.Unix(0, to).UTC()
		return err
	})
	return start, end, err
}

// keepCopy copies a pipe to a temporary file, which then is read in its place, as often as needed. It goes with the process.
func (in *inputs) keepCopy(name string) error {
	if !isPipe(name) || in.copies[name] != nil {
		return nil
	}
	source := os.Stdin
	if name != "-" {
		f, err := os.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
		source = f
	}
	copied, size, err := spool.Copy(source)
	if err == nil {
		in.copies[name] = io.NewSectionReader(copied, 0, size)
	}
	return err
}
