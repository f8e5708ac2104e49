package rewrite

import (
	"slices"
	"sync"

	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A layout says how to rewrite the values of the chunks that share some metadata.
type layout struct {
	meta  *wire.Metadata
	types []typePlan // by Type.Index

	// Primitives that rewritten fields need. Those that meta lacks are made up.
	long, text *typePlan
	timestamp  *typePlan // the annotation, if it is declared

	byName map[string]*typePlan // made on first use

	// Set once the types are numbered.
	record    []byte // the output's metadata
	outputIDs map[uint64]bool

	renamed []*typePlan // by JMC; not nil once a chunk is written
}

// A typePlan says how to rewrite the values of one type.
type typePlan struct {
	*wire.Type
	identity identity
	id       uint64 // in the output

	fields []op // one for each field of the output
	ops    []op // what to do for a value
	visits []op // the ops of an event, up to the last that can meet a constant or a string
}

// An op rewrites one field, or copies several.
type op struct {
	action  action
	field   *wire.Field
	element []op      // for each element of an array
	plan    *typePlan // of field.Type
	count   int       // of copyVarints
	moved   bool      // the field comes earlier in the output than in the input, so it is read by seeking

	from *wire.Metadata // of field, if that is added from another recording
}

type action uint8

const (
	copyVarints action = iota
	copyField
	mapKey
	mapTypeID
	mapInstant
	mapSpan
	mapString
	inlineString // writes a constant's pooled string in place, since the JDK may look it up in the wrong pool
	mapStruct
	mapArray
	putNull  // in place of a field that the JDK cannot parse
	putBlank // in place of a secret
	putStart // gives the chunk's start time to an event that has none
	addZero  // for a duration or a string that another recording has
	addNullKey
	skip
)

// A layoutCache holds the layouts of recent metadata. It is safe for concurrent use.
type layoutCache struct {
	mu     sync.Mutex
	recent []*layout
	widest map[string]wideType // by name; see [Rewriter.Foresee]
}

func (c *layoutCache) get(m *wire.Metadata, secrets bool) *layout {
	const keep = 4
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.recent, func(l *layout) bool { return l.meta == m }); i >= 0 {
		return c.recent[i]
	}
	l := newLayout(m, secrets, c.widest)
	c.recent = slices.Insert(c.recent[:min(len(c.recent), keep-1)], 0, l)
	return l
}

func newLayout(m *wire.Metadata, secrets bool, widest map[string]wideType) *layout {
	l := &layout{meta: m, types: make([]typePlan, len(m.Types))}
	for i, id := range identifyTypes(m) {
		t := &l.types[i]
		t.Type, t.identity = m.Types[i], id
		if t.Name == "jdk.jfr.Timestamp" && m.Type(t.ID) == t.Type {
			l.timestamp = t
		}
	}
	for i := range l.types {
		t := &l.types[i]
		l.compile(t, secrets, widest[t.Name])
	}
	return l
}

// declared returns the types of the output.
func (l *layout) declared() []*typePlan {
	list := make([]*typePlan, 0, len(l.types)+2)
	for i := range l.types {
		if t := &l.types[i]; l.meta.Type(t.ID) == t.Type { // of two with one ID, the last counts
			list = append(list, t)
		}
	}
	for _, t := range []*typePlan{l.long, l.text} {
		if t != nil && t.Index < 0 {
			list = append(list, t)
		}
	}
	return list
}

// need sets *plan to the primitive of the given kind and name.
func (l *layout) need(plan **typePlan, kind wire.Kind, name string) {
	if *plan != nil {
		return
	}
	if i := slices.IndexFunc(l.meta.Types, func(t *wire.Type) bool { return t.Kind == kind && l.meta.Type(t.ID) == t }); i >= 0 {
		*plan = &l.types[i]
		return
	}
	t := &wire.Type{Index: -1, Name: name, Kind: kind}
	*plan = &typePlan{Type: t, identity: shallowIdentity(t)}
}

