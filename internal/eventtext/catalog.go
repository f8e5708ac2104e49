package eventtext

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jfrkit/jfrkit/internal/base/spelling"
	"github.com/jfrkit/jfrkit/internal/format/jdktypes"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

// A catalog finds the type for each name in a text, and declares it to the writer.
type catalog struct {
	Options
	families []*family
	byName   map[string][]*eventType
	missing  []*missingType // in the order of the text
	inferred map[string]*missingType

	w       *jfrwriter.Writer
	current *family // of the latest event
}

// A family is the types of one metadata record.
type family struct {
	types    []*schema.Type
	events   []*eventType
	declared bool
}

type eventType struct {
	described *schema.Type
	compiled  *wire.Type
	id        int64
	family    *family // nil for a missing type
	declared  *jfrwriter.DeclaredType
}

func newCatalog(o Options) (*catalog, error) {
	builtIn, err := jdktypes.Metadata(o.JDK)
	if err != nil {
		return nil, err
	}
	metadata := []*wire.Metadata{builtIn}
	if o.Types != nil {
		metadata = o.Types.metadata
	}
	c := &catalog{Options: o, byName: make(map[string][]*eventType), inferred: make(map[string]*missingType)}
	for _, meta := range metadata {
		f := &family{types: meta.DescribeAll()}
		for i, t := range meta.Types {
			if t.Event {
				e := &eventType{described: f.types[i], compiled: t, id: max(int64(t.ID), 0), family: f}
				f.events, c.byName[t.Name] = append(f.events, e), append(c.byName[t.Name], e)
			}
		}
		c.families = append(c.families, f)
	}
	c.current = c.families[0]
	return c, nil
}

// needsInference reports whether the survey must see all the values of events of that name.
func (c *catalog) needsInference(name string) bool {
	_, known := c.byName[name]
	return !known
}

// survey takes note of the type of e.
func (c *catalog) survey(e event) error {
	name := e.name.text
	if !c.needsInference(name) {
		return nil
	}
	if m := c.inferred[name]; m != nil {
		return m.values.observe(e.values, 0)
	}
	if types := c.answeringTo(name); types != nil {
		c.byName[name] = types
		return nil
	}
	if len(c.missing) == mostMissingTypes {
		return wrong(e.name, "the text has more than %d event types that are not known", mostMissingTypes)
	}
	m := &missingType{name: e.name}
	c.missing = append(c.missing, m)
	if m.builtIn, m.release = c.builtIn(name); m.builtIn != nil {
		c.byName[name] = nil // until finish
		return nil
	}
	if err := c.checkNewName(e.name); err != nil {
		return err
	}
	c.inferred[name] = m
	return m.values.observe(e.values, 0)
}

// answeringTo returns the types for which name is short, or their modern name, if they have one full name.
func (c *catalog) answeringTo(name string) (types []*eventType) {
	for _, f := range c.families {
		for _, e := range f.events {
			if e.compiled.AnswersTo(func(s string) bool { return s == name }) {
				types = append(types, e)
			}
		}
	}
	if slices.ContainsFunc(types, func(e *eventType) bool { return e.compiled.Name != types[0].compiled.Name }) {
		return nil
	}
	return types
}

// candidates returns the types of a name that has been surveyed, beginning with the current family's.
func (c *catalog) candidates(name string) iter.Seq[*eventType] {
	return func(yield func(*eventType) bool) {
		for _, inCurrent := range [...]bool{true, false} {
			for _, t := range c.byName[name] {
				if (t.family == c.current) == inCurrent && !yield(t) {
					return
				}
			}
		}
	}
}

// declare returns t as the writer has it.
func (c *catalog) declare(t *eventType) (_ *jfrwriter.DeclaredType, err error) {
	c.current = cmp.Or(t.family, c.current)
	if f := c.current; c.DeclareAll && !f.declared {
		f.declared = true
		for _, other := range f.events {
			_, _ = c.declare(other) // one that cannot be declared matters only once it is used
		}
	}
	if t.declared == nil {
		t.declared, err = c.w.Declare(t.described, &jfrwriter.DeclareOptions{ID: t.id, AnnotationTypes: c.current.types})
	}
	return t.declared, err
}

// settingOwner finds the event type that the id of a jdk.ActiveSetting stands for, and declares it.
// A person may give its name. It is not ok, and no error, for a number that no type has.
func (c *catalog) settingOwner(setting *eventType, n *node) (id int64, ok bool, err error) {
	var types []*eventType
	if n.kind == jsontext.KindString {
		if types = c.byName[n.text]; types == nil {
			types = c.answeringTo(n.text)
		}
		if types == nil {
			nearest, _ := spelling.Nearest(n.text, slices.Values(slices.Sorted(maps.Keys(c.byName))))
			return 0, false, wrong(n, "there is no event type %v; the nearest is %q", n, nearest)
		}
	} else if id, err := strconv.ParseInt(n.text, 10, 64); err == nil && setting.family != nil {
		types = slices.DeleteFunc(slices.Clone(setting.family.events), func(e *eventType) bool { return e.id != id })
	}
	if len(types) == 0 {
		return 0, false, nil
	}
	owner := types[max(slices.IndexFunc(types, func(e *eventType) bool { return e.family == setting.family }), 0)]
	if !c.DeclareAll || owner.family == nil {
		_, err = c.declare(owner)
	}
	return owner.id, true, err
}
