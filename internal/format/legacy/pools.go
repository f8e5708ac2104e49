package legacy

import (
	"cmp"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// The constants that readers know by name.
const (
	threadType = "java.lang.Thread"
	classType  = "java.lang.Class"
	stackType  = "jdk.types.StackTrace"
	frameType  = "jdk.types.StackFrame"
	methodType = "jdk.types.Method"
	groupType  = "jdk.types.ThreadGroup"
	symbolType = "jdk.types.Symbol"
)

// A pool is one kind of constant.
type pool struct {
	layout
	index int // in types.pools
	key   dataType

	// standsFor is set for the pools of Java threads and VM threads. Their
	// constants only lead to a thread of the operating system, and become that.
	standsFor *pool
}

func (p *pool) target() *pool { return cmp.Or(p.standsFor, p) }

// modernPools has today's names of the JVM's pools, where those are more than the old name after "jdk.types.".
var modernPools = map[string]string{
	"Thread": threadType, "Class": classType, "UTFConstant": symbolType, "NARROW_OOP_MODE": "jdk.types.NarrowOopMode",
}

// A member is a field that a standard constant has today. Readers demand some of them in their order.
type member struct {
	name, oldName string
	kind          wire.Kind // and the value, for a JVM that did not record it
	absent        []byte
}

var (
	unknownNumber = wire.AppendVarint(nil, 1<<32-1) // the int -1
	zero          = []byte{0}                       // also false, and the null string
)

var standardMembers = map[string][]member{
	classType: {{"classLoader", "loaderClass", 0, nil}, {"name", "name", wire.String, zero}, {"modifiers", "modifiers", wire.Int, zero}},
	methodType: {
		{"type", "class", 0, nil}, {"name", "name", wire.String, zero}, {"descriptor", "signature", wire.String, zero},
		{"modifiers", "modifiers", wire.Int, zero}, {"hidden", "hidden", wire.Bool, zero},
	},
	stackType: {{"truncated", "truncated", wire.Bool, zero}, {"frames", "frames", 0, nil}},
	frameType: {
		{"method", "method", 0, nil}, {"lineNumber", "line", wire.Int, unknownNumber},
		{"bytecodeIndex", "bci", wire.Int, unknownNumber}, {"type", "type", wire.String, zero},
	},
	symbolType:            {{"string", "utf8", 0, nil}},
	"jdk.types.FrameType": {{"description", "desc", 0, nil}},
}

func (t *types) addPools(producers []producer) {
	t.loaders.Type = t.newType("jdk.types.ClassLoader")
	// The JVM's pools go first, so that an application's cannot take their names.
	for _, ofJVM := range []bool{true, false} {
		for _, p := range producers {
			if ofJVM == slices.ContainsFunc(p.pools, func(p poolType) bool { return p.content == threadKey }) {
				t.declarePools(p.pools, ofJVM)
			}
		}
	}
	for _, p := range t.pools {
		if p.standsFor == nil && p != t.threads {
			t.layOutConstant(&p.layout)
		}
	}
	t.loaders.Fields = []schema.Field{{Name: "name", Type: t.primitives[wire.String]}}
	if t.classes != nil {
		t.loaders.Fields = slices.Insert(t.loaders.Fields, 0, schema.Field{Name: "type", Type: t.classes.Type, Pooled: true})
	}
	if t.threads != nil {
		t.layOutThread()
	}
	// The format has no packages, but jfr-parser refuses a chunk that does not declare them.
	t.newType("jdk.types.Package").Fields = []schema.Field{{Name: "name", Type: t.primitives[wire.String]}}
}

func (t *types) declarePools(declared []poolType, ofJVM bool) {
	// The pool of threads has the lowest number, and the pools that stand for it need it first.
	for _, d := range slices.SortedStableFunc(slices.Values(declared), func(a, b poolType) int { return cmp.Compare(a.content, b.content) }) {
		if d.content.isUnit() || t.byKey[d.content] != nil {
			continue
		}
		p := &pool{layout: layout{from: d.structure}, index: len(t.pools), key: d.key}
		switch i := d.index("thread"); {
		case !ofJVM:
			p.Type = t.newType("legacy.types." + d.name)
		case (d.name == "JavaThread" || d.name == "VMThread") && i >= 0 && t.refersTo(&d.fields[i], threadType):
			p.standsFor = t.threads
			if d.name == "JavaThread" {
				t.javaThreads = p
			}
		default:
			p.Type = t.newType(cmp.Or(modernPools[d.name], "jdk.types."+d.name))
			switch p.Name {
			case threadType:
				t.threads = p
			case classType:
				t.classes = p
			}
		}
		t.pools, t.byKey[d.content] = append(t.pools, p), p // only now, since the pool may refer to itself
	}
}

// poolOf returns the pool that f is a key in, or nil. A key in a pool that is not declared stays a number.
func (t *types) poolOf(f *field) *pool {
	if !f.data.isInteger() {
		return nil
	}
	return t.byKey[f.content]
}

// refersTo reports whether f is one key for a constant of the named type.
func (t *types) refersTo(f *field, name string) bool {
	p := t.poolOf(f)
	return p != nil && !f.array && p.target().Name == name
}

func (t *types) layOutConstant(l *layout) {
	if i := l.from.index("frames"); l.Name == stackType && i >= 0 && l.from.fields[i].inner != nil {
		frame := &layout{Type: t.newType(frameType), from: l.from.fields[i].inner}
		t.structs[frame.from] = frame
		t.layOutConstant(frame)
	}
	members := standardMembers[l.Name]
	if slices.ContainsFunc(members, func(m member) bool { return m.absent == nil && l.from.index(m.oldName) < 0 }) {
		members = nil // it has only the name of the standard constant
	}
	for _, m := range members {
		if i := l.from.index(m.oldName); i >= 0 {
			t.add(l, i, m.name)
		} else {
			l.Fields = append(l.Fields, schema.Field{Name: m.name, Type: t.primitives[m.kind]})
			l.columns = append(l.columns, column{source: -1, absent: m.absent})
		}
	}
	if members == nil {
		t.addAll(l, namespace{})
	}
	l.Simple = len(l.Fields) == 1 && l.Fields[0].Type == t.primitives[wire.String] && !l.Fields[0].Array
}

// layOutThread declares what [chunk.appendThread] writes.
func (t *types) layOutThread() {
	text, number := t.primitives[wire.String], t.primitives[wire.Long]
	t.threads.Fields = []schema.Field{
		{Name: "osName", Type: text}, {Name: "osThreadId", Type: number}, {Name: "javaName", Type: text}, {Name: "javaThreadId", Type: number},
	}
	if java := t.javaThreads; java != nil {
		if i := java.from.index("group"); i >= 0 && t.refersTo(&java.from.fields[i], groupType) {
			t.threads.Fields = append(t.threads.Fields, schema.Field{Name: "group", Type: t.poolOf(&java.from.fields[i]).Type, Pooled: true})
		}
	}
}
