package jfrwriter

import (
	"errors"
	"reflect"
	"sync"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/schema"
)

// The standard types, which readers recognize by name, in the shape that JDK 21 and later give them.
// These structs only declare them, and only until the caller brings a type of the same name.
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

// flatTypes gives the encoding and the JDK's name for each flat type of package schema.
var flatTypes = map[reflect.Type]struct {
	code opcode
	name string
}{
	reflect.TypeFor[schema.Thread]():     {opThread, value.ThreadType},
	reflect.TypeFor[schema.Class]():      {opClass, value.ClassType},
	reflect.TypeFor[schema.StackTrace](): {opStackTrace, value.StackTraceType},
}

// A catalog is the standard types, and the primitives.
type catalog struct {
	list   []*schema.Type
	byName map[string]*schema.Type
}

var (
	standardOnce    sync.Once
	standardCatalog catalog
)

func standardTypes() *catalog {
	standardOnce.Do(func() {
		c := newCompiler(true)
		for _, name := range []string{"boolean", "byte", "char", "short", "int", "long", "float", "double", declare.StringName} {
			c.types = append(c.types, &schema.Type{Name: name})
		}
		_, threadErr := c.structure(reflect.TypeFor[jdkThread](), "", true)
		_, stackErr := c.structure(reflect.TypeFor[jdkStackTrace](), "", true)
		_, stateErr := c.stringPool("jdk.types.ThreadState")
		if err := errors.Join(threadErr, stackErr, stateErr); err != nil {
			panic(err) // the structs above are wrong
		}
		for _, t := range c.types {
			if c.byName[t.Name] == nil {
				c.byName[t.Name] = t
				standardCatalog.list = append(standardCatalog.list, t)
			}
		}
		for _, t := range standardCatalog.list {
			for i := range t.Fields {
				t.Fields[i].Type = c.byName[t.Fields[i].Type.Name]
			}
		}
		standardCatalog.byName = c.byName
	})
	return &standardCatalog
}

// link links types of this package's making. Each standard type among them gives way
// to the caller's type of that name, which callers returns if there is one.
func link(types []*schema.Type, callers func(name string) *schema.Type) (*declare.Set, error) {
	return declare.Link(types, declare.Options{
		Annotation: callers,
		Replace: func(t *schema.Type) *schema.Type {
			if standardTypes().byName[t.Name] == t {
				if own := callers(t.Name); own != nil && len(own.Fields) > 0 && own.Super == "" {
					return own
				}
			}
			return t
		},
	})
}
