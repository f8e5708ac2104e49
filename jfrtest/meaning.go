package jfrtest

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

// A value is what a recorded value means, without its keys or encoding.
type value struct {
	content any      // a string for a scalar, a []any or a map[string]any
	digest  [32]byte // equal for equal content
}

func scalar(text string) value { return value{text, sha256.Sum256([]byte("=" + text))} }

type event struct {
	value
	start time.Time // also when it is ignored
}

// eventsByType reads every event of a recording.
func eventsByType(recording []byte, ignore []string) (map[string][]event, error) {
	events := make(map[string][]event)
	err := read(recording, (*jfrreader.Reader).Chunks, func(c *jfrreader.Chunk) error {
		x := expander{ignore: ignore, known: make(map[constant]value)}
		for e, err := range c.Events() {
			if err != nil {
				return err
			}
			x.steps = 0
			v := x.expand(e.Value())
			if x.steps > maxSteps {
				return fmt.Errorf("an event of type %s is too large or too deeply nested to compare", e.Name())
			}
			events[e.Name()] = append(events[e.Name()], event{v, e.Start()})
		}
		return nil
	})
	return events, err
}

// Constants that refer to each other can expand without end.
const (
	maxSteps = 1 << 22
	maxDepth = 4096
)

type constant struct {
	of  *schema.Type
	key uint64
}

// An expander resolves the values of one chunk.
type expander struct {
	ignore []string
	known  map[constant]value
	open   []constant // being expanded, outermost first
	cycles int        // how many have been cut
	depth  int
	steps  int
}

func (x *expander) expand(v jfrreader.Value) value {
	key, pooled := v.Key()
	if !pooled || v.Kind() != jfrreader.KindStruct {
		return x.content(v)
	}
	c := constant{v.Type(), key}
	if known, ok := x.known[c]; ok {
		return known
	}
	if i := slices.Index(x.open, c); i >= 0 {
		x.cycles++
		return scalar(fmt.Sprintf("(the constant %d levels up)", len(x.open)-i))
	}
	cycles := x.cycles
	x.open = append(x.open, c)
	result := x.content(v)
	x.open = x.open[:len(x.open)-1]
	if x.cycles == cycles { // where a cycle is cut depends on where it was entered
		x.known[c] = result
	}
	return result
}

func (x *expander) content(v jfrreader.Value) value {
	x.depth++
	defer func() { x.depth-- }()
	if x.steps++; x.depth > maxDepth || x.steps > maxSteps {
		x.steps = maxSteps + 1
		return value{}
	}
	switch v.Kind() {
	case jfrreader.KindStruct:
		return x.structure(v)
	case jfrreader.KindArray:
		elems, digests := []any{}, []byte("[")
		for elem := range v.Elems() {
			e := x.expand(elem)
			elems, digests = append(elems, e.content), append(digests, e.digest[:]...)
		}
		return value{elems, sha256.Sum256(digests)}
	case jfrreader.KindNull:
		return scalar("null")
	case jfrreader.KindString:
		return scalar(strconv.Quote(v.String()))
	case jfrreader.KindChar:
		return scalar(fmt.Sprintf("%#U", v.Int()))
	case jfrreader.KindTime:
		return scalar(v.Time().Format(time.RFC3339Nano))
	}
	return scalar(v.String())
}

func (x *expander) structure(v jfrreader.Value) value {
	fields := make(map[string]value)
	for f, fv := range v.Fields() {
		if !x.ignores(v.Type(), f) {
			fields[f.Name] = x.expand(fv)
		}
	}
	content, digests := make(map[string]any, len(fields)), []byte("{")
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		f := fields[name]
		content[name] = f.content
		digests = append(strconv.AppendQuote(digests, name), f.digest[:]...)
	}
	return value{content, sha256.Sum256(digests)}
}

func (x *expander) ignores(t *schema.Type, f *schema.Field) bool {
	return slices.ContainsFunc(x.ignore, func(name string) bool {
		return strings.EqualFold(name, f.Name) || strings.EqualFold(name, t.Name+"."+f.Name)
	})
}
