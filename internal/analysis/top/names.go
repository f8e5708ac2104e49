package top

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/view"
	"github.com/jfrkit/jfrkit/internal/base/intern"
	"github.com/jfrkit/jfrkit/internal/base/spelling"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// fieldNames are the event types that a question is about, and the terms that they have.
type fieldNames struct {
	types []string            // by modern name
	terms map[string][]string // of each: its fields, and the words that apply
	paths map[string][]string // and the fields of its threads, classes and the like
}

func (n *fieldNames) consumer(a *asker) pass.Consumer {
	n.terms, n.paths = make(map[string][]string), make(map[string][]string)
	var ofProfile []string
	if a.kind != nil {
		ofProfile = a.kind.Types()
	}
	return pass.InOrder(func(c *pass.Chunk) error {
		for _, t := range c.Meta.Types {
			if n.terms[t.Modern] == nil && a.query.Types.Match(c.Meta, t) && (a.kind == nil || slices.Contains(ofProfile, t.Modern)) {
				n.add(group.NewScope(value.NewReader(c.Chunk), &a.query), t)
			}
		}
		return nil
	})
}

func (n *fieldNames) add(scope *group.Scope, t *wire.Type) {
	var terms, paths []string
	addPaths := func(term string, path value.Path) {
		if f := path.Field(); f != nil && !f.Array {
			for _, member := range f.Type.Fields {
				paths = append(paths, term+"."+member.Name)
			}
		}
	}
	for term, path := range group.Paths(t) {
		terms = append(terms, term)
		addPaths(term, path)
	}
	addPaths("thread", value.ThreadOf(t))
	addPaths("class", value.ClassOf(t))
	for _, word := range group.Words {
		if scope.Bind(t, word) != nil {
			terms = append(terms, word)
		}
	}
	n.types, n.terms[t.Modern], n.paths[t.Modern] = append(n.types, t.Modern), terms, paths
}

// checkTypes refuses a name or a pattern that no event type of the recording answers to.
func (a *asker) checkTypes() error {
	if a.kind != nil {
		return nil // the answer will say what to record
	}
	names := slices.Collect(a.known.Names())
	for name := range strings.SplitSeq(a.What, ",") {
		var pattern filter.Globs
		if err := pattern.Set(name); err != nil {
			return err
		}
		if slices.ContainsFunc(names, pattern.Match) || slices.ContainsFunc(a.names.types, pattern.Match) {
			continue
		}
		if slices.ContainsFunc(view.All(), func(v *view.View) bool { return v.Name == name }) {
			return fmt.Errorf("%s is a view, which jfrdump view %[1]s shows", name)
		}
		nearest, _ := spelling.Nearest(name, slices.Values(append(profile.KindNames(), names...)))
		return fmt.Errorf("%q is neither a profile nor an event type of this recording; did you mean %s?", name, nearest)
	}
	return nil
}

// checkNames refuses a question with a name that the recording does not have, and says what was most likely meant.
func (a *asker) checkNames(result *group.Result) error {
	if err := a.checkTypes(); err != nil || len(a.names.types) == 0 {
		return err
	}
	terms := slices.Clone(a.By)
	for _, c := range a.Where {
		terms = append(terms, c.Term)
	}
	if a.Sum != "" {
		terms = append(terms, a.Sum)
	}
	for _, term := range terms {
		if _, known := result.Terms[term]; !known {
			return a.unknownTerm(term, result.Choice.Modern)
		}
	}
	if sum := result.Terms[a.Sum]; a.Sum != "" && !sum.IsNumber() {
		return fmt.Errorf("--sum %s: it is not a number", a.Sum)
	}
	return nil
}

// unknownTerm takes the event types that a profile was made from, if any.
func (a *asker) unknownTerm(term string, types []string) error {
	const mostListed = 24
	if len(types) == 0 {
		types = a.names.types
	}
	var terms intern.Table[string]
	var paths []string
	for _, t := range types {
		for _, name := range a.names.terms[t] {
			terms.Add(name)
		}
		paths = append(paths, a.names.paths[t]...)
	}
	have := terms.Values
	list := strings.Join(have[:min(len(have), mostListed)], ", ")
	if len(have) > mostListed {
		list += " and more"
	}
	if slices.Contains(group.Words, term) {
		return fmt.Errorf("%s has no %s; it has %s", a.What, term, list)
	}
	nearest, _ := spelling.Nearest(term, slices.Values(slices.Concat(have, paths)))
	if member, ok := strings.CutPrefix(term, "eventThread"); ok && !slices.Contains(have, "eventThread") && slices.Contains(have, "thread") {
		nearest = "thread" + member // a sample calls it sampledThread
	}
	if i := slices.IndexFunc(have, func(name string) bool { return strings.HasPrefix(name, term+".") }); i >= 0 {
		nearest = have[i] // the user named a struct
	}
	return fmt.Errorf("%s has no field %q; did you mean %s? It has %s", a.What, term, nearest, list)
}
