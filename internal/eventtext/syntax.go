package eventtext

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/jfrkit/jfrkit/internal/base/spelling"
	"github.com/jfrkit/jfrkit/internal/format/unpack"
)

// maxEventBytes bounds the text of one event, which is held in memory.
const maxEventBytes = 128 << 20

// A node is a JSON value. Unlike a Go map it keeps the order of members, all digits of numbers, and its place.
type node struct {
	kind     jsontext.Kind
	name     string   // of a member
	text     string   // of a string or a number
	units    []uint16 // of a string with a lone surrogate, which text cannot hold
	children []node
	offset   int64

	converted *conversion // shared by the repeats of an object; else nil
}

// member returns the member of that name, or nil.
func (n *node) member(name string) *node {
	for i := range n.children {
		if n.children[i].name == name {
			return &n.children[i]
		}
	}
	return nil
}

func (n *node) String() string {
	switch n.kind {
	case jsontext.KindString:
		return quoted(n.text)
	case jsontext.KindNumber:
		return fmt.Sprintf("%.100s", n.text)
	case jsontext.KindBeginArray:
		return "an array"
	case jsontext.KindBeginObject:
		return "an object"
	}
	return n.kind.String()
}

// An event is {"type": ..., "values": {...}}.
type event struct {
	name, values *node
	offset       int64
}

// open returns the text from its beginning, as UTF-8.
func (t *Text) open() (io.Reader, error) {
	if _, err := t.input.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	r, err := unpack.Text(t.input)
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop)), err
}

func (t *Text) lineAt(offset int64) (int, error) {
	r, err := t.open()
	if err != nil {
		return 0, err
	}
	lines := lineCounter(1)
	_, err = io.Copy(&lines, io.LimitReader(r, offset))
	return int(lines), err
}

type lineCounter int

func (n *lineCounter) Write(b []byte) (int, error) {
	*n += lineCounter(bytes.Count(b, []byte("\n")))
	return len(b), nil
}

