package wire

import (
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/schema"
)

// Describe returns the public description of t, a type of m.
// Descriptions are built on first use, since reading values needs none.
func (m *Metadata) Describe(t *Type) *schema.Type {
	m.describe.Do(m.buildSchema)
	return m.described(t)
}

// DescribeAll returns the description of each type, by index.
func (m *Metadata) DescribeAll() []*schema.Type {
	types := make([]*schema.Type, len(m.Types))
	for i, t := range m.Types {
		types[i] = m.Describe(t)
	}
	return types
}

func (m *Metadata) described(t *Type) *schema.Type {
	if t.Index < 0 {
		return &schema.Type{Name: t.Name}
	}
	return &m.schema[t.Index]
}

func (m *Metadata) buildSchema() {
	m.schema = make([]schema.Type, len(m.Types))
	for i, t := range m.Types {
		s, class := &m.schema[i], m.Class(t)
		s.Name, s.Simple = t.Name, t.Simple
		s.Annotations = m.annotations(class)
		s.Super, _ = class.Attr("superType")
		for j := range class.Children {
			switch e := &class.Children[j]; {
			case e.Name == "field" && t.Kind == Struct:
				f := &t.Fields[len(s.Fields)]
				s.Fields = append(s.Fields, schema.Field{
					Name: f.Name, Type: m.described(f.Type), Array: f.Array, Pooled: f.Pooled,
					Annotations: m.annotations(e),
				})
			case e.Name == "setting":
				setting := schema.Setting{Type: m.described(m.typeOf(e.Attr("class"))), Annotations: m.annotations(e)}
				setting.Name, _ = e.Attr("name")
				setting.Default, _ = e.Attr("defaultValue")
				s.Settings = append(s.Settings, setting)
			}
		}
	}
}

func (m *Metadata) annotations(owner *Element) schema.Annotations {
	var list schema.Annotations
	for i := range owner.Children {
		if e := &owner.Children[i]; e.Name == "annotation" {
			list = append(list, schema.Annotation{Name: m.typeOf(e.Attr("class")).Name, Values: members(e)})
		}
	}
	return list
}

// members gathers an annotation's values. An array is spread over
// the attributes name-0, name-1 and so on, in any order.
func members(annotation *Element) map[string][]string {
	var values map[string][]string
	for _, a := range annotation.Attrs {
		if a.Key == "class" {
			continue
		}
		if values == nil {
			values = make(map[string][]string, 1)
		}
		name, suffix, _ := strings.Cut(a.Key, "-")
		index, err := strconv.Atoi(suffix)
		if err != nil || index < 0 || index >= len(annotation.Attrs) {
			name, index = a.Key, 0
		}
		list := values[name]
		if index >= len(list) {
			list = append(list, make([]string, index+1-len(list))...)
		}
		list[index] = a.Value
		values[name] = list
	}
	return values
}
