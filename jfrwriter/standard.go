package jfrwriter

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

// The JDK's own types, which readers recognize by name and expect in just this
// shape. These structs only declare them; the methods below encode the flat
// forms of package schema in the same order of fields.
type (
	jdkThread struct {
		_            struct{}        `jfr:"java.lang.Thread" label:"Thread"`
		OSName       string          `label:"OS Thread Name"`
		OSThreadID   int64           `jfr:"osThreadId" label:"OS Thread Id"`
		JavaName     string          `label:"Java Thread Name"`
		JavaThreadID int64           `jfr:"javaThreadId" label:"Java Thread Id"`
		Group        *jdkThreadGroup `label:"Java Thread Group"`
		Virtual      bool            `label:"Virtual Thread"`
	}
	jdkThreadGroup struct {
		_      struct{}        `jfr:"jdk.types.ThreadGroup" label:"Thread Group"`
		Parent *jdkThreadGroup `label:"Parent"`
		Name   string          `label:"Name"`
	}
	jdkStackTrace struct {
		_         struct{}        `jfr:"jdk.types.StackTrace" label:"Stacktrace"`
		Truncated bool            `label:"Truncated"`
		Frames    []jdkStackFrame `label:"Stack Frames"`
	}
	jdkStackFrame struct {
		_             struct{}   `jfr:"jdk.types.StackFrame"`
		Method        *jdkMethod `label:"Java Method"`
		LineNumber    int32      `label:"Line Number"`
		BytecodeIndex int32      `label:"Bytecode Index"`
		Type          string     `jfr:",pool=jdk.types.FrameType" label:"Frame Type"`
	}
	jdkMethod struct {
		_          struct{}  `jfr:"jdk.types.Method" label:"Java Method"`
		Type       *jdkClass `label:"Type"`
		Name       string    `jfr:",pool=jdk.types.Symbol" label:"Name"`
		Descriptor string    `jfr:",pool=jdk.types.Symbol" label:"Descriptor"`
		Modifiers  int32     `label:"Access Modifiers"`
		Hidden     bool      `label:"Hidden"`
	}
	jdkClass struct {
		_           struct{}        `jfr:"java.lang.Class" label:"Java Class"`
		ClassLoader *jdkClassLoader `label:"Class Loader"`
		Name        string          `jfr:",pool=jdk.types.Symbol" label:"Name"`
		Package     *jdkPackage     `label:"Package"`
		Modifiers   int32           `label:"Access Modifiers"`
		Hidden      bool            `label:"Hidden"`
	}
	jdkClassLoader struct {
		_    struct{}  `jfr:"jdk.types.ClassLoader" label:"Java Class Loader"`
		Type *jdkClass `label:"Type"`
		Name string    `jfr:",pool=jdk.types.Symbol" label:"Name"`
	}
	jdkPackage struct {
		_        struct{}   `jfr:"jdk.types.Package" label:"Package"`
		Name     string     `jfr:",pool=jdk.types.Symbol" label:"Name"`
		Module   *jdkModule `label:"Module"`
		Exported bool       `label:"Exported"`
	}
	jdkModule struct {
		_           struct{}        `jfr:"jdk.types.Module" label:"Module"`
		Name        string          `jfr:",pool=jdk.types.Symbol" label:"Name"`
		Version     string          `jfr:",pool=jdk.types.Symbol" label:"Version"`
		Location    string          `jfr:",pool=jdk.types.Symbol" label:"Location"`
		ClassLoader *jdkClassLoader `label:"Class Loader"`
	}
)

// standardTypes gives the encoding and the JDK's name for each flat type of package schema.
var standardTypes = map[reflect.Type]struct {
	code opcode
	name string
}{
	reflect.TypeFor[schema.Thread]():     {opThread, "java.lang.Thread"},
	reflect.TypeFor[schema.Class]():      {opClass, "java.lang.Class"},
	reflect.TypeFor[schema.StackTrace](): {opStackTrace, "jdk.types.StackTrace"},
}

var (
	threadID      = typeID("java.lang.Thread")
	threadGroupID = typeID("jdk.types.ThreadGroup")
	stackTraceID  = typeID("jdk.types.StackTrace")
	frameTypeID   = typeID("jdk.types.FrameType")
	methodID      = typeID("jdk.types.Method")
	classID       = typeID("java.lang.Class")
	packageID     = typeID("jdk.types.Package")
	symbolID      = typeID("jdk.types.Symbol")
)

// recall appends the key for the value at a, if that is nil or the same as when
// it was last seen there. Comparing is several times as fast as encoding.
func recall[T any](e *encoder, a address, unchanged func(before *T) bool) bool {
	if a.isNil() {
		e.reference(nil)
		return true
	}
	e.cache.refresh()
	if c := e.cache.byAddress[a.hint()]; c != nil {
		if before, ok := c.source.(*T); ok && unchanged(before) {
			e.reference(c)
			return true
		}
	}
	return false
}

