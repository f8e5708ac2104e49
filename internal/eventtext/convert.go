package eventtext

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jfrkit/jfrkit/internal/base/spelling"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

// A converter turns JSON into the values that a writer takes, as the types direct.
type converter struct {
	start   time.Time
	catalog *catalog
	threads *threads
	stacks  stackCensus

	numberedSettings bool // a jdk.ActiveSetting has given an event type by its ID

	current *eventType // of the event at hand
	omitted int        // the fields that it leaves out
}

// event returns the type and the values of e. Joined recordings may declare a name in several ways.
// Printed events have every field, so one that leaves none out tells which is meant.
func (c *converter) event(e event) (best *eventType, values jfrwriter.Fields, firstErr error) {
	for t := range c.catalog.candidates(e.name.text) {
		c.current, c.omitted = t, 0
		v, err := c.fields(t.compiled, e.values)
		switch {
		case err == nil && c.omitted == 0:
			return t, v, nil
		case err == nil && best == nil:
			best, values = t, v
		case firstErr == nil:
			firstErr = err
		}
	}
	if best == nil {
		return nil, nil, firstErr
	}
	return best, values, nil
}

// fields converts the object n to a struct of type t.
func (c *converter) fields(t *wire.Type, n *node) (jfrwriter.Fields, error) {
	values := make(jfrwriter.Fields, len(t.Fields))
	for i := range n.children {
		member := &n.children[i]
		f := t.Field(member.name)
		if f == nil {
			return nil, c.unknownField(t, member)
		}
		v, err := c.value(f, member)
		if err != nil {
			return nil, within(member.name, err)
		}
		values[f.Name] = v
	}
	if len(values) < len(t.Fields) {
		c.omitted += len(t.Fields) - len(values)
		return values, c.complete(t, n, values)
	}
	return values, nil
}

func (c *converter) unknownField(t *wire.Type, member *node) error {
	nearest, _ := spelling.Nearest(member.name, slices.Values(fieldNames(t)))
	return wrong(member, "%s has no field %s; the nearest is %q%s", t.Name, quoted(member.name), nearest, c.catalog.elsewhere(t.Name, member.name))
}

// needed lists the fields without which the JDK fails to print a type.
var needed = map[string][]string{value.StackFrameType: {"method"}, value.MethodType: {"type", "name"}, value.ClassType: {"name"}}

// complete adds the absent fields for which the writer's zero would not do.
func (c *converter) complete(t *wire.Type, n *node, values jfrwriter.Fields) error {
	for i := range t.Fields {
		f := &t.Fields[i]
		switch _, present := values[f.Name]; {
		case present:
		case f.TimeKind() == wire.Timestamp && f.Inner == nil && f.Type.Kind == wire.Long:
			values[f.Name] = c.start
		case t.Modern == "jdk.types.Reference" && f.Name == "object": // the JDK cannot print a leak's chain without each link
			values[f.Name] = jfrwriter.Fields{}
		case slices.Contains(needed[t.Modern], f.Name):
			return wrong(n, "it has no %q, so the JDK could not print it", f.Name)
		case t.Modern == value.ThreadType && f.Name == "javaThreadId": // without it the JDK ignores the Java name
			if name, ok := values["javaName"].(string); ok {
				values[f.Name] = c.threads.id(name)
			}
		}
	}
	return nil
}

func (c *converter) value(f *wire.Field, n *node) (any, error) {
	f = value.Unwrap(f)
	kind, want := f.Type.Kind, ""
	isFloat := !f.Array && (kind == wire.Float || kind == wire.Double)
	switch {
	case n.kind == jsontext.KindNull && isFloat:
		return math.NaN(), nil // JSON has no other way to write it
	case n.kind == jsontext.KindNull && f.TimeKind() == wire.Timestamp && f.Owner.Start == f:
		return c.start, nil
	case n.kind == jsontext.KindNull && (f.Type.Modern != value.StackFrameType || f.Inner != nil):
		return nil, nil
	case f.Array:
		if want = "an array"; n.kind == jsontext.KindBeginArray {
			return c.elements(f.Inner, n)
		}
	case kind == wire.Struct:
		return c.structure(f.Type, n)
	case f.Time != wire.NotTime, f.TimeKind() != wire.NotTime && n.kind == jsontext.KindString:
		return c.timeValue(f, n)
	case kind.IsInteger():
		return c.integer(f, n)
	case isFloat:
		if want = "a number"; n.kind == jsontext.KindNumber {
			return float(f, n)
		}
	case kind == wire.Bool:
		if want = "true or false"; n.kind == jsontext.KindTrue || n.kind == jsontext.KindFalse {
			return n.kind == jsontext.KindTrue, nil
		}
	case kind == wire.Char:
		if want = "a string of one character"; n.kind == jsontext.KindString && len(utf16.Encode([]rune(n.text))) == 1 {
			return text(n), nil
		}
	default:
		if want = "a string"; n.kind == jsontext.KindString {
			return text(n), nil
		}
	}
	return nil, wrong(n, "it is %v; want %s", n, want)
}

