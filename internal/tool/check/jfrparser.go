package check

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/grafana/jfr-parser/parser"
	"github.com/grafana/jfr-parser/parser/types"
	"github.com/grafana/jfr-parser/parser/types/def"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// parsedEvents are the only events that jfr-parser yields, with the field that it takes the thread from.
var parsedEvents = map[string]string{
	"jdk.ExecutionSample": "sampledThread", "profiler.WallClockSample": "sampledThread",
	"jdk.ObjectAllocationInNewTLAB": "eventThread", "jdk.ObjectAllocationOutsideTLAB": "eventThread",
	"jdk.ObjectAllocationSample": "eventThread", "jdk.JavaMonitorEnter": "eventThread", "jdk.ThreadPark": "eventThread",
	"profiler.LiveObject": "eventThread", "profiler.Malloc": "eventThread", "profiler.Free": "eventThread",
	"jdk.ActiveSetting": "",
}

// checkJFRParser runs jfr-parser on c, and compares what it made of it with what c holds.
func (k *Checker) checkJFRParser(c *wire.Chunk) error {
	got, err := k.parser.parse(c.Data)
	if err != nil {
		return err
	}
	if got.Failure != "" {
		k.report(rule{"parser-error", Refuses, JFRParser}, c.Offset, "%s%s", got.Failure, explainFailure(c, k.survey.pooledStrings))
		return nil
	}
	want := 0
	for _, t := range c.Meta.Types {
		if thread, parsed := parsedEvents[t.Name]; parsed && c.Counts[t.Index].Records > 0 {
			want += c.Counts[t.Index].Records
			k.checkParsedField(c, t.Field(thread), "java.lang.Thread")
			k.checkParsedField(c, t.Field("stackTrace"), "jdk.types.StackTrace")
		}
	}
	if got.Events != want {
		k.report(rule{"event-count", Misreads, JFRParser}, c.Offset, "it yields %s where the chunk has %d of the types that it knows",
			display.Count(got.Events, "event"), want)
	}
	if f := pooledField(c, wire.Float); f != nil {
		k.report(rule{"pooled-float", Misreads, JFRParser}, c.Offset, "the float %s.%s is skipped as a varint, which garbles later constants", f.Owner.Name, f.Name)
	}
	lost := make(map[string]int)
	for missing, events := range got.Unresolved {
		if t := c.Meta.Type(missing.TypeID); t != nil && c.Pool(t).Find(missing.Key) >= 0 {
			lost[t.Name] += events
		}
	}
	for _, name := range slices.Sorted(maps.Keys(lost)) {
		k.reportPlaces(rule{"lost-constants", Misreads, JFRParser}, c.Offset, lost[name], fmt.Sprintf(
			"in %d of %s it cannot find a %s that the chunk defines: it keeps only the earliest pool of each type",
			lost[name], display.Count(want, "event"), name))
	}
	return nil
}

func (k *Checker) checkParsedField(c *wire.Chunk, f *wire.Field, typeName string) {
	if f != nil && (!f.Pooled || f.Array || f.Type.Name != typeName) {
		k.report(rule{"field-type", Misreads, JFRParser}, c.Offset, "%s.%s is left zero, because it is not a pooled %s", f.Owner.Name, f.Name, typeName)
	}
}

// explainFailure names a likely cause, since jfr-parser's errors rarely do.
func explainFailure(c *wire.Chunk, pooledStrings int) string {
	if f := pooledField(c, wire.Byte, wire.Char, wire.Short, wire.Float, wire.Double); f != nil {
		return fmt.Sprintf("; it cannot read a %s in a constant, such as %s.%s", f.Type.Name, f.Owner.Name, f.Name)
	}
	if pooledStrings > 0 {
		return "; it cannot read a pooled string in a constant"
	}
	return ""
}

// pooledField returns a field of one of the kinds that the constants of c have, or nil.
func pooledField(c *wire.Chunk, kinds ...wire.Kind) *wire.Field {
	for _, t := range c.Meta.Types {
		if len(c.Pool(t).Entries) == 0 || t.Name == "jdk.types.ChunkHeader" {
			continue
		}
		for i := range t.Fields {
			if f := &t.Fields[i]; !f.Pooled && slices.Contains(kinds, f.Type.Kind) {
				return f
			}
		}
	}
	return nil
}

