package rewrite

import (
	"errors"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/jmcrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// This file gives an event type the same fields in all inputs, since JMC renames it otherwise.
// It adds only what can say that nothing was recorded: a null, or the duration of an instant.
// A number or a flag would be made up.

// A wideType is an event type in the form with the most fields that has been foreseen.
type wideType struct {
	meta *wire.Metadata
	*wire.Type
}

// Foresee takes note of the event types that a recording begins with, so that other recordings can get the fields
// that they lack. It must come before any chunk is added.
func (rw *Rewriter) Foresee(recording pass.Source) error {
	if rw.layouts.widest == nil {
		rw.layouts.widest = make(map[string]wideType)
	}
	enough := errors.New("the first chunk is enough")
	err := pass.Run(recording, pass.InOrder(func(c *pass.Chunk) error {
		for _, t := range c.Meta.Types {
			if w, seen := rw.layouts.widest[t.Name]; t.Event && (!seen || len(t.Fields) > len(w.Fields)) {
				rw.layouts.widest[t.Name] = wideType{c.Meta, t}
			}
		}
		return enough
	}))
	if errors.Is(err, enough) {
		return nil
	}
	return err
}

// widened returns ops with those that add the fields of wide that are missing.
// Unless that gives the event just the fields of wide, it returns ops as they are.
func (l *layout) widened(ops []op, wide wideType) []op {
	var result []op
	rest := ops
	for i := range wide.Fields {
		f := &wide.Fields[i]
		if len(rest) > 0 && rest[0].field != nil && rest[0].field.Name == f.Name {
			result, rest = append(result, rest[0]), rest[1:]
		} else if o, ok := l.filler(wide, f); ok {
			result = append(result, o)
		} else {
			return ops
		}
	}
	if len(rest) > 0 {
		return ops
	}
	return result
}

// filler returns the op that adds f, if it can be left empty.
func (l *layout) filler(wide wideType, f *wire.Field) (o op, ok bool) {
	o = op{action: addZero, field: f, plan: l.named(f.Type.Name), from: wide.meta}
	switch {
	case o.plan == nil || f.Array:
		return o, false
	case f == wide.Duration:
		return o, f.Index == 1 && o.plan.Kind == wire.Long // where the JDK looks for it
	case f.Pooled:
		o.action = addNullKey
		return o, o.plan.Kind == wire.Struct && jdkrule.Parsable(o.plan.Type) && !o.plan.Event
	}
	return o, f.Type.Kind == wire.String && o.plan.Kind == wire.String // whose null is a zero too
}

// named returns the declared type of that name, or nil.
func (l *layout) named(name string) *typePlan {
	if l.byName == nil {
		l.byName = make(map[string]*typePlan, len(l.types))
		for _, t := range l.meta.Types {
			if l.meta.Type(t.ID) == t {
				l.byName[t.Name] = &l.types[t.Index]
			}
		}
	}
	return l.byName[name]
}

// addedField declares the field that a filler adds, with those of its annotations that this metadata knows.
func (l *layout) addedField(o *op) wire.Element {
	source := fieldElements(o.from.Class(o.field.Owner))[o.field.Index]
	e := wire.Element{Name: "field"}
	set(&e, "name", o.field.Name)
	setID(&e, "class", o.plan.id)
	setFlag(&e, "constantPool", o.field.Pooled)
	for _, note := range source.Children {
		if theirs := jdkrule.ClassOf(o.from, &note); theirs != nil && l.named(theirs.Name) != nil {
			note.Attrs = slices.Clone(note.Attrs)
			setID(&note, "class", l.named(theirs.Name).ID)
			e.Children = append(e.Children, note)
		}
	}
	e.Children = l.notes(&e, false)
	return e
}

// noteRenamed adds to the totals the types of a written chunk whose events JMC will still miss.
func (rw *Rewriter) noteRenamed(s *selection) {
	if s.layout.renamed == nil {
		s.layout.findRenamed(&rw.jmcNames)
	}
	for _, t := range s.layout.renamed {
		if i, listed := slices.BinarySearch(rw.totals.Renamed, t.Name); !listed && s.pools[t.Index].hasEvents {
			rw.totals.Renamed = slices.Insert(rw.totals.Renamed, i, t.Name)
		}
	}
}

// findRenamed judges the output's own metadata, since rewriting changes the fields that JMC compares.
func (l *layout) findRenamed(names *jmcrule.Names) {
	l.renamed = []*typePlan{}
	if output := wire.ParseMetadata(l.record); output != nil {
		declared := l.declared() // in the order of the output
		for i, renamed := range names.Declare(output) {
			if renamed {
				l.renamed = append(l.renamed, declared[i])
			}
		}
	}
}
