package schema

// A Thread is a java.lang.Thread constant.
// Native threads, such as GC workers, have no Java name or ID;
// virtual threads have no OS name or ID.
type Thread struct {
	OSName       string
	OSThreadID   int64
	JavaName     string
	JavaThreadID int64
	Group        string // the name of its thread group
	Virtual      bool
}

// Name returns the Java name of t or else its OS name. A nil thread has the name "".
func (t *Thread) Name() string {
	switch {
	case t == nil:
		return ""
	case t.JavaName != "":
		return t.JavaName
	}
	return t.OSName
}

// A Class is a java.lang.Class constant.
type Class struct {
	Name string // in the JVM's form: "java/lang/String", "[B"
}

// A StackTrace is a jdk.types.StackTrace constant.
type StackTrace struct {
	Frames    []Frame // innermost first
	Truncated bool    // outer frames were left out
}

// A Frame is one call in a [StackTrace].
type Frame struct {
	Class         string // in the JVM's form: "java/util/HashMap"
	Method        string
	Descriptor    string // such as "(I)V"
	Type          string // such as "Interpreted", "JIT compiled", "Inlined" or "Native"
	Line          int32
	BytecodeIndex int32
}
