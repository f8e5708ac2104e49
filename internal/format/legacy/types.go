package legacy

import (
	"cmp"
	"strconv"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// types are what a descriptor declares, and what each of those becomes.
type types struct {
	events map[int32]*eventLayout
	pools  []*pool
	byKey  map[content]*pool

	threads, javaThreads, classes *pool // nil if not declared
	loaders                       layout

	all        []*schema.Type
	names      namespace
	primitives map[wire.Kind]*schema.Type
	structs    map[*structure]*layout
	declared   []declare.Class
}

// An eventLayout is the layout of an event's fields after its times.
type eventLayout struct {
	layout
	timed     bool
	isSetting bool
}

// lostData describes the records that stand in for a buffer which the JVM had to drop.
var lostData = eventType{id: lostDataID, label: "Data Loss", path: "recordings/data_loss", thread: true, structure: &structure{fields: []field{
	{name: "amount", label: "Amount", data: u32, content: byteCount},
}}}

func newTypes(producers []producer) (*types, error) {
	t := &types{
		events: make(map[int32]*eventLayout), byKey: make(map[content]*pool), names: namespace{},
		primitives: make(map[wire.Kind]*schema.Type), structs: make(map[*structure]*layout),
	}
	for kind := wire.Bool; kind <= wire.String; kind++ {
		if name, ok := primitiveNames[kind]; ok {
			t.primitives[kind] = &schema.Type{Name: t.names.unique(name)}
			t.all = append(t.all, t.primitives[kind])
		}
	}
	t.addPools(producers)
	var events []*eventLayout
	add := func(e eventType, name string, known bool) {
		l := t.eventLayout(e, name, known)
		l.id = wire.CheckpointID + 1 + uint64(len(events))
		t.events[e.id], events = l, append(events, l)
	}
	add(lostData, dataLoss, true)
	for _, p := range producers {
		for _, e := range p.events {
			if name, known := eventName(p.uri, e.path); e.id > lostDataID {
				add(e, name, known)
			}
		}
	}
	return t, t.link(events)
}

// newType declares a type, under the nearest name that is valid and free.
func (t *types) newType(name string) *schema.Type {
	made := &schema.Type{Name: t.names.unique(jdkrule.EventName(name))}
	t.all = append(t.all, made)
	return made
}

// link gives the types their IDs, and makes their declarations.
func (t *types) link(events []*eventLayout) error {
	set, err := declare.Link(t.all, declare.Options{})
	if err != nil {
		return err
	}
	t.loaders.id = set.Class(t.loaders.Type).ID
	for _, p := range t.pools {
		p.id = set.Class(p.target().Type).ID
	}
	eventIDs := make(map[*schema.Type]uint64)
	for _, e := range events {
		eventIDs[e.Type] = e.id
	}
	for _, class := range set.Classes {
		if id, ok := eventIDs[class.Type]; ok {
			class = class.WithID(id)
		}
		t.declared = append(t.declared, class)
	}
	return nil
}

// metadata returns the metadata record of a chunk.
func (t *types) metadata(of *timing) []byte {
	return declare.Record(t.declared, []wire.Attr{{Key: "locale", Value: of.locale}, {Key: "gmtOffset", Value: strconv.Itoa(int(of.zoneMillis))}})
}

func (t *types) eventLayout(e eventType, name string, known bool) *eventLayout {
	l := &eventLayout{layout: layout{Type: t.newType(name), from: e.withContext()}, timed: e.timed}
	l.Super, l.Annotations = declare.EventSuper, describe(e.label, e.description)
	if category := categoryOf(e.path); len(category) > 0 {
		l.Annotations = append(l.Annotations, declare.Note(declare.Category, category...))
	}
	l.Fields = []schema.Field{t.timeField("startTime", "Start Time", declare.Timestamp)}
	if l.isSetting = name == activeSetting && hasSettings(l.from); l.isSetting {
		l.Fields = append(l.Fields, t.settingFields()...)
		return l
	}
	if e.timed {
		l.Fields = append(l.Fields, t.timeField("duration", "Duration", declare.Timespan))
	}
	taken := namespace{"startTime": 0, "duration": 0}
	for i := range l.from.fields {
		f := &l.from.fields[i]
		wanted := fieldName(f.name)
		if known {
			wanted = cmp.Or(modernFields[name+"."+wanted], modernFields[wanted], wanted)
		}
		// The JDK expects a thread and a stack under these names, whatever an application has put there.
		if wanted == "eventThread" && !t.refersTo(f, threadType) || wanted == "stackTrace" && !t.refersTo(f, stackType) {
			wanted += "_"
		}
		if c := t.add(&l.layout, i, taken.unique(wanted)); name == codeCacheFigure && wanted == "unallocatedCapacity" {
			c.scale = 1 << 10 // these JVMs wrote KiB and called them bytes
		}
	}
	return l
}

// withContext returns the event's structure, led by the thread and the stack if its records have those.
func (e eventType) withContext() *structure {
	var fields []field
	if e.thread {
		fields = append(fields, field{name: "eventThread", label: "Event Thread", data: u32, content: threadKey})
	}
	if e.stack {
		fields = append(fields, field{name: "stackTrace", label: "Stack Trace", data: u64, content: stackKey})
	}
	return &structure{fields: append(fields, e.fields...)}
}

func (t *types) timeField(name, label, kind string) schema.Field {
	return schema.Field{Name: name, Type: t.primitives[wire.Long], Annotations: append(describe(label, ""), declare.Note(kind, "TICKS"))}
}
