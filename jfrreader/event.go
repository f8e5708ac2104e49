package jfrreader

import (
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// An Event is one recorded event. It is valid as long as its [Chunk] is.
type Event struct {
	c    *Chunk
	typ  *wire.Type
	body int
}

// Name returns the name of the event's type.
func (e Event) Name() string { return e.typ.Name }

// Type returns the event's type, as its chunk declares it.
func (e Event) Type() *schema.Type { return e.c.wire().Meta.Describe(e.typ) }

// Start returns the startTime field in UTC, or the zero time if there is none.
func (e Event) Start() time.Time {
	w, f := e.c.wire(), e.typ.Start
	if f == nil {
		return time.Time{}
	}
	v, _ := wire.Varint(w.Data, f.Seek(w.Data, e.body))
	return w.Clock.Time(int64(v), f.Unit)
}

// Duration returns the duration field, or zero if there is none.
func (e Event) Duration() time.Duration {
	w, f := e.c.wire(), e.typ.Duration
	if f == nil {
		return 0
	}
	v, _ := wire.Varint(w.Data, f.Seek(w.Data, e.body))
	return w.Clock.Duration(int64(v), f.Unit)
}

// Value returns the event's fields, as a value of kind [KindStruct].
func (e Event) Value() Value { return Value{e.c, &e.typ.Self, e.body} }

// Field is short for e.Value().Field(name).
func (e Event) Field(name string) Value {
	if e.typ.Kind != wire.Struct {
		return e.Value().Field(name)
	}
	b, f := e.c.wire().Data, e.c.decoder.fields.find(e.typ, name)
	if f == nil {
		return Value{}
	}
	return Value{e.c, f, f.Seek(b, e.body)}
}

// recentFields remembers the fields that a loop asks for by name, event after event.
type recentFields [16]struct {
	owner *wire.Type
	name  string
	field *wire.Field
}

func (r *recentFields) find(t *wire.Type, name string) *wire.Field {
	recent := &r[placeOf(name)%uint(len(r))]
	if recent.owner != t || !identical(recent.name, name) {
		recent.owner, recent.name, recent.field = t, name, t.Field(name)
	}
	return recent.field
}

func placeOf(name string) uint {
	if name == "" {
		return 0
	}
	return uint(len(name))*5 + uint(name[0]) + uint(name[len(name)-1])
}

// Decode stores the event's fields in the struct that dst points to, whatever
// event type its tag names. The package documentation has the rules.
func (e Event) Decode(dst any) error {
	return e.Value().Decode(dst)
}
