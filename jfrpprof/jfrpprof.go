// Package jfrpprof turns JFR recordings into the profiles of go tool pprof, as "jfrdump export --format pprof" does.
//
// It reads the samples of the JDK, async-profiler and Datadog's profiler. Where a recording has several
// event types that measure the same thing, it takes the best, so that nothing counts twice.
//
// Each sample has two values: the number of events or samples, and their weight in nanoseconds, bytes or exceptions.
// Its labels are "event", "thread", "state" and "class", as far as they are recorded.
// Past 20,000 names of threads or classes, or a million distinct samples, further ones are labelled "(other)".
//
// Of the public packages, only this one depends on github.com/google/pprof.
package jfrpprof

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"time"

	pprof "github.com/google/pprof/profile"

	convert "github.com/jfrkit/jfrkit/internal/output/export/pprof"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// A Kind is what a profile measures.
type Kind string

// The kinds.
const (
	CPU        Kind = "cpu"        // time on a processor
	Wall       Kind = "wall"       // time, running or not
	Alloc      Kind = "alloc"      // bytes allocated on the heap
	Lock       Kind = "lock"       // time waiting for monitors and other locks
	Malloc     Kind = "malloc"     // native bytes allocated
	Live       Kind = "live"       // sampled objects that were still on the heap at the end
	Exceptions Kind = "exceptions" // exceptions and errors
	Pinned     Kind = "pinned"     // time in which virtual threads blocked their carriers
	IO         Kind = "io"         // time in files and sockets
)

// Options say what to put in a profile. Nil means the defaults.
type Options struct {
	// Kind is by default the first of those above for which the recording has samples.
	Kind Kind

	// Events, if not empty, are the only event types to use: full or simple names, with * and ? as wildcards.
	Events []string

	// From and To bound the time of the profile, unless they are zero. A wait that crosses either counts in part.
	From, To time.Time

	// StackDepth, if more than 0, is the most frames to keep of each stack, from the innermost.
	StackDepth int

	// IdleParks has a [Lock] profile also count threads that park to wait for work or for a condition,
	// as the command's does. They mostly outweigh the waits for locks; the label "class" tells them apart.
	IdleParks bool
}

// ErrNoSamples is wrapped by the error for a recording that has nothing for the profile that was asked for.
var ErrNoSamples = errors.New("no samples")

// Convert reads r to its end and returns its profile, whose Write method gives the bytes of a pprof file.
// The profile's Comments say what the user should know about its weights. Memory grows with the number of distinct stacks.
func Convert(r *jfrreader.Reader, o *Options) (*pprof.Profile, error) {
	if o == nil {
		o = new(Options)
	}
	options, err := o.internal()
	if err != nil {
		return nil, fmt.Errorf("jfrpprof: %w", err)
	}
	b := profile.NewBuilder(options)
	if err := pass.Run(r, b.Consumer()); err != nil {
		return nil, err
	}
	p := b.Profile()
	switch {
	case len(p.Samples) == 0 && len(p.Others) > 0:
		return nil, fmt.Errorf("jfrpprof: %w for %s, but there are for %v", ErrNoSamples, p.Kind.Name, p.Others)
	case len(p.Samples) == 0:
		return nil, fmt.Errorf("jfrpprof: %w", ErrNoSamples)
	}
	var encoded bytes.Buffer
	if err := convert.Encode(&encoded, p); err != nil {
		return nil, fmt.Errorf("jfrpprof: %w", err)
	}
	out, err := pprof.ParseUncompressed(encoded.Bytes())
	if err != nil {
		return nil, fmt.Errorf("jfrpprof: %w", err)
	}
	out.Comments = p.Notes()
	return out, nil
}

func (o *Options) internal() (options profile.Options, err error) {
	options = profile.Options{IdleParks: o.IdleParks, StackDepth: math.MaxInt, Labels: true}
	if o.StackDepth > 0 {
		options.StackDepth = o.StackDepth
	}
	if options.Kind, err = profile.KindNamed(string(o.Kind)); err != nil {
		return options, err
	}
	for _, pattern := range o.Events {
		if err := options.Types.Events.Add(pattern); err != nil {
			return options, err
		}
	}
	if !o.From.IsZero() && !o.To.IsZero() && o.To.Before(o.From) {
		return options, errors.New("Options.To is before Options.From")
	}
	options.Window = filter.Between(o.From, o.To)
	return options, nil
}
