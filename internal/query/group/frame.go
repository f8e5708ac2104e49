package group

import (
	"math"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// bindFrame returns the reading of a term that picks one frame of the event's stack trace, or nil if it is no such term.
func (s *Scope) bindFrame(t *wire.Type, term string) *Reading {
	path, thrown := value.Compile(t, "stackTrace"), value.ThrownOf(t)
	if path == nil || !value.IsStackTrace(path.Field().Type) {
		return nil
	}
	r := &Reading{Column: table.Column{Kind: table.Text}, field: path[0]}
	application := func(stack value.Stack, p, n int) value.Frame {
		return s.applicationFrame(stack, s.Name(s.Get(thrown, p)), n)
	}
	var read func(stack value.Stack, p int) table.Cell
	switch term {
	case "method", TopFrame, "stackTrace.topFrame":
		read = func(stack value.Stack, _ int) table.Cell { return s.text(s.topMethod(stack)) }
	case TopClass:
		read = func(stack value.Stack, _ int) table.Cell { return s.text(s.Member(s.topMethod(stack), "type")) }
	case FirstCall:
		read = func(stack value.Stack, _ int) table.Cell { return s.text(s.firstCall(stack)) }
	case "site":
		read = func(stack value.Stack, p int) table.Cell {
			if site := s.text(application(stack, p, 1).Method); site.Valid {
				return site
			}
			return table.Cell{}.ShownAs("(no application frame)")
		}
	case "caller":
		read = func(stack value.Stack, p int) table.Cell { return s.text(application(stack, p, 2).Method) }
	case Callee:
		read = func(stack value.Stack, p int) table.Cell {
			return s.text(s.calledBy(stack, application(stack, p, 1).Method))
		}
	case "line":
		r.Kind, r.Format.Notation = table.Int, table.Decimal
		read = func(stack value.Stack, p int) table.Cell {
			return table.IntCell(application(stack, p, 1).Line).NullIfZero()
		}
	default:
		return nil
	}
	r.Cell = func(p int) table.Cell { return read(s.Stack(s.Get(path, p)), p) }
	return r
}

// A search is the latest one for the application's frames, which the next term of the same event mostly repeats.
type search struct {
	stack  value.Stack
	thrown string
	wanted int
	found  []value.Frame
	room   [2]value.Frame
}

// applicationFrame returns the nth frame of the application, counted from 1.
func (s *Scope) applicationFrame(stack value.Stack, thrown string, n int) value.Frame {
	last := &s.search
	if stack != last.stack || thrown != last.thrown || n > last.wanted {
		last.stack, last.thrown, last.wanted = stack, thrown, max(n, last.wanted)
		last.found = s.sites.Find(stack, thrown, last.room[:last.wanted])
	}
	if n > len(last.found) {
		return value.Frame{}
	}
	return last.found[n-1]
}

func (s *Scope) topMethod(stack value.Stack) wire.Value {
	for frame := range s.Frames(stack, 1) {
		return frame.Method
	}
	return wire.Value{}
}

// calledBy returns the method above the innermost frame of another, or null if there is none.
func (s *Scope) calledBy(stack value.Stack, caller wire.Value) (callee wire.Value) {
	for frame := range s.Frames(stack, math.MaxInt) {
		if frame.Method.Pos == caller.Pos {
			return callee
		}
		if !s.Bool(s.Member(frame.Method, "hidden")) {
			callee = frame.Method
		}
	}
	return wire.Value{}
}

func (s *Scope) firstCall(stack value.Stack) wire.Value {
	for frame := range s.Frames(stack, math.MaxInt) {
		if s.ShortText(s.Member(frame.Method, "name")) != "<init>" {
			return frame.Method
		}
	}
	return wire.Value{}
}

// stack reads a stack trace as the list of its methods, innermost first.
func (s *Scope) stack(v wire.Value) table.Cell {
	var methods []string
	size := 0
	for frame := range s.Frames(s.Stack(v), math.MaxInt) {
		name := s.text(frame.Method).Text
		if size += len(name) + 1; size > longestText {
			methods = append(methods, "...")
			break
		}
		methods = append(methods, name)
	}
	return table.ListCell(methods)
}
