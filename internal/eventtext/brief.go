package eventtext

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/javaname"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

// brief converts the forms that spare a person from writing out a struct: a name, or an array of frames.
func (c *converter) brief(t *wire.Type, n *node) (any, error) {
	if frames := t.Field("frames"); t.Modern == value.StackTraceType && frames != nil {
		if n.kind != jsontext.KindBeginArray {
			return nil, wrong(n, `it is %v; want an array of frames such as ["com.acme.Ledger.post:42"]`, n)
		}
		v, err := c.value(frames, n)
		return jfrwriter.Fields{"frames": v}, err
	}
	switch {
	case n.kind != jsontext.KindString:
	case t.Modern == value.ThreadType:
		return c.threads.named(t, n.text), nil
	case t.Modern == value.ClassType:
		if name := javaname.InternalClass(n.text); jdkrule.IsClassName(name) {
			return shaped(t, class(name)), nil
		}
		return nil, wrong(n, `it is %v; want a class such as "com.acme.Ledger" or "byte[]"`, n)
	case t.Modern == value.StackFrameType, t.Modern == value.MethodType:
		f, err := frame(n)
		if t.Modern == value.MethodType && err == nil {
			f = f["method"].(jfrwriter.Fields)
		}
		return shaped(t, f), err
	case value.Named(t) && t.Modern == "jdk.types.Package":
		return jfrwriter.Fields{"name": strings.ReplaceAll(n.text, ".", "/")}, nil
	case value.Named(t):
		return jfrwriter.Fields{"name": n.text}, nil
	}
	if value.Named(t) || t.Modern == value.StackFrameType {
		return nil, wrong(n, "it is %v; want a name, or an object", n)
	}
	return nil, wrong(n, "it is %v; want an object with fields of %s, which has %s", n, t.Name, strings.Join(fieldNames(t), ", "))
}

var (
	// briefFrame matches class.method, then perhaps parameters with what follows them, then perhaps the line.
	briefFrame = regexp.MustCompile(`^([^\s():]+)\.([^\s().:]+)(\([^():]*\)[^\s():]*)?(?:(?::|\s+line:\s*)(\d{1,9}))?$`)

	// thrownFrame matches a line of an exception's stack, which has a module and a source file instead of parameters.
	thrownFrame = regexp.MustCompile(`^\s*(?:at\s+)?(?:[^\s/()]*/)*([^\s()/]+)\((?:[^():]+\.(?:java|kt|scala|groovy|clj)|Native Method|Unknown Source)(:\d+)?\)$`)
)

const wantFrame = `it is %v; want a method such as "com.acme.Ledger.post", "com.acme.Ledger.post:42" or "com.acme.Ledger.post(int, String):42"`

// frame reads "com.acme.Ledger.post:42". The method may have parameters, as "(int, String)" or "(I)V".
func frame(n *node) (jfrwriter.Fields, error) {
	parts := briefFrame.FindStringSubmatch(thrownFrame.ReplaceAllString(n.text, "$1$2"))
	if parts == nil {
		return nil, wrong(n, wantFrame, n)
	}
	owner, descriptor, line := javaname.InternalClass(parts[1]), cmp.Or(parts[3], "()"), -1
	if parameters, ok := strings.CutSuffix(descriptor, ")"); ok {
		descriptor = javaname.Descriptor(parameters[1:])
	}
	if !jdkrule.IsMethodDescriptor(descriptor) || !jdkrule.IsClassName(owner) {
		return nil, wrong(n, wantFrame, n)
	}
	if given, err := strconv.Atoi(parts[4]); err == nil {
		line = given
	}
	method := jfrwriter.Fields{"type": class(owner), "name": parts[2], "descriptor": descriptor}
	return jfrwriter.Fields{"method": method, "lineNumber": line, "type": "Interpreted"}, nil
}

// ofTheJDK matches the classes that a JVM has from the start, and arrays of them and of primitives.
var ofTheJDK = regexp.MustCompile(`^(\[+L)?(java|javax|jdk|sun|com/sun)/|^\[+.$`)

// class returns the class of a name in the JVM's form. It gets a loader,
// since that is how the JDK's views tell an application's frames from their own.
func class(name string) jfrwriter.Fields {
	values := jfrwriter.Fields{"name": name, "classLoader": jfrwriter.Fields{"name": "app"}}
	if ofTheJDK.MatchString(name) {
		values["classLoader"] = jfrwriter.Fields{"name": "bootstrap"}
	}
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 && name[0] != '[' {
		values["package"] = jfrwriter.Fields{"name": name[:slash], "exported": true}
	}
	return values
}

// shaped removes from values, at every level, the fields that this recording's t lacks.
func shaped(t *wire.Type, values jfrwriter.Fields) jfrwriter.Fields {
	for name, v := range values {
		f := t.Field(name)
		if inner, ok := v.(jfrwriter.Fields); f == nil {
			delete(values, name)
		} else if ok {
			shaped(f.Type, inner)
		}
	}
	return values
}
