package facts

import (
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// bindRoot reads the fields that keep an old object alive, from the outermost: "static app.Audit.TRAIL > java.util.ArrayList.elementData".
// It leaves out arrays and repeats, so that all the objects of one collection have the same path.
func bindRoot(s *group.Scope, t *wire.Type) *group.Reading {
	object, root := value.Compile(t, "object"), value.Compile(t, "root")
	return group.TextOf(object, func(p int) string {
		steps, static := referrers(s.Reader, s.Get(object, p))
		if name := rootName(s.Reader, s.Get(root, p)); !static && name != "" {
			steps = append(steps, name)
		}
		slices.Reverse(steps)
		const mostSteps = 5
		if len(steps) > mostSteps {
			steps = append(steps[:mostSteps-1], "...")
		}
		return strings.Join(steps, " > ")
	}, root)
}

// referrers returns the fields that lead to an object, from the innermost. It ends
// at a static one, since the class loader that keeps its class alive is no news.
func referrers(r *value.Reader, object wire.Value) (steps []string, static bool) {
	const longestChain = 1000 // the JVM records 200 links, but a file can hold a cycle
	for range longestChain {
		link := r.Member(object, "referrer")
		if object = r.Member(link, "object"); !object.Is(wire.Struct) {
			break
		}
		field := r.ShortText(r.Member(r.Member(link, "field"), "name"))
		if field == "" {
			continue
		}
		if class, ok := strings.CutPrefix(r.ShortText(r.Member(object, "description")), "Class Name: "); ok {
			return append(steps, "static "+class+"."+field), true
		}
		if step := r.Name(r.Member(object, "type")) + "." + field; !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
	}
	return steps, false
}

func rootName(r *value.Reader, root wire.Value) string {
	kind := r.ShortText(r.Member(root, "type"))
	if description := r.ShortText(r.Member(root, "description")); description != "" {
		return kind + " (" + description + ")"
	}
	return kind
}
