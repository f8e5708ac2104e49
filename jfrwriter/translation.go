package jfrwriter

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// A translation is the types of a recording, as a copier writes them.
type translation struct {
	registration
	from   *wire.Metadata
	types  []*wire.Type // by the index of the original
	events []int        // likewise; into the plan's IDs
}

func (c *Copier) translate(meta *wire.Metadata) (*translation, error) {
	for _, t := range c.translations {
		if t.from == meta {
			return t, nil
		}
	}
	types := c.editedTypes(meta)
	linked, err := declare.LinkAll(types)
	if err != nil {
		return nil, err
	}
	if c.edits.Type != nil {
		if err := checkEdits(meta, linked); err != nil {
			return nil, err
		}
	}
	d := &declaration{Set: linked}
	t := &translation{from: meta, events: make([]int, len(types))}
	for i, original := range meta.Types {
		t.types = append(t.types, linked.Compiled(types[i]))
		if err := checkEdit(original, t.types[i]); err != nil {
			return nil, err
		}
		if original.Event {
			t.events[i] = len(d.events)
			d.events = append(d.events, wantedEvent{linked.Class(types[i]), original.ID})
		}
	}
	t.name, t.prepare = "a copy", func(*typeSet) (*plan, error) { return &plan{declaration: d}, nil }
	const kept = 4
	c.translations = slices.Insert(c.translations[:min(len(c.translations), kept-1)], 0, t)
	return t, nil
}

// checkEdits refuses edited types that readers would, unless the originals are no better: those are copied as they are.
func checkEdits(before *wire.Metadata, after *declare.Set) error {
	err := after.Check()
	if err == nil {
		return nil
	}
	if original, _ := declare.LinkAll(before.DescribeAll()); original == nil || original.Check() != nil {
		return nil
	}
	return err
}

// checkEdit refuses an edit that takes from a type what readers need of it.
func checkEdit(before, after *wire.Type) error {
	keepsPlace := func(before, after *wire.Field) bool {
		return before == nil || after != nil && after.Index <= before.Index
	}
	switch {
	case before.Event != after.Event:
		return fmt.Errorf("%s: an edit cannot change whether a type is an event", before.Name)
	case len(after.Fields) == 0 && len(before.Fields) > 0 && after.Kind == wire.Struct:
		return fmt.Errorf("%s has no field left, and readers refuse an empty type", before.Name)
	case !keepsPlace(before.Start, after.Start), after.Field("duration") != nil && !keepsPlace(before.Duration, after.Duration):
		return fmt.Errorf("%s: the JDK needs startTime as the first field, and a duration as the second", before.Name)
	case after.Event && after.Name != before.Name:
		return declare.CheckName(after.Name)
	}
	return nil
}

// editedTypes returns the types of meta, by index.
func (c *Copier) editedTypes(meta *wire.Metadata) []*schema.Type {
	types := meta.DescribeAll()
	if c.edits.Type != nil {
		types = cloneTypes(types)
		for _, t := range types {
			c.edits.Type(t)
		}
	}
	return types
}

// cloneTypes returns copies that refer to each other, and share nothing with the originals.
func cloneTypes(types []*schema.Type) []*schema.Type {
	clones, cloneOf := make([]*schema.Type, len(types)), make(map[*schema.Type]*schema.Type, len(types))
	for i, t := range types {
		clones[i] = new(*t)
		cloneOf[t] = clones[i]
	}
	for _, t := range clones {
		t.Fields, t.Settings, t.Annotations = slices.Clone(t.Fields), slices.Clone(t.Settings), cloneNotes(t.Annotations)
		for i := range t.Fields {
			f := &t.Fields[i]
			f.Type, f.Annotations = cmp.Or(cloneOf[f.Type], f.Type), cloneNotes(f.Annotations)
		}
		for i := range t.Settings {
			s := &t.Settings[i]
			s.Type, s.Annotations = cmp.Or(cloneOf[s.Type], s.Type), cloneNotes(s.Annotations)
		}
	}
	return clones
}

func cloneNotes(notes schema.Annotations) schema.Annotations {
	notes = slices.Clone(notes)
	for i := range notes {
		values := maps.Clone(notes[i].Values)
		for name := range values {
			values[name] = slices.Clone(values[name])
		}
		notes[i].Values = values
	}
	return notes
}
