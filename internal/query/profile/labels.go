package profile

import (
	"github.com/jfrkit/jfrkit/internal/base/intern"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// The room for labels.
const (
	mostNames   = 20_000 // of threads, and as many of classes
	mostSamples = 1_000_000
)

// otherLabel stands for the names that a profile has no room for, as of a million virtual threads.
const (
	otherLabel = "(other)"
	other      = 1 // its number
)

// pool returns l with [otherLabel] for its thread and its class.
func (l Labels) pool() Labels {
	l.Thread, l.Class = min(l.Thread, other), min(l.Class, other)
	return l
}

// labels hands out the numbers of labels, within the limits.
type labels struct {
	names     intern.Table[string]
	nameBytes int

	threads, classes, states int // the room that is left for names
}

func newLabels() *labels {
	l := &labels{threads: mostNames, classes: mostNames, states: mostNames}
	l.add("")
	l.add(otherLabel)
	return l
}

func (l *labels) add(name string) uint32 {
	n, isNew := l.names.Add(name)
	if isNew {
		l.nameBytes += len(name)
	}
	return n
}

func (l *labels) addWithin(name string, room *int) uint32 {
	if !l.names.Has(name) {
		if *room == 0 {
			return other
		}
		*room--
	}
	return l.add(name)
}

// A labelReader reads the labels of one chunk's events. A nil one finds none.
type labelReader struct {
	*labels
	r                    *value.Reader
	fields               []*labelFields // by the index of a type
	thread, class, state value.ConstantNumbers
}

type labelFields struct {
	event                uint32
	thread, class, state value.Path
}

func (l *labels) reader(r *value.Reader) *labelReader {
	if l == nil {
		return nil
	}
	return &labelReader{labels: l, r: r, fields: make([]*labelFields, len(r.Meta.Types))}
}

func (c *labelReader) of(e wire.Event) Labels {
	if c == nil {
		return Labels{}
	}
	f := c.fields[e.Type.Index]
	if f == nil {
		f = &labelFields{c.add(e.Type.Name), value.ThreadOf(e.Type), value.ClassOf(e.Type), value.Compile(e.Type, "state")}
		c.fields[e.Type.Index] = f
	}
	read := func(field value.Path, known *value.ConstantNumbers, room *int) uint32 {
		if field == nil {
			return 0
		}
		return known.Get(c.r.Get(field, e.Body), func(v wire.Value) uint32 { return c.addWithin(c.r.Name(v), room) })
	}
	return Labels{f.event, read(f.thread, &c.thread, &c.threads), read(f.class, &c.class, &c.classes), read(f.state, &c.state, &c.states)}
}

func (c *labelReader) err() error {
	if c == nil {
		return nil
	}
	return namesError(c.nameBytes)
}
