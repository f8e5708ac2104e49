// Package structtag reads the struct tags that map Go structs to JFR types.
// Package schema documents the grammar.
package structtag

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A Struct is a Go struct type seen as a JFR type.
type Struct struct {
	Name    string            // from the blank field; may be empty
	Tag     reflect.StructTag // of the blank field
	Markers []string          // of the blank field
	Fields  []Field
}

// A Field is an exported field, with embedded structs flattened.
type Field struct {
	Name   string // in the recording
	Named  bool   // Name comes from the tag, not from GoName
	GoName string
	Type   reflect.Type
	Offset uintptr // from the start of the outermost struct
	Tag    reflect.StructTag

	Required bool
	Char     bool
	Units    []string
	Pool     string   // the simple type that holds a pooled string
	Markers  []string // annotations without members
}

// Parse describes the struct type t.
func Parse(t reflect.Type) (*Struct, error) {
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("%v is not a struct", t)
	}
	s := new(Struct)
	if err := s.add(t, 0, false); err != nil {
		return nil, err
	}
	seen := make(map[string]string)
	for _, f := range s.Fields {
		if other, ok := seen[f.Name]; ok {
			return nil, fmt.Errorf("%v: fields %s and %s are both named %q", t, other, f.GoName, f.Name)
		}
		seen[f.Name] = f.GoName
	}
	return s, nil
}

func (s *Struct) add(t reflect.Type, base uintptr, embedded bool) error {
	for sf := range t.Fields() {
		tag := sf.Tag.Get("jfr")
		switch {
		case tag == "-":
		case sf.Name == "_":
			if tag != "" && (!embedded || s.Name == "") {
				if err := s.setName(sf, tag); err != nil {
					return fmt.Errorf("%v: %w", t, err)
				}
			}
		case sf.Anonymous && tag == "" && sf.Type.Kind() == reflect.Pointer:
			return fmt.Errorf("%v embeds the pointer %v; embed the struct itself, or give the field a name", t, sf.Type)
		case sf.Anonymous && tag == "" && sf.Type.Kind() == reflect.Struct && sf.Type.PkgPath() != "time":
			if isOpaque(sf.Type) {
				return fmt.Errorf("%v embeds %v, which has no exported field; leave it out with `jfr:\"-\"`", t, sf.Type)
			}
			if err := s.add(sf.Type, base+sf.Offset, true); err != nil {
				return err
			}
		case !sf.IsExported() && tag != "":
			return fmt.Errorf("%v.%s has a jfr tag but is not exported", t, sf.Name)
		case sf.IsExported():
			f, err := parseField(sf, tag)
			if err != nil {
				return fmt.Errorf("%v.%s: %w", t, sf.Name, err)
			}
			f.Offset = base + sf.Offset
			s.Fields = append(s.Fields, f)
		}
	}
	return nil
}

// isOpaque reports whether the struct t holds data but has no exported field.
func isOpaque(t reflect.Type) bool {
	return t.Size() > 0 && !slices.ContainsFunc(reflect.VisibleFields(t), reflect.StructField.IsExported)
}

func (s *Struct) setName(sf reflect.StructField, tag string) error {
	f, err := parseField(sf, tag)
	if err == nil && (!f.Named || f.Required || f.Char || f.Units != nil || f.Pool != "") {
		err = fmt.Errorf("the tag %q of the blank field must be a type name, with no option but marker", tag)
	}
	s.Name, s.Tag, s.Markers = f.Name, sf.Tag, f.Markers
	return err
}

func parseField(sf reflect.StructField, tag string) (Field, error) {
	name, options, _ := strings.Cut(tag, ",")
	f := Field{Name: name, Named: name != "", GoName: sf.Name, Type: sf.Type, Tag: sf.Tag}
	if !f.Named {
		f.Name = lowerCamel(sf.Name)
	}
	if options == "" {
		return f, nil
	}
	for option := range strings.SplitSeq(options, ",") {
		switch option {
		case "required":
			f.Required = true
		case "char":
			f.Char = true
		case "bytes", "bits", "percent", "hertz", "address", "ticks", "ns", "us", "ms", "s":
			f.Units = append(f.Units, option)
		default:
			switch key, value, _ := strings.Cut(option, "="); {
			case key == "pool" && value != "":
				f.Pool = value
			case key == "marker" && value != "":
				f.Markers = append(f.Markers, value)
			case key == "pool", key == "marker":
				return f, fmt.Errorf("tag option %q lacks the name of a type, as in %s=example.Name", option, key)
			default:
				return f, fmt.Errorf("unknown tag option %q", option)
			}
		}
	}
	return f, nil
}

// suffixed matches a name that begins with a common initialism and a plural or a version, such as CPUs or IPv4.
// It takes a list, because by their case alone those look like an initialism and a second word, as in RTTMs.
var suffixed = regexp.MustCompile(`^((?:API|CPU|GC|GPU|ID|IP|JVM|PID|TLAB|URI|URL|UUID|VM)s|IPv[46])([A-Z0-9_].*)?$`)

// lowerCamel lowers the first word of a Go name: URLPath becomes urlPath.
func lowerCamel(name string) string {
	if m := suffixed.FindStringSubmatch(name); m != nil {
		return strings.ToLower(m[1]) + m[2]
	}
	runes := []rune(name)
	for i, r := range runes {
		startsWord := i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1])
		if !unicode.IsUpper(r) || startsWord {
			break
		}
		runes[i] = unicode.ToLower(r)
	}
	return string(runes)
}
