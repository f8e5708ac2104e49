package jfrwriter

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// A declaration is some event types, and all that they refer to.
type declaration struct {
	*declare.Set
	events []wantedEvent
	tagged bool // from a struct, whose labels give way to those of the same type from elsewhere
}

// A wantedEvent is an event type, with the ID that it should have if that is free.
type wantedEvent struct {
	class declare.Class
	id    uint64 // any will do, if this is not an event's ID
}

const firstEventID = wire.CheckpointID + 1

// A typeSet is the types of the open chunk. Two layouts of one name can be in it side by side,
// as in a JVM whose class loaders each have the class, but jfr-parser heeds only one of them.
type typeSet struct {
	classes []declare.Class
	weak    []bool // by index: a better description of the same layout replaces it
	byID    map[uint64]int
	byName  map[string][]int
	lowest  uint64 // all event IDs from firstEventID to this one are taken
	bytes   int    // at least what the classes take in a record
}

func newTypeSet() *typeSet {
	return &typeSet{byID: make(map[uint64]int), byName: make(map[string][]int), lowest: firstEventID - 1}
}

// named returns the first type of that name, or nil.
func (s *typeSet) named(name string) *schema.Type {
	if all := s.byName[name]; all != nil {
		return s.classes[all[0]].Type
	}
	return nil
}

// holder returns the class that has the ID, or nil.
func (s *typeSet) holder(id uint64) *declare.Class {
	if i, ok := s.byID[id]; ok {
		return &s.classes[i]
	}
	return nil
}

// isMember reports whether c is declared under the ID of its layout. An event type has an ID of its own.
func isMember(c *declare.Class) bool { return c.Used || !c.Type.IsEvent() }

// conflicts reports whether adding d would give a name two meanings, or deny an event the ID that it wants.
func (s *typeSet) conflicts(d *declaration) bool {
	clashes := func(c *declare.Class, id uint64) bool {
		if old := s.holder(id); old != nil {
			return old.Layout != c.Layout
		}
		return s.byName[c.Type.Name] != nil
	}
	for i := range d.Classes {
		if c := &d.Classes[i]; isMember(c) && !c.Guessed && clashes(c, c.ID) {
			return true
		}
	}
	return slices.ContainsFunc(d.events, func(e wantedEvent) bool {
		if e.id < firstEventID {
			e.id = s.idOfEqual(&e.class)
		}
		return clashes(&e.class, e.id)
	})
}

// idOfEqual returns the ID of an event type with the layout of c, or 0.
func (s *typeSet) idOfEqual(c *declare.Class) uint64 {
	for _, i := range s.byName[c.Type.Name] {
		if s.classes[i].Layout == c.Layout {
			return s.classes[i].ID
		}
	}
	return 0
}

// add adds all of d or nothing, and returns the IDs of its events.
func (s *typeSet) add(d *declaration) (ids []uint64, err error) {
	for i := range d.Classes {
		c := &d.Classes[i]
		if old := s.holder(c.ID); old != nil && old.Layout != c.Layout && isMember(c) {
			return nil, declare.Collision(old.Type, c.Type)
		}
	}
	if s.bytes+s.growth(d) > maxTypeBytes {
		return nil, errTooManyTypes
	}
	for _, c := range d.Classes {
		if isMember(&c) {
			s.put(c, d.tagged || c.Guessed)
		}
	}
	ids = make([]uint64, len(d.events))
	for i, e := range d.events {
		if old := s.holder(e.id); e.id >= firstEventID && (old == nil || old.Layout == e.class.Layout) {
			ids[i] = e.id
			s.put(e.class.WithID(e.id), d.tagged)
		}
	}
	for i, e := range d.events {
		if ids[i] == 0 {
			ids[i] = cmp.Or(s.idOfEqual(&e.class), s.freeID())
			s.put(e.class.WithID(ids[i]), d.tagged)
		}
	}
	return ids, nil
}

// growth returns the most by which adding d can raise s.bytes.
func (s *typeSet) growth(d *declaration) (n int) {
	for i := range d.Classes {
		c := &d.Classes[i]
		if at, held := s.byID[c.ID]; isMember(c) && (!held || s.weak[at] && !d.tagged && !c.Guessed) {
			n += encode.MaxElementLen(&c.Element)
		}
	}
	for i := range d.events {
		const longerID = 10 // digits
		n += encode.MaxElementLen(&d.events[i].class.Element) + longerID
	}
	return n
}

// freeID returns the lowest, since an event's ID is in each of its records.
func (s *typeSet) freeID() uint64 {
	for s.holder(s.lowest+1) != nil {
		s.lowest++
	}
	return s.lowest + 1
}

func (s *typeSet) put(c declare.Class, weak bool) {
	if i, ok := s.byID[c.ID]; ok {
		if s.weak[i] && !weak {
			s.bytes += encode.MaxElementLen(&c.Element) - encode.MaxElementLen(&s.classes[i].Element)
			s.classes[i], s.weak[i] = c, false
		}
		return
	}
	s.bytes += encode.MaxElementLen(&c.Element)
	s.byID[c.ID] = len(s.classes)
	s.byName[c.Type.Name] = append(s.byName[c.Type.Name], len(s.classes))
	s.classes, s.weak = append(s.classes, c), append(s.weak, weak)
}

// record returns the metadata record. It adds the standard types that are absent, because jfr-parser requires them.
func (s *typeSet) record(region []wire.Attr) []byte {
	classes := slices.Clip(s.classes)
	absent := slices.DeleteFunc(slices.Clone(standardTypes().list), func(t *schema.Type) bool { return s.named(t.Name) != nil })
	// Linking fails only if two IDs collide. Then jfr-parser must do without, and other readers do not care.
	if standard, err := link(absent, s.named); err == nil {
		for _, c := range standard.Classes {
			if s.holder(c.ID) == nil {
				classes = append(classes, c)
			}
		}
	}
	return declare.Record(classes, region)
}

// regionOf describes a time zone that lies the given seconds east of UTC.
func regionOf(offset int) []wire.Attr {
	return []wire.Attr{{Key: "locale", Value: "en_US"}, {Key: "gmtOffset", Value: strconv.Itoa(offset * 1000)}, {Key: "dst", Value: "0"}}
}
