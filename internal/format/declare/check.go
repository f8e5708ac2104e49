package declare

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// Check returns the reason why readers would refuse the types, or misread their values.
func (s *Set) Check() error {
	for _, t := range s.meta.Types {
		if t.Event {
			if err := checkEvent(t); err != nil {
				return err
			}
		}
		seen := make(map[string]bool, len(t.Fields))
		for _, f := range t.Fields {
			switch {
			case seen[f.Name]:
				return fmt.Errorf("%s has two fields named %q", t.Name, f.Name)
			case f.Time != wire.NotTime && strings.Contains(f.Name, "."):
				return fmt.Errorf("the field %s of %s is a time, and the JDK would take the dot in its name for a path", f.Name, t.Name)
			case !jdkrule.Parsable(f.Type) && s.meta.Describe(t).Super != AnnotationSuper:
				return fmt.Errorf("the field %s of %s has the type %s, which is no primitive and has no fields", f.Name, t.Name, f.Type.Name)
			}
			seen[f.Name] = true
		}
	}
	return nil
}

func checkEvent(t *wire.Type) error {
	for name, f := range map[string]*wire.Field{"startTime": t.Start, "duration": t.Duration} {
		if t.Field(name) != nil && (f == nil || f.Unit != wire.Ticks) {
			return fmt.Errorf("the JDK reads the startTime and the duration of %s as longs in ticks, so they must be declared so", t.Name)
		}
	}
	return CheckName(t.Name)
}

// CheckName refuses what the JDK would as the name of a type: anything but dotted Java identifiers.
func CheckName(name string) error {
	for part := range strings.SplitSeq(name, ".") {
		valid := part != ""
		for i, r := range part {
			valid = valid && (unicode.IsLetter(r) || r == '_' || r == '$' || i > 0 && unicode.IsDigit(r))
		}
		if !valid {
			return fmt.Errorf("the type name %q is not made of Java identifiers and dots, as the JDK requires", name)
		}
		if jdkrule.IsKeyword(part) {
			return fmt.Errorf("the type name %q contains the Java keyword %q, which the JDK refuses", name, part)
		}
	}
	return nil
}