func text(n *node) any {
	if n.units != nil {
		return n.units
	}
	return n.text
}

func (c *converter) elements(f *wire.Field, n *node) ([]any, error) {
	values := make([]any, len(n.children))
	for i := range n.children {
		var err error
		if values[i], err = c.value(f, &n.children[i]); err != nil {
			return nil, within("["+strconv.Itoa(i)+"]", err)
		}
	}
	return values, nil
}

func (c *converter) structure(t *wire.Type, n *node) (any, error) {
	if n.kind != jsontext.KindBeginObject {
		return c.brief(t, n)
	}
	if n.converted != nil && n.converted.typ == t {
		return n.converted.value, nil
	}
	before := c.omitted
	values, err := c.fields(t, n)
	if err == nil && c.omitted == before {
		if n.converted != nil {
			*n.converted = conversion{t, values}
		}
		switch t.Modern {
		case value.ThreadType:
			c.threads.add(values)
		case value.StackTraceType:
			c.stacks.add(n)
		}
	}
	return values, err
}

func float(f *wire.Field, n *node) (any, error) {
	bits := 64
	if f.Type.Kind == wire.Float {
		bits = 32
	}
	x, err := strconv.ParseFloat(n.text, bits)
	if err != nil {
		return nil, wrong(n, "%v is out of range for a %s", n, f.Type.Name)
	}
	return x, nil
}

func (c *converter) integer(f *wire.Field, n *node) (any, error) {
	digits, base := n.text, 10
	switch hex, isHex := strings.CutPrefix(n.text, "0x"); {
	case f.Name == "id" && f.Owner.Modern == "jdk.ActiveSetting" && (n.kind == jsontext.KindString || n.kind == jsontext.KindNumber):
		c.numberedSettings = c.numberedSettings || n.kind == jsontext.KindNumber
		if id, ok, err := c.catalog.settingOwner(c.current, n); ok || err != nil {
			return id, err
		}
	case n.kind == jsontext.KindString && isHex:
		digits, base = hex, 16
	case n.kind != jsontext.KindNumber:
		return nil, wrong(n, "it is %v; want a whole number", n)
	}
	if v, err := strconv.ParseUint(digits, base, 64); err == nil {
		return fitting(f, n, false, v)
	}
	if v, err := strconv.ParseInt(digits, base, 64); err == nil {
		return fitting(f, n, v < 0, uint64(v))
	}
	// Beyond 2^53, a program that writes 1e+18 has most likely lost digits.
	switch x, err := strconv.ParseFloat(n.text, 64); {
	case math.Abs(x) >= 1<<53:
		return nil, wrong(n, "%v %s", n, mayBeRounded)
	case err == nil && base == 10 && x == math.Trunc(x):
		return fitting(f, n, x < 0, uint64(int64(x)))
	}
	return nil, wrong(n, "it is %v; want a whole number", n)
}

const mayBeRounded = "is out of range for a long, or lacks digits: did a tool such as jq before 1.7 round it?"

// fitting returns the number that has the given sign and bits, if f has room for it.
func fitting(f *wire.Field, n *node, negative bool, bits uint64) (any, error) {
	switch {
	case !f.Holds(negative, bits) && f.Type.Kind == wire.Long:
		return nil, wrong(n, "%v %s", n, mayBeRounded)
	case !f.Holds(negative, bits):
		return nil, wrong(n, "%v is out of range for the type %s", n, f.Type.Name)
	case negative:
		return int64(bits), nil
	}
	return bits, nil
}
