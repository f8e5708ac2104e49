package eventtext

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/spelling"
	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/format/jdktypes"
	"github.com/jfrkit/jfrkit/schema"
)

// This file deals with the names that a catalog lacks: it takes a built-in type, infers one, or finds what was meant.

// A missingType is one that the text names, but no family has.
type missingType struct {
	name    *node
	builtIn *schema.Type // or else it is inferred
	release int
	values  guess
}

// mostMissingTypes keeps a text in which every event has a type of its own from taking for ever.
const mostMissingTypes = 4096

// builtInTypes returns the types of the chosen release, and then those of the others from the latest down.
func (c *catalog) builtInTypes() iter.Seq2[int, *schema.Type] {
	return func(yield func(int, *schema.Type) bool) {
		others := slices.DeleteFunc(slices.Clone(jdktypes.Releases), func(release int) bool { return release == c.JDK })
		for _, release := range slices.Backward(append(others, c.JDK)) {
			meta, _ := jdktypes.Metadata(release) // each is known
			for _, t := range meta.Types {
				if !yield(release, meta.Describe(t)) {
					return
				}
			}
		}
	}
}

func (c *catalog) builtIn(name string) (*schema.Type, int) {
	for release, t := range c.builtInTypes() {
		if t.IsEvent() && (t.Name == name || t.Name == "jdk."+name) {
			return t, release
		}
	}
	return nil, 0
}

// nearestName returns the known event type that is most like name.
func (c *catalog) nearestName(name string) (nearest string, edits int) {
	names := slices.Sorted(maps.Keys(c.byName))
	for release, t := range c.builtInTypes() {
		if release != c.JDK {
			break
		}
		if t.IsEvent() {
			names = append(names, t.Name)
		}
	}
	if !strings.Contains(name, ".") {
		name = "jdk." + name
	}
	return spelling.Nearest(name, slices.Values(names))
}

// slip is the most edits by which a name counts as mistyped.
const slip = 2

// checkNewName refuses a name that no type can have, or that is a slip from one of the JDK's.
// Applications do have types such as Order and Orders, so a slip from one of theirs gets only a note.
func (c *catalog) checkNewName(name *node) error {
	const shortest = 7 // any shorter name is a slip from another
	if nearest, edits := c.nearestName(name.text); edits <= slip && len(name.text) >= shortest && strings.HasPrefix(nearest, "jdk.") {
		return wrong(name, "there is no event type %v; the nearest is %q", name, nearest)
	}
	if err := declare.CheckName(name.text); err != nil {
		return &mistake{offset: name.offset, err: err}
	}
	return nil
}

// elsewhere returns a hint if another release has the field that a type lacks.
func (c *catalog) elsewhere(typeName, field string) string {
	var releases []string
	for release, t := range c.builtInTypes() {
		if t.Name == typeName && t.Field(field) != nil && (release != c.JDK || c.Types != nil) {
			releases = append(releases, strconv.Itoa(release))
		}
	}
	if slices.Sort(releases); releases == nil {
		return ""
	}
	return fmt.Sprintf(", but JDK %s has it: if the text is from another release, choose that with --jdk or --types", strings.Join(releases, " or "))
}

// finish makes the missing types, and returns a note for each that the user may not expect.
func (c *catalog) finish() (notes []string, err error) {
	var id int64 // above all that the families want
	for _, f := range c.families {
		for _, e := range f.events {
			id = max(id, min(e.id, 1<<20))
		}
	}
	made := make([]*eventType, len(c.missing))
	for i, m := range c.missing {
		var t *schema.Type
		if m.builtIn == nil {
			t = (&inference{shared: c.shared}).event(m.name.text, &m.values)
			notes = append(notes, c.inferenceNote(t))
		} else if t = c.rebased(m.builtIn); m.release != c.JDK {
			notes = append(notes, fmt.Sprintf("JDK %d has no %s, so it has the fields that JDK %d gives it", c.JDK, t.Name, m.release))
		}
		linked, err := declare.Link([]*schema.Type{t}, declare.Options{})
		if err == nil {
			err = linked.Check()
		}
		if err != nil {
			return nil, &mistake{offset: m.name.offset, err: err}
		}
		made[i] = &eventType{described: t, compiled: linked.Compiled(t), id: id + 1 + int64(i)}
	}
	for i, m := range c.missing {
		c.byName[m.name.text] = made[i : i+1]
	}
	return notes, nil
}

func (c *catalog) inferenceNote(t *schema.Type) string {
	note := fmt.Sprintf("%s is not a known type, so its fields are inferred from the values: %s", t.Name, signature(t))
	if hasArray(t) {
		note += "; the JDK's jfr print fails on arrays, though with --json it shows most"
	}
	if nearest, edits := c.nearestName(t.Name); edits <= slip || strings.HasPrefix(t.Name, "jdk.") {
		note += fmt.Sprintf("; the nearest known type is %s", nearest)
	}
	return note
}

// shared returns the first family's type of that name, or else the built-in one.
// A missing type refers to those, so that the recording has one java.lang.Thread and not two.
func (c *catalog) shared(name string) *schema.Type {
	if t := c.families[0].named(name); t != nil {
		return t
	}
	for _, t := range c.builtInTypes() {
		if t.Name == name {
			return c.rebased(t)
		}
	}
	return nil
}

func (f *family) named(name string) *schema.Type {
	if i := slices.IndexFunc(f.types, func(t *schema.Type) bool { return t.Name == name && !t.IsEvent() }); i >= 0 {
		return f.types[i]
	}
	return nil
}

// rebased returns a copy of a built-in type that refers to the first family's types wherever that has them.
func (c *catalog) rebased(root *schema.Type) *schema.Type {
	copies := make(map[*schema.Type]*schema.Type)
	var rebase func(t *schema.Type) *schema.Type
	rebase = func(t *schema.Type) *schema.Type {
		if done := cmp.Or(copies[t], c.families[0].named(t.Name)); done != nil {
			return done
		}
		clone := new(*t)
		copies[t], clone.Fields = clone, slices.Clone(t.Fields)
		for i := range clone.Fields {
			clone.Fields[i].Type = rebase(clone.Fields[i].Type)
		}
		return clone
	}
	return rebase(root)
}
