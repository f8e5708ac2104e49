// Package schema holds what reading and writing JFR recordings have in common:
// the description of a recording's types ([Type]), Go forms of the JDK's
// constants ([Thread], [Class], [StackTrace]) and of its GC and profiling
// events, and the struct tags that tie any Go struct to a JFR type.
//
// Package schema/jdk describes all of the JDK's types, and
// "jfrdump metadata --go" prints tagged structs for those of any recording.
//
// # Structs as events
//
// The same struct serves jfrreader.All and jfrwriter.Register. A blank field
// names the event type, and each exported field is a field of the event:
//
//	type Request struct {
//		_ struct{} `jfr:"example.Request" label:"Request" category:"Server,HTTP"`
//
//		StartTime   time.Time
//		Duration    time.Duration
//		EventThread *schema.Thread
//		Method      string `jfr:",pool=example.Method"`
//		Size        int64  `jfr:"bytesSent,bytes" label:"Response Size"`
//	}
//
// The fields of an embedded struct count as the outer struct's own, unless it
// has a jfr tag. Unexported fields, and those tagged `jfr:"-"`, are left out.
// What would lose data unnoticed is an error: an embedded pointer without a tag,
// an embedded struct with no exported field, and a tag on an unexported field.
//
// # The jfr tag
//
// The tag is a name, then options, separated by commas. Without a name the
// writer lowers the first word of the Go name (URLPath becomes urlPath), and the
// reader takes the Go name in any case. An unknown option is an error.
//
//	Option       Applies to        Meaning
//	required     any               reading fails if the recording lacks the field
//	pool=TYPE    string            store each value once per chunk, in the named pool
//	char         uint16            a Java char, not a number
//	marker=TYPE  any               add an annotation without members; may be repeated
//	bytes, bits  numbers           an amount of data; with hertz, per second
//	hertz        numbers           a frequency
//	percent      numbers           a fraction, where 1 is 100%
//	address      integers          a memory address
//	ticks        times, integers   the unit of the recording's clock; the default for times
//	ns, us, s    time.Duration     the unit in which it is stored, dropping any remainder
//	             integers          a timespan in that unit
//	ms           as above, and     milliseconds since the Unix epoch
//	             time.Time
//
// The reader takes types, pools and units from the recording, so it heeds only
// the name, required, and ticks, which lets an integer take raw ticks.
//
// On the blank field the tag is the type's name, with marker as its only option.
// Type names are Java identifiers joined by dots, and hold no Java keyword.
// A struct within an event may go without; it is then named after its Go type.
//
// # Other tags
//
// The writer turns these into metadata, which tools show. The reader ignores them.
//
//	label:"Response Size"                    a short name for people
//	description:"Bytes sent to the client"   a sentence
//	category:"Server,HTTP"                   an event's place in the tree, outermost first
//	settings:"threshold=0 ns,enabled=true"   an event's settings, with their defaults
//
// The settings are enabled, threshold, stackTrace, period, cutoff and throttle.
// They only describe the type: the writer records every event that is committed.
//
// # Types
//
// The writer maps Go types as follows. The reader accepts these and more;
// package jfrreader has its rules.
//
//	Go                             JFR
//	bool                           boolean
//	int8, int16, int32, int64      byte, short, int, long
//	uint8, uint16, uint32, uint64  the same, marked Unsigned
//	int, uint, uintptr             as 64 bits
//	float32, float64               float, double
//	string                         java.lang.String
//	time.Time                      a timestamp; the zero time is "N/A"
//	time.Duration                  a timespan; math.MinInt64 is "N/A", math.MaxInt64 "Forever"
//	struct                         a struct, stored in place
//	pointer to a struct            a constant, stored once per chunk; nil is null
//	*Thread, *Class, *StackTrace   the JDK's types of those names
//	slice, array                   an array of any of the above
//
// Arrays, and a few other shapes, break common tools. The writer refuses them
// unless asked; see "Portability" in package jfrwriter.
//
// # Fields with a meaning
//
// Four names in an event are special, and the writer requires these types:
//
//	StartTime    time.Time      when the event began
//	Duration     time.Duration  how long it lasted; leave it out for an instant
//	EventThread  *Thread        where it happened; nil means the committing thread
//	StackTrace   *StackTrace    the code that caused it
//
// The last two may also point to a struct of your own that is tagged
// java.lang.Thread or jdk.types.StackTrace.
//
// They may stand anywhere in the struct. One without StartTime is written as
// if it had the first three, as an event class in Java is.
package schema
