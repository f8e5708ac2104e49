package rewrite

import (
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Filter says what to leave out. As in the JDK's jfr scrub, an event stays only if it passes every rule.
type Filter struct {
	Window  filter.Window
	Secrets bool

	typeRules, threadRules []*rule
}

// A rule is one use of an include or exclude flag.
type rule struct {
	flag     string
	include  bool
	patterns []*pattern
}

type pattern struct {
	text    string
	types   filter.Types
	threads filter.Globs
	matched atomic.Bool // some event
}

// A Subject is what the patterns of a rule are matched against.
type Subject string

// The subjects.
const (
	Events     Subject = "events"
	Categories Subject = "categories"
	Threads    Subject = "threads"
)

// Include adds a rule that keeps only what matches one of the comma-separated patterns.
func (f *Filter) Include(subject Subject, list string) error {
	return f.add(&rule{flag: "include-" + string(subject), include: true}, subject, list)
}

// Exclude adds a rule that drops what matches one of the comma-separated patterns.
func (f *Filter) Exclude(subject Subject, list string) error {
	return f.add(&rule{flag: "exclude-" + string(subject)}, subject, list)
}

func (f *Filter) add(r *rule, subject Subject, list string) error {
	for text := range strings.SplitSeq(list, ",") {
		p := &pattern{text: strings.TrimSpace(text)}
		globs := map[Subject]*filter.Globs{Events: &p.types.Events, Categories: &p.types.Categories, Threads: &p.threads}
		if err := globs[subject].Set(text); err != nil {
			return err
		}
		if p.text != "" {
			r.patterns = append(r.patterns, p)
		}
	}
	switch {
	case len(r.patterns) == 0:
		return errors.New("it names no pattern")
	case subject == Threads:
		f.threadRules = append(f.threadRules, r)
	default:
		f.typeRules = append(f.typeRules, r)
	}
	return nil
}

// Empty reports whether f keeps every event as it is.
func (f *Filter) Empty() bool {
	return len(f.typeRules)+len(f.threadRules) == 0 && f.Window.Empty() && !f.Secrets
}

// Unmatched returns each pattern, after its flag, that has matched no event so far.
func (f *Filter) Unmatched() []string {
	var list []string
	for _, r := range slices.Concat(f.typeRules, f.threadRules) {
		for _, p := range r.patterns {
			if !p.matched.Load() {
				list = append(list, "--"+r.flag+" "+p.text)
			}
		}
	}
	return list
}

// passes applies every pattern of every rule, so that each learns whether it matches.
func passes(rules []*rule, match func(*pattern) bool) bool {
	pass := true
	for _, r := range rules {
		matched := false
		for _, p := range r.patterns {
			if match(p) {
				p.matched.Store(true)
				matched = true
			}
		}
		pass = pass && matched == r.include
	}
	return pass
}

// keepsType reports whether events of type t, of which m's chunk has some, may stay.
func (f *Filter) keepsType(m *wire.Metadata, t *wire.Type) bool {
	return passes(f.typeRules, func(p *pattern) bool { return p.types.Match(m, t) }) &&
		(!f.Secrets || !slices.Contains(secretEvents, t.Modern))
}

// A chunkFilter is a Filter applied to one chunk. A nil Filter keeps everything.
type chunkFilter struct {
	*Filter
	values  *value.Reader
	types   []verdict           // by Type.Index
	threads map[wire.Value]bool // whether each passes
	text    []byte
}

type verdict uint8

const (
	keepAll verdict = iota
	keepSome
	keepNone
)

func (f *Filter) forChunk(c *wire.Chunk) *chunkFilter {
	cf := &chunkFilter{Filter: f, values: value.NewReader(c), types: make([]verdict, len(c.Counts)), threads: make(map[wire.Value]bool)}
	for i, t := range c.Meta.Types {
		switch {
		case f == nil || c.Counts[i].Records == 0:
		case !f.keepsType(c.Meta, t):
			cf.types[i] = keepNone
		case len(f.threadRules) > 0 || !f.Window.Empty() || f.Secrets && t.Modern == settingEvent:
			cf.types[i] = keepSome
		}
	}
	return cf
}

func (f *chunkFilter) keeps(e wire.Event) bool {
	v := f.types[e.Type.Index]
	return v == keepAll || v == keepSome && f.keepsThis(e)
}

func (f *chunkFilter) keepsThis(e wire.Event) bool {
	if f.Secrets && e.Type.Modern == settingEvent {
		f.text = f.values.AppendString(f.text[:0], f.values.Member(e.Value(), "name"))
		if !slices.Contains(harmlessSettings, string(f.text)) {
			return false
		}
	}
	return (len(f.threadRules) == 0 || f.keepsThread(e)) && f.Window.OverlapsEvent(f.values.Chunk, e)
}

// keepsThread goes by eventThread alone, as the JDK does. A thread without a Java name matches nothing.
func (f *chunkFilter) keepsThread(e wire.Event) bool {
	thread := f.values.Member(e.Value(), "eventThread")
	pass, known := f.threads[thread]
	if !known {
		name := f.values.ThreadName(thread, value.JavaOnly)
		f.text = f.values.AppendString(f.text[:0], name)
		pass = passes(f.threadRules, func(p *pattern) bool { return name.IsString() && p.threads.Match(string(f.text)) })
		f.threads[thread] = pass
	}
	return pass
}
