package diff

import (
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/gc/assemble"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/heap"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

// An Input is what one file adds to a comparison.
type Input struct {
	Name    string
	Damage  explain.DamageLog // to which the caller reports what the reader finds
	JVMs    []*timeline.JVM
	Profile timeline.Profile

	allocation heap.Rate
	stopped    map[string]time.Duration // by [explain.StopLabel]
	print      fingerprint
}

// A fingerprint tells recordings apart by their content, whatever they are called and however they are packed.
type fingerprint struct {
	start             time.Time
	recorded, stopped time.Duration
	stops             int
}

// Read reads the input's recording.
func (in *Input) Read(recording pass.Source) (err error) {
	const mostLabels = 256 // HotSpot has about 100 operations
	var heaps heap.Tally
	in.stopped = make(map[string]time.Duration)
	in.JVMs, err = assemble.Visitor{
		Chunk: func(c *pass.Chunk, _ *timeline.JVM) error {
			in.Damage.AddChunk(c)
			return nil
		},
		Collection: func(c *timeline.Collection) error {
			in.Profile.Add(c)
			heaps.Add(c)
			return nil
		},
		Stop: func(s *timeline.Stop) error {
			in.Profile.AddStop(s)
			if label := explain.StopLabel(s); len(in.stopped) < mostLabels || in.stopped[label] > 0 {
				in.stopped[label] = saturate.Add(in.stopped[label], s.Duration)
			}
			in.print.stops++
			in.print.stopped = saturate.Add(in.print.stopped, s.Duration)
			return nil
		},
		Stall: func(s *timeline.Stall) error {
			in.Profile.AddStall(s)
			return nil
		},
		Allocation: heaps.AddAllocation,
	}.Walk(recording)
	for _, jvm := range in.JVMs {
		_, recorded := explain.Recorded([]*timeline.JVM{jvm}, timeline.Period{})
		in.print.start, in.print.recorded = jvm.FileStart, saturate.Add(in.print.recorded, recorded)
		if h := heaps.Summary(jvm, recorded); !h.IsPartial() {
			in.allocation.Add(h.Allocation)
		}
		if explain.RecordsPauses(jvm) {
			in.Profile.AddJVM(jvm)
		}
	}
	return err
}

// A Side is the recordings of one version of a program.
type Side struct {
	Files []string // all that were given

	// Some of Files: those that are damaged, those without GC events, and those that repeat an earlier one.
	// The last two kinds are left out.
	Damaged, WithoutGC, Repeated []string

	JVMs       []*timeline.JVM
	Profiles   []*timeline.Profile
	Allocation heap.Rate

	Losses []Loss

	inputs []*Input
}

// A Loss says what one file lacks.
type Loss struct {
	File      string
	Damaged   bool // otherwise it is only unfinished
	Sentences []string
}

// FileOf returns the name of the file that has a JVM.
func (s *Side) FileOf(jvm *timeline.JVM) string {
	for _, in := range s.inputs {
		if slices.Contains(in.JVMs, jvm) {
			return in.Name
		}
	}
	return ""
}

// Add adds a file that has been read.
func (s *Side) Add(in *Input) {
	s.Files = append(s.Files, in.Name)
	if sentences := in.Damage.Sentences(); len(sentences) > 0 {
		s.Losses = append(s.Losses, Loss{in.Name, in.Damage.Damaged(), sentences})
	}
	if in.Damage.Damaged() {
		s.Damaged = append(s.Damaged, in.Name)
	}
	switch {
	case !slices.ContainsFunc(in.JVMs, explain.RecordsPauses):
		s.WithoutGC = append(s.WithoutGC, in.Name)
	case s.has(in):
		s.Repeated = append(s.Repeated, in.Name)
	default:
		s.inputs, s.JVMs, s.Profiles = append(s.inputs, in), append(s.JVMs, in.JVMs...), append(s.Profiles, &in.Profile)
		s.Allocation.Add(in.allocation)
	}
}

func (s *Side) has(in *Input) bool {
	return in.print != fingerprint{} && slices.ContainsFunc(s.inputs, func(other *Input) bool { return other.print == in.print })
}

// isLeftOut reports whether none of the side's files has GC events.
func (s *Side) isLeftOut() bool { return len(s.WithoutGC) > 0 && len(s.inputs) == 0 }

// stoppedShares returns the share of time stopped for each label.
func (s *Side) stoppedShares() map[string]float64 {
	_, recorded := explain.Recorded(s.JVMs, timeline.Period{})
	shares := make(map[string]float64)
	for _, in := range s.inputs {
		for label, d := range in.stopped {
			shares[label] += float64(d) / float64(max(recorded, 1))
		}
	}
	return shares
}

// inputNotes names the files that do not count in full.
func (r *Report) inputNotes() (notes []string) {
	var onBoth []string
	for _, in := range r.New.inputs {
		if r.Base.has(in) {
			onBoth = append(onBoth, in.Name)
		}
	}
	for _, files := range []struct {
		what  string
		names []string
	}{
		{"Damaged, so that only what could be read counts: ", slices.Concat(r.Base.Damaged, r.New.Damaged)},
		{"Left out for having no GC events: ", slices.Concat(r.Base.WithoutGC, r.New.WithoutGC)},
		{"Given twice on one side, by name or by content, and counted once: ", slices.Concat(r.Base.Repeated, r.New.Repeated)},
		{"Given twice, as the same recording is on both sides, which makes them look alike: ", onBoth},
	} {
		if len(files.names) > 0 {
			notes = append(notes, files.what+strings.Join(files.names, ", ")+".")
		}
	}
	return notes
}

// Describe names the files and JVMs of a side in one line.
func (s *Side) Describe() string {
	const mostNames = 3
	files := s.Files
	if len(files) > mostNames {
		files = []string{files[0], "and " + display.Count(len(files)-1, "more file")}
	}
	text := strings.Join(files, ", ")
	if len(s.JVMs) > 1 {
		text += " (" + display.Count(len(s.JVMs), "run") + ")"
	}
	if jvms := s.DescribeJVMs(); len(jvms) > 0 {
		text += ": " + strings.Join(jvms[:min(len(jvms), mostNames)], "; ")
	}
	return text
}

// DescribeJVMs returns the distinct descriptions of a side's JVMs, sorted.
func (s *Side) DescribeJVMs() []string { return s.distinct(explain.Describe) }

// distinct returns the values of a property of the JVMs, sorted and without the empty one.
func (s *Side) distinct(property func(*timeline.JVM) string) []string {
	var values []string
	for _, jvm := range s.JVMs {
		if v := property(jvm); v != "" {
			values = append(values, v)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}
