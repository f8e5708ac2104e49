package gostruct

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

var primitives = map[wire.Kind]string{
	wire.Bool: "bool", wire.Byte: "int8", wire.Short: "int16", wire.Int: "int32", wire.Long: "int64",
	wire.Char: "uint16", wire.Float: "float32", wire.Double: "float64", wire.String: "string",
}

var timeUnits = map[wire.Unit]string{1: "ns", 1e3: "us", 1e6: "ms", 1e9: "s"}

// goType returns the Go type of a field of owner, or "" if it has none, and the options of its tag.
func (f *file) goType(owner *structure, member field) (name string, options []string) {
	leaf, arrays := leafOf(member.Field)
	name, options = primitives[leaf.Type.Kind], markers(member.annotations)
	switch kind := leaf.TimeKind(); {
	case isStruct(leaf.Type):
		s := f.byName[leaf.Type.Name]
		if name = s.goName; leaf.Pooled || arrays == 0 && f.contains(s, owner, make(map[*structure]bool)) {
			name = "*" + name
		}
	case name == "":
		return "", nil
	case kind != wire.NotTime:
		if name = "time.Duration"; kind == wire.Timestamp {
			name = "time.Time"
		}
		if unit := timeUnits[leaf.Unit]; unit != "" && (kind == wire.Timespan || unit == "ms") {
			options = append(options, unit)
		}
		if leaf.Unsigned {
			options = append(options, "marker="+declare.Unsigned)
		}
	case leaf.Type.Kind == wire.Char:
		options = append(options, "char")
	case leaf.Type.Kind == wire.String:
		if member.Pooled && member.Type.Simple && fitsTag(member.Type.Name) {
			options = append(options, "pool="+member.Type.Name)
		}
	case leaf.Type.Kind != wire.Bool:
		if leaf.Unsigned {
			name = "u" + name
		}
		options = append(units(member.annotations), options...)
	}
	return strings.Repeat("[]", arrays) + name, options
}

// contains reports whether a value of s would hold one of inner, in which case inner cannot hold one of s.
func (f *file) contains(s, inner *structure, seen map[*structure]bool) bool {
	if s == inner || seen[s] {
		return s == inner
	}
	seen[s] = true
	return slices.ContainsFunc(s.fields, func(member field) bool {
		leaf, _ := leafOf(member.Field)
		return leaf.Inner == nil && isStruct(leaf.Type) && f.contains(f.byName[leaf.Type.Name], inner, seen)
	})
}

var unitOptions = map[string]string{declare.DataAmount: "bytes", declare.Percentage: "percent", declare.Frequency: "hertz", declare.Address: "address"}

func units(annotations schema.Annotations) (options []string) {
	for _, a := range annotations {
		if slices.Contains(a.Values["value"], "BITS") && a.Name == declare.DataAmount {
			options = append(options, "bits")
		} else if option, ok := unitOptions[a.Name]; ok {
			options = append(options, option)
		}
	}
	return options
}

// markers returns the options for annotations that have no members, and that neither the type nor a unit implies.
func markers(annotations schema.Annotations) (options []string) {
	for _, a := range annotations {
		if len(a.Values) == 0 && unitOptions[a.Name] == "" && a.Name != declare.Unsigned && declare.CheckName(a.Name) == nil {
			options = append(options, "marker="+a.Name)
		}
	}
	return options
}

func fitsTag(name string) bool { return name != "" && name != "-" && !strings.Contains(name, ",") }

// tag returns a struct tag as a Go literal.
func tag(nameAndOptions []string, annotations schema.Annotations) string {
	text := "jfr:" + strconv.Quote(strings.Join(nameAndOptions, ","))
	if label := annotations.Label(); label != "" {
		text += " label:" + strconv.Quote(label)
	}
	if category := annotations.Category(); len(category) > 0 {
		text += " category:" + strconv.Quote(strings.Join(category, ","))
	}
	if strconv.CanBackquote(text) {
		return "`" + text + "`"
	}
	return strconv.Quote(text)
}