// A parsed is what jfr-parser made of a chunk.
type parsed struct {
	Failure    string
	Events     int
	Unresolved map[reference]int // counts events by the first constant in them that jfr-parser could not find
}

type reference struct{ TypeID, Key uint64 }

// runParser reads a chunk as Pyroscope does. It may hang or exhaust memory.
func runParser(chunk []byte) (result parsed) {
	defer func() {
		if r := recover(); r != nil {
			result = parsed{Failure: fmt.Sprint("it panics: ", r)}
		}
	}()
	p := parser.NewParser(chunk, parser.Options{})
	result.Unresolved = make(map[reference]int)
	gaps := make(map[types.StackTraceRef]*reference)
	for {
		id, err := p.ParseEvent()
		if errors.Is(err, io.EOF) {
			return result
		} else if err != nil {
			return parsed{Failure: fmt.Sprintf("it fails with %.200q", err)}
		}
		result.Events++
		thread, stack, ok := references(p, id)
		if !ok {
			continue
		}
		if _, known := gaps[stack]; !known {
			gaps[stack] = gapInStack(p, stack)
		}
		if gap := cmp.Or(missing(p.Threads.IDMap, p.TypeMap.T_THREAD, thread), gaps[stack]); gap != nil {
			result.Unresolved[*gap]++
		}
	}
}

func references(p *parser.Parser, id def.TypeID) (thread types.ThreadRef, stack types.StackTraceRef, ok bool) {
	switch m := &p.TypeMap; id {
	case m.T_EXECUTION_SAMPLE:
		return p.ExecutionSample.SampledThread, p.ExecutionSample.StackTrace, true
	case m.T_WALL_CLOCK_SAMPLE:
		return p.WallClockSample.SampledThread, p.WallClockSample.StackTrace, true
	case m.T_ALLOC_IN_NEW_TLAB:
		return p.ObjectAllocationInNewTLAB.EventThread, p.ObjectAllocationInNewTLAB.StackTrace, true
	case m.T_ALLOC_OUTSIDE_TLAB:
		return p.ObjectAllocationOutsideTLAB.EventThread, p.ObjectAllocationOutsideTLAB.StackTrace, true
	case m.T_ALLOC_SAMPLE:
		return p.ObjectAllocationSample.EventThread, p.ObjectAllocationSample.StackTrace, true
	case m.T_MONITOR_ENTER:
		return p.JavaMonitorEnter.EventThread, p.JavaMonitorEnter.StackTrace, true
	case m.T_THREAD_PARK:
		return p.ThreadPark.EventThread, p.ThreadPark.StackTrace, true
	case m.T_LIVE_OBJECT:
		return p.LiveObject.EventThread, p.LiveObject.StackTrace, true
	case m.T_MALLOC:
		return p.Malloc.EventThread, p.Malloc.StackTrace, true
	case m.T_FREE:
		return p.Free.EventThread, p.Free.StackTrace, true
	}
	return 0, 0, false
}

// gapInStack returns the first constant that jfr-parser cannot find when it looks up the names of a stack's frames, or nil.
func gapInStack(p *parser.Parser, ref types.StackTraceRef) *reference {
	m := &p.TypeMap
	stack := p.GetStacktrace(ref)
	if stack == nil {
		return &reference{uint64(m.T_STACK_TRACE), uint64(ref)}
	}
	for _, frame := range stack.Frames {
		method := p.GetMethod(frame.Method)
		if method == nil {
			return &reference{uint64(m.T_METHOD), uint64(frame.Method)}
		}
		class := p.GetClass(method.Type)
		if class == nil {
			return &reference{uint64(m.T_CLASS), uint64(method.Type)}
		}
		if gap := cmp.Or(missing(p.Symbols.IDMap, m.T_SYMBOL, method.Name), missing(p.Symbols.IDMap, m.T_SYMBOL, class.Name)); gap != nil {
			return gap
		}
	}
	return nil
}

func missing[K ~uint64](pool map[K]uint32, typeID def.TypeID, key K) *reference {
	if _, ok := pool[key]; ok {
		return nil
	}
	return &reference{uint64(typeID), uint64(key)}
}
