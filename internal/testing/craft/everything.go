package craft

// Everything returns a small chunk with every kind of field, as a seed for fuzzing.
// Its one method has a descriptor without parentheses, as profilers write for native code.
func Everything() *Chunk {
	c := New(2)
	c.Simple("jdk.types.Symbol", "string java.lang.String")
	c.Struct("java.lang.Thread", "osName java.lang.String", "javaName java.lang.String", "javaThreadId long")
	c.Struct("java.lang.Class", "name *jdk.types.Symbol")
	c.Struct("jdk.types.Method", "type *java.lang.Class", "name *jdk.types.Symbol", "descriptor *jdk.types.Symbol")
	c.Struct("jdk.types.StackFrame", "method *jdk.types.Method", "lineNumber int")
	c.Struct("jdk.types.StackTrace", "truncated boolean", "frames []jdk.types.StackFrame")
	c.Struct("test.Point", "x short", "y short")
	c.Struct("test.Node", "id long", "next *test.Node")
	c.EventType("test.Everything", "startTime", "duration long Timespan=TICKS", "eventThread *java.lang.Thread",
		"stackTrace *jdk.types.StackTrace", "flag boolean", "small byte", "letter char", "count long", "size int Unsigned",
		"share float", "name java.lang.String", "note java.lang.String", "numbers []int", "points []test.Point", "node *test.Node")
	c.EventType("test.Numbers", "startTime", "flag boolean", "count long")
	c.EventType("test.Text", "startTime", "count long", "name java.lang.String")
	for i := range 3 {
		c.Event("test.Everything", StartTicks+i, 500, 1, 1, true, []byte{0xfe}, int('é'), -i, 1<<31,
			float32(0.25), "name", 2, 1, 2, 7, 8, 2, 1, 2, 3, 4, 1)
		c.Event("test.Numbers", StartTicks+i, true, -i)
		c.Event("test.Text", StartTicks+i, -i, "\x1b[2J")
	}
	c.Checkpoint(
		c.Pool("java.lang.String", Values(1, 4, 2, int('h'), int('é'))),
		c.Pool("jdk.types.Symbol", Values(1, "libc.so"), Values(2, "read"), Values(3, "native")),
		c.Pool("java.lang.Thread", Values(1, 0, "main", 1)))
	c.Checkpoint(
		c.Pool("java.lang.Class", Values(1, 1)),
		c.Pool("jdk.types.Method", Values(1, 1, 2, 3)),
		c.Pool("jdk.types.StackTrace", Values(1, false, 2, 1, 10, 9, 0)),
		c.Pool("test.Node", Values(1, 1, 2), Values(2, 2, 1)))
	return c
}
