package value

import "github.com/jfrkit/jfrkit/internal/format/wire"

// A Thread is what a java.lang.Thread says besides its names. An ID of 0 is not recorded.
type Thread struct {
	JavaID, OSID int64
	Group        wire.Value
	Virtual      bool
}

// Thread reads the thread v.
func (r *Reader) Thread(v wire.Value) Thread {
	return Thread{
		JavaID:  r.Int(r.Member(v, "javaThreadId")),
		OSID:    r.Int(r.Member(v, "osThreadId")),
		Group:   r.Member(v, "group"),
		Virtual: r.Bool(r.Member(v, "virtual")),
	}
}

// IsJava reports whether the thread runs Java code, as those of the JVM itself do not.
func (t Thread) IsJava() bool { return t.JavaID > 0 }

// A NameRule chooses between a thread's Java name and its name in the
// operating system. Each exists to agree with some other program.
type NameRule uint8

// The rules.
const (
	// JavaFirst takes the Java name unless that is empty, as [schema.Thread.Name] does. It is the usual rule.
	JavaFirst NameRule = iota

	// OSFirst takes the system's name unless that is empty. GC logs know a worker by it.
	OSFirst

	// JavaOnly gives null for a thread without a Java name, which no pattern of jfr scrub matches.
	JavaOnly

	// ByKind takes the Java name if [Thread.IsJava], even an empty one, as jfr print does.
	ByKind
)

// ThreadName returns the string that names the thread v.
func (r *Reader) ThreadName(v wire.Value, rule NameRule) wire.Value {
	java, system := r.Member(v, "javaName"), r.Member(v, "osName")
	useJava := true
	switch rule {
	case JavaFirst:
		useJava = r.hasText(java)
	case OSFirst:
		useJava = !r.hasText(system)
	case ByKind:
		useJava = r.Thread(v).IsJava()
	case JavaOnly:
	}
	if useJava {
		return java
	}
	return system
}
