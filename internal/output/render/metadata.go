package render

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/schema"
)

// Metadata writes the selected event types of a recording, or without a selection all types, and returns their number.
func Metadata(w io.Writer, recording pass.Source, selection *filter.Types) (int, error) {
	types := make(map[string]*schema.Type) // by declaration
	var previous *wire.Metadata
	err := pass.Run(recording, pass.InOrder(func(c *pass.Chunk) error {
		if c.Meta == previous {
			return nil
		}
		previous = c.Meta
		for _, t := range c.Meta.Types {
			if selection.Empty() || selection.Match(c.Meta, t) {
				described := c.Meta.Describe(t)
				types[declaration(described)] = described
			}
		}
		return nil
	}))
	if err != nil {
		return 0, err
	}
	sorted := slices.SortedFunc(maps.Keys(types), func(a, b string) int {
		return cmp.Or(cmp.Compare(types[a].Super, types[b].Super), cmp.Compare(types[a].Name, types[b].Name), cmp.Compare(a, b))
	})
	_, err = io.WriteString(w, strings.Join(sorted, "\n"))
	return len(sorted), err
}

// declaration returns t written as a Java class, much as jfr metadata writes it.
func declaration(t *schema.Type) string {
	var lines []string
	annotate := func(indent string, list schema.Annotations) {
		for _, a := range list {
			lines = append(lines, indent+annotation(a))
		}
	}
	if strings.Contains(t.Name, ".") {
		lines = append(lines, "@Name("+strconv.QuoteToGraphic(t.Name)+")")
	}
	annotate("", t.Annotations)
	head := "class " + simpleName(t.Name)
	if t.Super != "" {
		head += " extends " + t.Super
	}
	lines = append(lines, head+" {")
	for i, f := range t.Fields {
		if i > 0 {
			lines = append(lines, "")
		}
		annotate("  ", f.Annotations)
		shown, array := f.Type, f.Array
		if shown.Simple {
			shown, array = shown.Fields[0].Type, array || shown.Fields[0].Array
		}
		typeName := simpleName(shown.Name)
		if array {
			typeName += "[]"
		}
		lines = append(lines, "  "+typeName+" "+f.Name+";")
	}
	var b strings.Builder
	for _, line := range append(lines, "}") {
		b.WriteString(display.Printable(line) + "\n")
	}
	return b.String()
}

func annotation(a schema.Annotation) string {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(a.Values)) {
		var quoted []string
		for _, v := range a.Values[name] {
			quoted = append(quoted, strconv.QuoteToGraphic(v))
		}
		member := strings.Join(quoted, ", ")
		if len(quoted) > 1 {
			member = "{" + member + "}"
		}
		if name != "value" || len(a.Values) > 1 {
			member = name + "=" + member
		}
		members = append(members, member)
	}
	if len(members) == 0 {
		return "@" + simpleName(a.Name)
	}
	return "@" + simpleName(a.Name) + "(" + strings.Join(members, ", ") + ")"
}

func simpleName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
