package jfrwriter

import (
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/jdkrule"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// typeID returns the ID of a type that is not an event. It derives from the
// name because the JDK carries pools from chunk to chunk by ID, even across
// joined recordings. Events, whose ID is in every record, count from 2 instead.
func typeID(name string) uint32 {
	const floor = 1 << 30
	return floor | crc32.ChecksumIEEE([]byte(name))%floor
}

func element(name string, keysAndValues ...string) wire.Element {
	e := wire.Element{Name: name}
	for pair := range slices.Chunk(keysAndValues, 2) {
		e.Attrs = append(e.Attrs, wire.Attr{Key: pair[0], Value: pair[1]})
	}
	return e
}

func typeRef(name string) string { return strconv.FormatUint(uint64(typeID(name)), 10) }

func classElement(name string, keysAndValues ...string) wire.Element {
	return element("class", append([]string{"id", typeRef(name), "name", name}, keysAndValues...)...)
}

// A typeSet is a list of class elements with distinct names and IDs.
type typeSet struct {
	classes []wire.Element
	byName  map[string]int
}

func (s *typeSet) lookup(name string) *wire.Element {
	if i, ok := s.byName[name]; ok {
		return &s.classes[i]
	}
	return nil
}

// check reports whether class can be added: it must be new or just as declared before.
func (s *typeSet) check(class *wire.Element) error {
	name, _ := class.Attr("name")
	if old := s.lookup(name); old != nil {
		if !reflect.DeepEqual(old, class) {
			return fmt.Errorf("the name %s already belongs to a different type", name)
		}
		return nil
	}
	id, _ := class.Attr("id")
	for i := range s.classes {
		if otherID, _ := s.classes[i].Attr("id"); otherID == id {
			other, _ := s.classes[i].Attr("name")
			return fmt.Errorf("the names %s and %s give the same type ID; change one", name, other)
		}
	}
	return nil
}

// add adds a class that has passed check.
func (s *typeSet) add(class wire.Element) {
	if name, _ := class.Attr("name"); s.lookup(name) == nil {
		if s.byName == nil {
			s.byName = make(map[string]int)
		}
		s.byName[name] = len(s.classes)
		s.classes = append(s.classes, class)
	}
}

// record returns the metadata record. Its region is UTC, so that the same
// events give the same bytes on every machine.
func (s *typeSet) record() []byte {
	return encode.Metadata(&wire.Element{Name: "root", Children: []wire.Element{
		{Name: "metadata", Children: s.classes},
		element("region", "locale", "en_US", "gmtOffset", "0", "dst", "0"),
	}})
}

// checkTypeName refuses what the JDK would: anything but dotted Java identifiers.
func checkTypeName(name string) error {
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
