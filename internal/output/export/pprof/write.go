package pprof

import (
	"cmp"
	"encoding/binary"
	"io"
	"maps"
	"slices"

	"github.com/google/pprof/profile"
)

// A Summary says what went into a profile.
type Summary struct {
	Kind       *Kind
	Samples    int64
	Events     []string // the types that were summed
	PassedOver []string // types that measure the same thing, and were left out
	Others     []string // the other kinds that have samples
	Guessed    bool     // a sampling period is not recorded, and the usual one was taken
}

// Write writes the profile, compressed with gzip. With no samples it is valid but empty.
func (b *Builder) Write(w io.Writer) (Summary, error) {
	s := Summary{Kind: cmp.Or(b.kind, cpu), PassedOver: slices.Sorted(maps.Keys(b.passed))}
	for _, k := range kinds {
		if b.found[k] && k != s.Kind {
			s.Others = append(s.Others, k.Name)
		}
	}
	samples, events := make(map[sample]weights), make(map[string]bool)
	var total weights
	var periods []period
	for _, t := range b.tallies {
		for key, w := range t.samples {
			samples[key], total = samples[key].plus(w), total.plus(w)
		}
		maps.Copy(events, t.events)
		periods, s.Guessed = append(periods, t.periods...), s.Guessed || t.guessed
	}
	s.Samples, s.Events = total.count, slices.Sorted(maps.Keys(events))

	weight := &profile.ValueType{Type: s.Kind.weight.name, Unit: s.Kind.weight.unit}
	p := &profile.Profile{
		SampleType:        []*profile.ValueType{{Type: s.Kind.count.name, Unit: s.Kind.count.unit}, weight},
		DefaultSampleType: weight.Type,
		PeriodType:        weight,
		// This tells pprof that there is no binary to look for.
		Mapping: []*profile.Mapping{{ID: 1, HasFunctions: true, HasLineNumbers: true}},
	}
	if total.weight == 0 {
		p.DefaultSampleType = s.Kind.count.name
	} else if s.Kind == cpu || s.Kind == wall {
		p.Period = total.weight / total.count
	}
	for i, q := range periods {
		if p.DurationNanos = sum(p.DurationNanos, q.end-q.start); i == 0 || q.start < p.TimeNanos {
			p.TimeNanos = q.start
		}
	}
	b.stacks.addSamples(p, samples)
	return s, p.Write(w)
}

// addSamples gives p the samples, in a fixed order, and the locations and functions that they use.
func (s *stacks) addSamples(p *profile.Profile, samples map[sample]weights) {
	functions, locations := make([]*profile.Function, len(s.functions.values)), make([]*profile.Location, len(s.locations.values))
	locationOf := func(n uint64) *profile.Location {
		if locations[n] != nil {
			return locations[n]
		}
		l := s.locations.values[n]
		if f := s.functions.values[l.function]; functions[l.function] == nil {
			functions[l.function] = &profile.Function{ID: uint64(len(p.Function) + 1), Name: f.name, SystemName: f.systemName}
			p.Function = append(p.Function, functions[l.function])
		}
		locations[n] = &profile.Location{
			ID: uint64(len(p.Location) + 1), Mapping: p.Mapping[0],
			Line: []profile.Line{{Function: functions[l.function], Line: int64(l.line)}},
		}
		p.Location = append(p.Location, locations[n])
		return locations[n]
	}
	labels := make(map[sample]map[string][]string) // shared by the samples that differ only in their stack
	var frames []*profile.Location
	for _, key := range slices.SortedFunc(maps.Keys(samples), compareSamples) {
		frames = frames[:0]
		for stack := []byte(s.stacks.values[key.stack]); len(stack) > 0; {
			n, size := binary.Uvarint(stack)
			frames, stack = append(frames, locationOf(n)), stack[size:]
		}
		w := samples[key]
		if key.stack = 0; labels[key] == nil {
			labels[key] = s.labelsOf(key)
		}
		p.Sample = append(p.Sample, &profile.Sample{Location: slices.Clone(frames), Value: []int64{w.count, w.weight}, Label: labels[key]})
	}
}

func compareSamples(a, b sample) int {
	return slices.Compare([]uint32{a.stack, a.event, a.thread, a.class, a.state}, []uint32{b.stack, b.event, b.thread, b.class, b.state})
}

func (s *stacks) labelsOf(key sample) map[string][]string {
	labels := make(map[string][]string)
	for name, n := range map[string]uint32{"event": key.event, "thread": key.thread, "class": key.class, "state": key.state} {
		if text := s.labels.values[n]; text != "" {
			labels[name] = []string{text}
		}
	}
	return labels
}
