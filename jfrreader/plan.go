package jfrreader

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/structtag"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A plan decodes one recorded field, or event, into one Go type.
type plan struct {
	name string
	op   op
	err  error // the two do not fit

	// For an event and a plain struct, the same work field by field.
	moves   []move
	columns []column
}

type planKey struct {
	field *wire.Field
	to    reflect.Type
}

// An op decodes the value at position p into the zeroed memory at dst, and returns the position after it.
type op func(dst address, p int) int

// An opKey identifies the op for a struct, which is shared so that recursive types compile.
type opKey struct {
	from  *wire.Type
	to    reflect.Type
	whole bool
}

func (d *decoder) planFor(f *wire.Field, to reflect.Type) *plan {
	p := d.plans[planKey{f, to}]
	if p != nil {
		return p
	}
	if d.plans == nil {
		d.plans, d.ops = make(map[planKey]*plan), make(map[opKey]*op)
	}
	p = &plan{name: f.Type.Name}
	if f == &f.Type.Self && to.Kind() == reflect.Struct && !isSpecial(to) {
		p.moves, p.err = d.compileMoves(f.Type, target{Type: to, last: true})
		p.op = d.structOp(p.moves)
		for _, m := range p.moves {
			p.columns = append(p.columns, d.columnFor(m))
		}
	} else {
		p.op, p.err = d.compile(f, target{Type: to, last: true})
	}
	if p.err != nil {
		p.err = fmt.Errorf("jfrreader: decoding %s into %v: %w", p.name, to, p.err)
		clear(d.ops) // some are half compiled
	}
	d.plans[planKey{f, to}] = p
	return p
}

// A target is where a value goes.
type target struct {
	reflect.Type
	units []string // from the field's tag
	last  bool     // nothing needs the position after the value
	depth int      // of wrappers
}

func (t target) inner(to reflect.Type) target { return target{to, t.units, t.last, t.depth + 1} }

var valueType = reflect.TypeFor[Value]()

// isSpecial reports whether the struct t is decoded other than field by field.
func isSpecial(t reflect.Type) bool {
	return t == valueType || t == timeType || t == threadType || t == frameType
}

func (d *decoder) compile(f *wire.Field, to target) (op, error) {
	const deepestWrapper = 16
	switch {
	case to.Type == valueType:
		return d.lazyOp(f), nil
	case to.depth > deepestWrapper:
		return nil, fmt.Errorf("%s wraps itself", f.Type.Name)
	case f.Array && (to.Kind() == reflect.Slice || to.Kind() == reflect.Array):
		element, err := d.compile(f.Inner, target{Type: to.Elem(), units: to.units, depth: to.depth + 1})
		if to.Kind() == reflect.Array {
			return d.arrayOp(f, to, element), err
		}
		return d.sliceOp(f, to.Type, element), err
	case f.Type.Kind == wire.Undecodable:
		return d.skipOp(f), nil
	case to.Kind() == reflect.String && isText(f):
		return d.stringOp(f), nil
	case to.Kind() == reflect.Pointer && f.Pooled && !f.Array && !isText(f):
		// In an array, Pooled describes the elements, so the array itself is not shared.
		to.last = true
		content, err := d.compile(f.Inner, to.inner(to.Elem()))
		return d.sharedOp(f, to.Elem(), content), err
	case to.Kind() == reflect.Pointer:
		content, err := d.compile(f, to.inner(to.Elem()))
		return d.pointerOp(f, to.Elem(), content), err
	case f.Array:
		return nil, mismatch(f, to)
	case f.Pooled:
		to.last = true
		content, err := d.compile(f.Inner, to.inner(to.Type))
		return d.constantOp(f, content), err
	case f.Type.Simple && (to.Kind() != reflect.Struct || to.Type == timeType):
		return d.compile(&f.Type.Fields[0], to.inner(to.Type))
	case f.Type.Kind == wire.Struct && to.Kind() == reflect.Struct && to.Type != timeType:
		if name, ok := standardNames[to.Type]; ok && name != f.Type.Modern {
			return nil, mismatch(f, to)
		}
		if flattened, ok, err := d.compileFlattened(f, to); ok {
			return flattened, err
		}
		return d.compileStruct(f.Type, to)
	}
	if o := d.scalarOp(f, to); o != nil {
		return o, nil
	}
	return nil, mismatch(f, to)
}

// isText reports whether f is a string, or a wrapper of one.
func isText(f *wire.Field) bool {
	f = value.Unwrap(f)
	return !f.Array && f.Type.Kind == wire.String
}

func mismatch(f *wire.Field, to target) error {
	from := f.Type.Name
	switch {
	case f.Array:
		from = "an array of " + from
	case f.Time == wire.Timestamp:
		return fmt.Errorf("a timestamp does not fit %v; use time.Time", to.Type)
	case f.Time == wire.Timespan:
		return fmt.Errorf("a timespan does not fit %v; use time.Duration", to.Type)
	}
	return fmt.Errorf("%s does not fit %v", from, to.Type)
}

// A move decodes, or skips, one field of a struct.
type move struct {
	from   *wire.Field
	to     reflect.Type // nil if the field is skipped
	offset uintptr
	op     op
}

func (d *decoder) compileStruct(from *wire.Type, to target) (op, error) {
	key := opKey{from, to.Type, !to.last}
	if shared := d.ops[key]; shared != nil {
		return func(dst address, p int) int { return (*shared)(dst, p) }, nil
	}
	shared := new(op)
	d.ops[key] = shared
	moves, err := d.compileMoves(from, to)
	*shared = d.structOp(moves)
	return *shared, err
}

func (d *decoder) compileMoves(from *wire.Type, to target) ([]move, error) {
	goFields, err := matchFields(from, to.Type)
	if err != nil {
		return nil, err
	}
	for to.last && len(goFields) > 0 && goFields[len(goFields)-1] == nil {
		goFields = goFields[:len(goFields)-1]
	}
	moves := make([]move, len(goFields))
	for i, g := range goFields {
		m := &moves[i]
		m.from = &from.Fields[i]
		if g == nil {
			m.op = d.skipOp(m.from)
			continue
		}
		m.to, m.offset = g.Type, g.Offset
		if m.op, err = d.compile(m.from, target{Type: g.Type, units: g.Units, last: to.last && i == len(goFields)-1}); err != nil {
			return nil, fmt.Errorf("field %s: %w", m.from.Name, err)
		}
	}
	return moves, nil
}

// matchFields returns the Go field, or nil, for each recorded field.
func matchFields(from *wire.Type, to reflect.Type) ([]*structtag.Field, error) {
	s, err := structtag.Parse(to)
	if err != nil {
		return nil, err
	}
	matched := make([]*structtag.Field, len(from.Fields))
	for i := range s.Fields {
		g := &s.Fields[i]
		at := slices.IndexFunc(from.Fields, func(f wire.Field) bool { return f.Name == g.Name })
		if at < 0 && !g.Named {
			at = slices.IndexFunc(from.Fields, func(f wire.Field) bool { return strings.EqualFold(f.Name, g.Name) })
		}
		switch {
		case at >= 0 && (matched[at] == nil || from.Fields[at].Name == g.Name):
			matched[at] = g
		case g.Required:
			return nil, fmt.Errorf("required field %s is not in the recording", g.Name)
		}
	}
	return matched, nil
}
