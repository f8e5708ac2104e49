package check

import (
	"cmp"

	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/jmcrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// checkTypes applies the rules for declarations that the JDK and JMC share in part.
func (k *Checker) checkTypes(c *wire.Chunk) {
	used := usedByJMC(c)
	for _, t := range c.Meta.Types {
		for i := range t.Fields {
			k.checkField(c, &t.Fields[i], only(JMC, used[t.Index]))
		}
		k.checkElement(c, t, c.Meta.Class(t))
	}
}

func only(consumers Consumers, affected bool) Consumers {
	if affected {
		return consumers
	}
	return 0
}

// checkField is given JMC if that looks at the field, and otherwise no consumer.
func (k *Checker) checkField(c *wire.Chunk, f *wire.Field, jmc Consumers) {
	switch kind := f.Type.Kind; {
	case kind == wire.Undecodable:
		k.report(rule{"undeclared-type", Refuses, JDK | jmc}, c.Offset,
			"%s.%s is of a type that is not declared, or is an array of arrays", f.Owner.Name, f.Name)
	case !jdkrule.Parsable(f.Type):
		k.report(rule{"fieldless-type", Refuses, only(JDK, !f.Pooled) | jmc}, c.Offset,
			"%s.%s is of type %s, which has no fields and is not a primitive", f.Owner.Name, f.Name, f.Type.Name)
	case f.Pooled && (kind.IsInteger() || kind == wire.Float || kind == wire.Double):
		k.report(rule{"pooled-number", Refuses, jmc}, c.Offset, "%s.%s is a pooled %s; write numbers in place", f.Owner.Name, f.Name, f.Type.Name)
	}
}

// checkElement checks e, which is part of the declaration of owner, and its children.
func (k *Checker) checkElement(c *wire.Chunk, owner *wire.Type, e *wire.Element) {
	for _, flag := range []string{"constantPool", "simpleType"} {
		if value, _ := e.Attr(flag); value == "false" {
			k.report(rule{"false-flag", Misreads, JDK}, c.Offset, "%s has %s=\"false\", which is taken for true; leave it out", owner.Name, flag)
		}
	}
	for i := range e.Children {
		child := &e.Children[i]
		switch t := jdkrule.ClassOf(c.Meta, child); {
		case t == nil && (child.Name == "annotation" || child.Name == "setting"):
			jmc := only(JMC, child.Name == "annotation" && e.Name != "setting") // it skips settings
			k.report(rule{"undeclared-type", Refuses, JDK | jmc}, c.Offset, "%s has an undeclared type of %s", owner.Name, child.Name)
		case child.Name == "annotation":
			member := jdkrule.MissingMember(t, child)
			if refusers := only(JDK, member != "") | only(JMC, jmcrule.LacksValue(t, child, e)); refusers != 0 {
				k.report(rule{"annotation-member", Refuses, refusers}, c.Offset,
					"%s has a %s annotation that lacks its member %q", owner.Name, t.Name, cmp.Or(member, "value"))
			}
		}
		k.checkElement(c, owner, child)
	}
}
