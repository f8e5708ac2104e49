package wire

import (
	"strings"
	"sync"

	"github.com/jfrkit/jfrkit/schema"
)

// Metadata is the compiled form of a metadata record. It is immutable.
type Metadata struct {
	Types      []*Type // in declared order
	String     *Type   // java.lang.String, or nil
	ZoneOffset int     // seconds east of UTC, for display

	small  []*Type // by ID, for the small IDs that most producers use
	large  map[uint64]*Type
	events []*Type // like small
	shapes [shapedIDs]shape

	tree     node
	unfolded sync.Once
	root     Element
	classes  []*Element // by Type.Index

	describe sync.Once
	schema   []schema.Type
}

// A Kind is the encoding of a type's values.
type Kind uint8

// The kinds.
const (
	Undecodable Kind = iota // undeclared, or an array of arrays
	Struct
	Bool
	Byte
	Char
	Short
	Int
	Long
	Float
	Double
	String
)

var primitives = map[string]Kind{
	"boolean": Bool, "byte": Byte, "char": Char, "short": Short, "int": Int, "long": Long,
	"float": Float, "double": Double, "java.lang.String": String,
}

// A Type is a class of the metadata.
type Type struct {
	ID     uint64
	Index  int // in Metadata.Types; -1 if Undecodable
	Name   string
	Modern string // Name, with the prefixes of format 1.0 replaced by today's
	Kind   Kind
	Event  bool
	Simple bool // a wrapper that stands for its one field
	Fields []Field

	Self            Field  // an inline value of this type
	Start, Duration *Field // of an event; nil if it has none

	steps   []step
	varints int  // if positive, a value is just that many varints
	loops   bool // skipping a value can take time in proportion to its size
}

// A Field is a member of a [Type].
type Field struct {
	Name     string
	Type     *Type
	Array    bool
	Pooled   bool
	Unsigned bool
	Time     TimeKind
	Unit     Unit // if Time is set

	// Inner is an element of an array or, for a pooled field, the constant.
	Inner *Field

	Owner *Type
	Index int // in Owner.Fields

	varintsBefore int // -1 unless all earlier fields are varints
}

// Field returns the field with the given name, or nil.
func (t *Type) Field(name string) *Field {
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return &t.Fields[i]
		}
	}
	return nil
}

// AnswersTo reports whether match accepts a name by which users select the type: the recorded
// one, the modern one, or the part after the last dot. Every selection of types goes through it.
func (t *Type) AnswersTo(match func(name string) bool) bool {
	return match(t.Name) || match(t.Modern) || match(t.Name[strings.LastIndexByte(t.Name, '.')+1:])
}

// Type returns the type with the given ID, or nil.
func (m *Metadata) Type(id uint64) *Type {
	if id < uint64(len(m.small)) {
		return m.small[id]
	}
	return m.large[id]
}

// Event returns the event type that records with the given ID hold, or nil.
func (m *Metadata) Event(id uint64) *Type {
	if id < uint64(len(m.events)) {
		return m.events[id]
	}
	return m.rareEvent(id)
}

func (m *Metadata) rareEvent(id uint64) *Type {
	if t := m.Type(id); t != nil && t.Event && id > CheckpointID {
		return t
	}
	return nil
}

// IsInteger reports whether k is byte, short, int or long.
func (k Kind) IsInteger() bool { return k == Byte || k == Short || k == Int || k == Long }

// Bits returns the width of an integer kind or of Char.
func (k Kind) Bits() uint {
	switch k {
	case Byte:
		return 8
	case Char, Short:
		return 16
	case Int:
		return 32
	}
	return 64
}
