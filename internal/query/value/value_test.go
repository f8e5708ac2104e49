package value_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

const text = "java.lang.String"

var null = []byte{wire.StringNull}

// An event is one event of a chunk, with the reader for its values.
type event struct {
	*value.Reader
	of wire.Event
}

func (e event) get(names ...string) wire.Value {
	return e.Get(value.Compile(e.of.Type, names...), e.of.Body)
}

// withEvent adds one event with the given fields and values to c, and reads it back.
func withEvent(t *testing.T, c *craft.Chunk, fields []string, values []any, use func(event)) {
	t.Helper()
	c.EventType("E", append([]string{"startTime"}, fields...)...)
	c.Event("E", append([]any{0}, values...)...)
	events := 0
	testenv.Must(t, pass.Run(readtest.Bytes(t, c.Bytes()), pass.InOrder(func(c *pass.Chunk) error {
		for e := range c.Events() {
			r := value.NewReader(c.Chunk)
			r.Begin(e)
			use(event{r, e})
			events++
		}
		return nil
	})))
	if events != 1 {
		t.Fatalf("read %d events, want 1", events)
	}
}

// withClasses returns a chunk whose class 1 is java.util.Map$Entry. Its name is wrapped, as the JDK's are.
func withClasses() *craft.Chunk {
	c := craft.New(2)
	c.Simple("jdk.types.Symbol", "string "+text)
	c.Struct(value.ClassType, "name *jdk.types.Symbol")
	c.Constant("jdk.types.Symbol", 1, "java/util/Map$Entry")
	c.Constant(value.ClassType, 1, 1)
	return c
}

func TestPaths(t *testing.T) {
	fields := []string{"objectClass *java.lang.Class", "unknown *java.lang.Class", "all []*java.lang.Class", "http.route " + text}
	withEvent(t, withClasses(), fields, []any{1, 77, 1, 1, "/"}, func(e event) {
		for names, want := range map[string]string{
			"objectClass.name":  "java/util/Map$Entry",
			"objectClass":       "java.util.Map$Entry",
			"http.route":        "/",
			"absent http.route": "/",
			"absent":            "null",
			"objectClass.size":  "null",
			"unknown.name":      "null",
			"all.name":          "null",
		} {
			got := "null"
			if v := e.get(strings.Fields(names)...); e.Available(v) {
				got = e.Name(v)
			}
			if got != want {
				t.Errorf("%s = %s, want %s", names, got, want)
			}
		}
	})
}

func TestNotAvailable(t *testing.T) {
	for _, test := range []struct {
		field     string
		recorded  any
		available bool
		hasCell   bool
	}{
		{"long", 0, true, true},
		{"long", uint64(1 << 63), false, false},
		{"long Unsigned", uint64(1 << 63), true, true},
		{"long Unsigned Timespan=NANOSECONDS", uint64(1 << 63), false, false},
		{"long Timespan=NANOSECONDS", uint64(math.MaxInt64), true, false}, // forever
		{"long Timestamp=MILLISECONDS_SINCE_EPOCH", uint64(1 << 63), false, false},
		{"long", math.MinInt32, true, true},
		{"int", uint64(1 << 31), false, false},
		{"int Timespan=SECONDS", uint64(1 << 31), false, true},
		{"int Unsigned", uint64(1 << 31), true, true},
		{"double", math.NaN(), false, true},
		{"float", float32(math.Inf(-1)), false, true},
		{"double", math.Inf(1), true, true},
		{text, null, false, false},
		{text, "", true, true},
	} {
		withEvent(t, craft.New(2), []string{"x " + test.field}, []any{test.recorded}, func(e event) {
			v := e.get("x")
			if available, hasCell := e.Available(v), e.Cell(v) != (table.Cell{}); available != test.available || hasCell != test.hasCell {
				t.Errorf("%s %v: available %t, has a cell %t; want %t, %t", test.field, test.recorded, available, hasCell, test.available, test.hasCell)
			}
		})
	}
}

func TestThreadNames(t *testing.T) {
	rules := []value.NameRule{value.JavaFirst, value.OSFirst, value.JavaOnly, value.ByKind}
	for _, test := range []struct {
		system, java any
		javaID       int
		want         []string // by rule
	}{
		{"os", "java", 1, []string{"java", "os", "java", "java"}},
		{"os", null, 0, []string{"os", "os", "", "os"}},
		{"os", "", 1, []string{"os", "os", "", ""}},
		{"", "java", 0, []string{"java", "java", "java", ""}},
	} {
		c := craft.New(2)
		c.Struct(value.ThreadType, "osName "+text, "javaName "+text, "javaThreadId long")
		c.Constant(value.ThreadType, 1, test.system, test.java, test.javaID)
		withEvent(t, c, []string{"eventThread *java.lang.Thread"}, []any{1}, func(e event) {
			var got []string
			for _, rule := range rules {
				got = append(got, e.Text(e.ThreadName(e.get("eventThread"), rule)))
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("system %q, Java %q, ID %d: names %q, want %q", test.system, test.java, test.javaID, got, test.want)
			}
		})
	}
}

func TestStack(t *testing.T) {
	c := withClasses()
	c.Struct(value.MethodType, "type *java.lang.Class", "name "+text, "descriptor "+text)
	c.Struct(value.StackFrameType, "method *jdk.types.Method", "lineNumber int")
	c.Struct(value.StackTraceType, "truncated boolean", "frames []jdk.types.StackFrame")
	c.Constant(value.MethodType, 1, 1, "getKey", "()I")
	c.Constant(value.MethodType, 2, 1, "setValue", "(J)V")
	c.Constant(value.StackTraceType, 1, false, 3, 1, 10, 2, uint64(math.MaxUint32), 1, 30)
	withEvent(t, c, []string{"stackTrace *jdk.types.StackTrace"}, []any{1}, func(e event) {
		s := e.Stack(e.get("stackTrace"))
		if s.Depth != 3 || !s.GoesBeyond(2) || s.GoesBeyond(3) || e.Len(e.get("stackTrace.frames")) != 3 {
			t.Errorf("stack = %+v, want 3 frames and no more", s)
		}
		var got []string
		for f := range e.Frames(s, 2) {
			got = append(got, fmt.Sprint(e.Method(f.Method), ":", f.Line))
		}
		if want := []string{"java.util.Map$Entry.getKey():10", "java.util.Map$Entry.setValue(long):0"}; !slices.Equal(got, want) {
			t.Errorf("frames = %q, want %q", got, want)
		}
		for range e.Frames(e.Stack(e.get("absent")), 2) {
			t.Error("a null stack has a frame")
		}
	})
}

func TestEnterRefusesAConstantInsideItself(t *testing.T) {
	c := craft.New(2)
	c.Struct("Node", "next *Node")
	c.Constant("Node", 1, 2)
	c.Constant("Node", 2, 1)
	withEvent(t, c, []string{"node *Node"}, []any{1}, func(e event) {
		depth := 0
		for v := e.get("node"); e.Enter(v); v = e.Member(v, "next") {
			depth++
		}
		if depth != 2 || e.Cycles != 1 {
			t.Errorf("entered %d nodes and found %d cycles, want 2 and 1", depth, e.Cycles)
		}
	})
}