func (l *layout) compile(t *typePlan, secrets bool, wide wideType) {
	if t.Kind != wire.Struct {
		t.setOps([]op{l.compileField(&t.Self, false)})
		return
	}
	// The JDK reads an event's start and duration by position.
	var ops []op
	var first []*wire.Field
	if t.Event && t.Start == nil {
		l.need(&l.long, wire.Long, "long")
		ops = append(ops, op{action: putStart})
	}
	for _, f := range []*wire.Field{t.Start, t.Duration} {
		if f != nil {
			first = append(first, f)
		}
	}
	inPlace := !slices.ContainsFunc(first, func(f *wire.Field) bool { return f.Index != slices.Index(first, f) })
	for _, f := range first {
		o := op{action: mapSpan, field: f, moved: !inPlace}
		if f == t.Start {
			o.action = mapInstant
		}
		l.need(&l.long, wire.Long, "long")
		ops = append(ops, o)
	}
	for i := range t.Fields {
		switch f := &t.Fields[i]; {
		case !slices.Contains(first, f):
			ops = append(ops, l.compileField(unwrapped(f), secrets && isSecretField(t.Type, f)))
		case !inPlace:
			ops = append(ops, op{action: skip, field: f})
		}
	}
	if t.Event && inPlace && wide.Type != nil && len(wide.Fields) > len(ops) {
		ops = l.widened(ops, wide)
	}
	t.fields = slices.DeleteFunc(slices.Clone(ops), func(o op) bool { return o.action == skip })
	t.setOps(ops)
}

// unwrapped turns a field that holds a simple type in place into a field of the type that it wraps,
// and returns any other field as it is. The bytes and the value stay the same. Whether the JDK
// can parse a simple type held in place depends on the order of the type IDs, so the output avoids it.
func unwrapped(f *wire.Field) *wire.Field {
	const mostWrappers = 8 // stops at simple types that wrap each other
	for range mostWrappers {
		if f.Pooled || !f.Type.Simple {
			break
		}
		inner := f.Type.Fields[0]
		if f.Array && inner.Array || inner.Time != wire.NotTime || inner.Unsigned {
			break // unwrapping would lose an annotation, or give an array of arrays
		}
		inner.Name, inner.Owner, inner.Index = f.Name, f.Owner, f.Index
		if f.Array {
			element := inner
			inner.Array, inner.Inner = true, &element
		}
		f = &inner
	}
	return f
}

func (l *layout) compileField(f *wire.Field, secret bool) op {
	o := op{action: copyField, field: f}
	if f.Type.Index >= 0 {
		o.plan = &l.types[f.Type.Index]
	}
	switch {
	case secret, !jdkrule.Parsable(f.Type), f.Pooled && f.Type.Event:
		l.need(&l.text, wire.String, "java.lang.String")
		o.action = putNull
		if secret {
			o.action = putBlank
		}
	case f.Array:
		if inner := l.compileField(f.Inner, false); inner.action != copyField && inner.action != copyVarints {
			o.action, o.element = mapArray, []op{inner}
		}
	case f.Time == wire.Timestamp && f.Unit != milliseconds:
		l.need(&l.long, wire.Long, "long")
		o.action = mapInstant
	case f.Time == wire.Timespan && f.Unit == wire.Ticks:
		l.need(&l.long, wire.Long, "long")
		o.action = mapSpan
	case f.Pooled && f.Type.Kind == wire.String && !f.Owner.Event:
		o.action = inlineString
	case f.Pooled:
		o.action = mapKey
	case f.Type.Kind == wire.String:
		o.action = mapString
	case f.Type.Kind == wire.Struct:
		o.action = mapStruct
	case f.Name == "id" && f.Type.Kind == wire.Long && f.Owner.Modern == settingEvent:
		o.action = mapTypeID
	case f.IsVarint():
		o.action, o.count = copyVarints, 1
	}
	return o
}

// milliseconds is the only unit but ticks in which the JDK reads a timestamp.
const milliseconds wire.Unit = 1e6

func (t *typePlan) setOps(ops []op) {
	visits := 0
	for _, o := range ops {
		t.ops = appendOp(t.ops, o)
		if slices.Contains([]action{mapKey, mapString, mapStruct, mapArray, addNullKey}, o.action) {
			visits = len(t.ops)
		}
	}
	for _, o := range t.ops[:visits] {
		// A visit only looks for constants, so it can skip a time like any other varint.
		if (o.action == mapInstant || o.action == mapSpan) && !o.moved && o.field.IsVarint() {
			o = op{action: copyVarints, count: 1}
		}
		t.visits = appendOp(t.visits, o)
	}
}

func appendOp(ops []op, o op) []op {
	if last := len(ops) - 1; last >= 0 && o.action == copyVarints && ops[last].action == copyVarints {
		ops[last].count += o.count
		return ops
	}
	return append(ops, o)
}