// each calls use for each event. Unless deep wants its type, an event's objects and arrays may be left empty.
func (t *Text) each(deep func(typeName string) bool, use func(event) error) error {
	r, err := t.open()
	if err != nil {
		return err
	}
	// Allowing invalid UTF-8 is the only way to allow lone surrogates; parser.text refuses the rest.
	p := &parser{Decoder: jsontext.NewDecoder(r, jsontext.AllowInvalidUTF8(true)), deep: deep, use: use, seen: new(repeated)}
	for err == nil && p.PeekKind() != 0 {
		err = p.events()
	}
	if err == nil {
		_, err = p.ReadToken()
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return p.syntaxMistake(syntax)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// A parser reads events: one after another, in arrays, or in the JDK's {"recording": {"events": [...]}}.
type parser struct {
	*jsontext.Decoder
	deep func(typeName string) bool
	use  func(event) error

	seen *repeated // nil within a repeated object
	base int64     // the offset of such an object

	begins  int64 // where the event does; 0 between events
	pending []node
	scratch []byte
}

func (p *parser) syntaxMistake(e *jsontext.SyntacticError) error {
	m := &mistake{offset: e.ByteOffset, eventOffset: p.begins, err: fmt.Errorf("this is not JSON: %w", e.Err)}
	switch {
	case errors.Is(e, io.ErrUnexpectedEOF):
		m.offset, m.err = p.InputOffset(), errors.New("the text ends before the JSON does: is it cut, or is a bracket missing?")
	case errors.Is(e, jsontext.ErrDuplicateName):
		m.err = fmt.Errorf("%s is given twice", quoted(e.JSONPointer.LastToken()))
	}
	return m
}

// events reads a value that is an event or holds events.
func (p *parser) events() error {
	token, err := p.ReadToken()
	if err != nil {
		return err
	}
	start := node{kind: token.Kind(), offset: p.InputOffset()}
	switch start.kind {
	case jsontext.KindBeginObject:
		return p.object(start.offset)
	case jsontext.KindBeginArray:
		for err == nil && p.PeekKind() != ']' {
			err = p.events()
		}
		return p.end(err)
	}
	return wrong(&start, `want an event, such as {"type":"jdk.CPULoad","values":{"machineTotal":0.5}}`)
}

// end reads a closing bracket, unless there is an error.
func (p *parser) end(err error) error {
	if err == nil {
		_, err = p.ReadToken()
	}
	return err
}

// object reads the members of an event, or of an object around events.
func (p *parser) object(offset int64) error {
	e, wraps := event{offset: offset, values: &node{kind: jsontext.KindBeginObject, offset: offset}}, false
	p.begins = offset
	for p.PeekKind() != '}' {
		key, err := p.value(0)
		switch {
		case err != nil:
		case (key.text == "recording" || key.text == "events") && e.name == nil:
			p.begins, wraps = 0, true
			err = p.events()
		case key.text == "type":
			e.name = new(node)
			if *e.name, err = p.value(0); err == nil && e.name.kind != jsontext.KindString {
				err = wrong(e.name, `"type" is %v; want the name of an event type`, e.name)
			}
		case key.text == "values":
			levels := 1
			if e.name == nil || p.deep(e.name.text) {
				levels = -1
			}
			if *e.values, err = p.value(levels); err == nil && e.values.kind != jsontext.KindBeginObject {
				err = wrong(e.values, `"values" is %v; want an object`, e.values)
			}
		default:
			nearest, _ := spelling.Nearest(key.text, slices.Values([]string{"type", "values"}))
			err = wrong(&key, `an event has no key %v; the nearest is %q, and fields go inside "values"`, &key, nearest)
		}
		if err != nil {
			return err
		}
	}
	p.begins = 0
	if err := p.end(nil); err != nil || wraps && e.name == nil {
		return err
	}
	if e.name == nil {
		return &mistake{offset: offset, err: errors.New(`the event has no "type"`)}
	}
	return p.use(e)
}

// value reads a value, with the given number of levels of children, or all if that is negative.
func (p *parser) value(levels int) (n node, err error) {
	if n.kind = p.PeekKind(); n.kind != jsontext.KindBeginObject && n.kind != jsontext.KindBeginArray || levels == 0 {
		raw, err := p.ReadValue()
		if n.offset = p.base + p.InputOffset(); err != nil {
			return n, err
		}
		return n, cmp.Or(p.checkSize(&n), p.text(&n, raw))
	}
	if _, err := p.ReadToken(); err != nil {
		return n, err
	}
	n.offset = p.base + p.InputOffset()
	if err := p.checkSize(&n); err != nil {
		return n, err
	}
	first := len(p.pending)
	for next := p.PeekKind(); next != '}' && next != ']'; next = p.PeekKind() {
		var key node
		if n.kind == jsontext.KindBeginObject {
			if key, err = p.value(0); err != nil {
				return n, err
			}
		}
		var child node
		if levels < 0 && p.seen != nil && repeats(key.text) && p.PeekKind() == jsontext.KindBeginObject {
			child, err = p.repeatedValue()
		} else {
			child, err = p.value(levels - 1)
		}
		if err != nil {
			return n, err
		}
		child.name = key.text
		p.pending = append(p.pending, child)
	}
	n.children, p.pending = slices.Clone(p.pending[first:]), p.pending[:first]
	return n, p.end(nil)
}

func (p *parser) checkSize(n *node) error {
	if p.begins > 0 && n.offset-p.begins > maxEventBytes {
		return &mistake{offset: p.begins, err: fmt.Errorf("the event takes more than %d MiB of text", maxEventBytes>>20)}
	}
	return nil
}

// text gives n the content of a string or a number.
func (p *parser) text(n *node, raw []byte) error {
	switch {
	case n.kind == jsontext.KindNumber:
		n.text = string(raw)
	case n.kind != jsontext.KindString:
	case !utf8.Valid(raw):
		return wrong(n, "a string is not UTF-8: save the text as UTF-8, or as UTF-16 with a byte-order mark")
	default:
		var err error
		p.scratch, err = jsontext.AppendUnquote(p.scratch[:0], raw)
		if n.text = string(p.scratch); err != nil { // the decoder has accepted all else
			n.units = unquoteUnits(raw)
		}
	}
	return nil
}

// unquoteUnits returns the UTF-16 of a valid JSON string.
func unquoteUnits(raw []byte) (units []uint16) {
	for rest := string(raw[1 : len(raw)-1]); rest != ""; {
		if rest[0] == '\\' && rest[1] == 'u' {
			unit, _ := strconv.ParseUint(rest[2:6], 16, 16)
			units, rest = append(units, uint16(unit)), rest[6:]
			continue
		}
		r, _, tail, err := strconv.UnquoteChar(rest, '"')
		if err != nil { // \/, the one escape that Go lacks
			r, tail = '/', rest[2:]
		}
		units, rest = utf16.AppendRune(units, r), tail
	}
	return units
}
