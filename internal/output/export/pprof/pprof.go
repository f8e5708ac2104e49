// Package pprof writes a profile in the format of go tool pprof.
package pprof

import (
	"cmp"
	"io"
	"slices"

	pprof "github.com/google/pprof/profile"

	"github.com/jfrkit/jfrkit/internal/query/profile"
)

// valueNames are what pprof's users call the count and the amount of each kind of profile.
var valueNames = map[*profile.Kind]struct{ count, amount string }{
	profile.CPU:        {"samples", "cpu"},
	profile.Wall:       {"samples", "wall"},
	profile.Alloc:      {"samples", "alloc_space"},
	profile.Lock:       {"contentions", "delay"},
	profile.Malloc:     {"samples", "malloc_space"},
	profile.Live:       {"samples", "inuse_space"},
	profile.Exceptions: {"samples", "exceptions"},
	profile.Pinned:     {"pins", "delay"},
	profile.IO:         {"operations", "delay"},
}

// Write writes p, compressed with gzip. With no samples the result is valid but empty.
func Write(w io.Writer, p *profile.Profile) error { return Convert(p).Write(w) }

// Convert returns p in pprof's own model. Samples with the same labels share one map of them.
func Convert(p *profile.Profile) *pprof.Profile {
	names := valueNames[p.Kind]
	amount := &pprof.ValueType{Type: names.amount, Unit: cmp.Or(string(p.Kind.Unit), "count")}
	out := &pprof.Profile{
		SampleType:        []*pprof.ValueType{{Type: names.count, Unit: "count"}, amount},
		DefaultSampleType: names.amount,
		PeriodType:        amount,
		TimeNanos:         p.Start,
		DurationNanos:     int64(p.Duration),
		// This tells pprof that there is no binary to look for.
		Mapping: []*pprof.Mapping{{ID: 1, HasFunctions: true, HasLineNumbers: true}},
	}
	if p.GoesByCount() {
		out.DefaultSampleType = names.count
	} else if p.Kind == profile.CPU || p.Kind == profile.Wall {
		out.Period = p.Total.Amount / p.Total.Count
	}
	c := converter{
		from: p, to: out,
		functions: make([]*pprof.Function, len(p.Functions)),
		locations: make([]*pprof.Location, len(p.Locations)),
		labelSets: make(map[profile.Labels]map[string][]string),
	}
	var frames []*pprof.Location
	for _, s := range p.Samples {
		frames = frames[:0]
		for n := range s.Stack.Locations() {
			frames = append(frames, c.location(n))
		}
		out.Sample = append(out.Sample, &pprof.Sample{Location: slices.Clone(frames), Value: []int64{s.Count, s.Amount}, Label: c.labels(s.Labels)})
	}
	return out
}

// A converter adds each location and function to the output when a sample first uses it.
type converter struct {
	from *profile.Profile
	to   *pprof.Profile

	functions []*pprof.Function
	locations []*pprof.Location
	labelSets map[profile.Labels]map[string][]string // shared by the samples that differ only in their stack
}

func (c *converter) location(n int) *pprof.Location {
	if c.locations[n] == nil {
		l := c.from.Locations[n]
		c.locations[n] = &pprof.Location{
			ID: uint64(len(c.to.Location) + 1), Mapping: c.to.Mapping[0],
			Line: []pprof.Line{{Function: c.function(l.Function), Line: int64(l.Line)}},
		}
		c.to.Location = append(c.to.Location, c.locations[n])
	}
	return c.locations[n]
}

func (c *converter) function(n uint32) *pprof.Function {
	if c.functions[n] == nil {
		f := c.from.Functions[n]
		c.functions[n] = &pprof.Function{ID: uint64(len(c.to.Function) + 1), Name: f.Name}
		if m := f.Method; m.Name != "" {
			// A second name keeps pprof from taking the first for C++ and cutting off its parameters.
			c.functions[n].SystemName = m.Class + "." + m.Name + ":" + m.Descriptor
		}
		c.to.Function = append(c.to.Function, c.functions[n])
	}
	return c.functions[n]
}

func (c *converter) labels(l profile.Labels) map[string][]string {
	set := c.labelSets[l]
	if set == nil {
		set = make(map[string][]string)
		for name, text := range map[string]string{"event": l.Event, "thread": l.Thread, "class": l.Class, "state": l.State} {
			if text != "" {
				set[name] = []string{text}
			}
		}
		c.labelSets[l] = set
	}
	return set
}