func (e *encoder) thread(a address) {
	if !recall(e, a, func(before *schema.Thread) bool { return holds(a, before) }) {
		remember(&e.cache.byAddress, a.hint(), e.threadConstant(load[schema.Thread](a)))
	}
}

func (e *encoder) threadConstant(t schema.Thread) *constant {
	m := e.beginConstant(threadID)
	e.stringOrNull(t.OSName, t.OSName == "")
	e.varint(uint64(t.OSThreadID))
	e.stringOrNull(t.JavaName, t.JavaName == "" && t.JavaThreadID == 0 && !t.Virtual)
	e.varint(uint64(t.JavaThreadID))
	if t.Group == "" {
		e.reference(nil)
	} else {
		group := e.beginConstant(threadGroupID)
		e.reference(nil) // parent
		e.buf = encode.AppendString(e.buf, t.Group)
		e.endConstant(group, nil)
	}
	e.boolean(t.Virtual)
	return e.endConstant(m, func() any { return new(t) })
}

func (e *encoder) stringOrNull(s string, null bool) {
	if null {
		e.buf = append(e.buf, wire.StringNull)
	} else {
		e.buf = encode.AppendString(e.buf, s)
	}
}

func (e *encoder) class(a address) {
	if !recall(e, a, func(before *schema.Class) bool { return holds(a, before) }) {
		remember(&e.cache.byAddress, a.hint(), e.classConstant(load[schema.Class](a).Name))
	}
}

func (e *encoder) classConstant(name string) *constant {
	isArray := strings.HasPrefix(name, "[")
	if isArray && !e.allowNonPortable && !arrayName.MatchString(name) {
		e.fail(nonPortable(fmt.Sprintf("the class name %q is not a JVM array type such as \"[B\", so the JDK garbles it", name)))
	}
	m := e.beginConstant(classID)
	e.reference(nil) // class loader
	e.pooledString(symbolID, name)
	if slash := strings.LastIndexByte(name, '/'); slash < 0 || isArray {
		e.reference(nil)
	} else {
		pkg := e.beginConstant(packageID)
		e.pooledString(symbolID, name[:slash])
		e.reference(nil) // module
		e.boolean(true)  // exported
		e.endConstant(pkg, nil)
	}
	e.varint(0)      // modifiers
	e.boolean(false) // hidden
	return e.endConstant(m, func() any { return &schema.Class{Name: name} })
}

func (e *encoder) stackTrace(a address) {
	if recall(e, a, func(before *schema.StackTrace) bool {
		s := load[schema.StackTrace](a)
		return s.Truncated == before.Truncated && equal(s.Frames, before.Frames)
	}) {
		return
	}
	s := load[schema.StackTrace](a)
	m := e.beginConstant(stackTraceID)
	e.boolean(s.Truncated)
	e.varint(uint64(len(s.Frames)))
	for i := range s.Frames {
		f := &s.Frames[i]
		e.method(f)
		e.varint(uint64(uint32(f.Line)))
		e.varint(uint64(uint32(f.BytecodeIndex)))
		e.pooledString(frameTypeID, f.Type)
	}
	remember(&e.cache.byAddress, a.hint(), e.endConstant(m, func() any {
		return &schema.StackTrace{Frames: slices.Clone(s.Frames), Truncated: s.Truncated}
	}))
}

func (e *encoder) method(f *schema.Frame) {
	name := methodName{f.Class, f.Method, f.Descriptor}
	e.cache.refresh()
	if c := e.cache.byMethod[name]; c != nil {
		e.reference(c)
		return
	}
	descriptor := f.Descriptor
	if descriptor == "" {
		descriptor = "()V"
	} else if !e.allowNonPortable && !methodDescriptor.MatchString(descriptor) {
		e.fail(nonPortable(fmt.Sprintf("%q is not a JVM method descriptor such as \"(I)V\", so the JDK cannot print it", descriptor)))
	}
	m := e.beginConstant(methodID)
	e.classConstant(f.Class)
	e.pooledString(symbolID, f.Method)
	e.pooledString(symbolID, descriptor)
	e.varint(0)      // modifiers
	e.boolean(false) // hidden
	remember(&e.cache.byMethod, name, e.endConstant(m, nil))
}

type methodName struct{ class, method, descriptor string }

// The JDK takes these apart to print them, and fails on what it does not expect.
const fieldType = `\[*(?:[BCDFIJSZ]|L[^;]+;)`

var (
	arrayName        = regexp.MustCompile(`^` + fieldType + `$`)
	methodDescriptor = regexp.MustCompile(`^\((?:` + fieldType + `)*\)[^)]*$`)
)
