// Package jfrwriter writes JDK Flight Recorder files that the JDK's jfr tool,
// JDK Mission Control and other readers open.
//
// An event type is a Go struct, tagged as package schema describes:
//
//	type Request struct {
//		_    struct{} `jfr:"example.Request" label:"Request" category:"Server"`
//		Path string   `label:"Path"`
//		Size int64    `jfr:",bytes" label:"Response Size"`
//	}
//
// [Register] it with a [Writer], and commit values through the [EventType]:
//
//	start := w.Begin()
//	size := serve(path)
//	err := requests.CommitSince(thread, start, &Request{Path: path, Size: size})
//
// [EventType.CommitSince] times an event as it happens; [EventType.Commit] takes
// the times from the event. Neither allocates, but for a constant's first use.
//
// # Types known only at run time
//
// [Writer.Declare] takes a [schema.Type], such as a reader or package schema/jdk
// gives, and its events take [Fields] by name. A [Copier] copies a reader's
// events whole, with any [Edits]. All three kinds of event mix in one recording.
//
// Threads, classes and stacks have the shape of JDK 21 and later until the caller
// brings another, in a declared type, a copy, or a struct tagged java.lang.Class
// or the like. The flat [schema.Thread], [schema.Class] and [schema.StackTrace]
// are then written in that shape, without the fields that it lacks.
//
// If a declared type gives a name that is in use another layout, the open chunk
// ends, and the next has the new one. A type that was displaced still works: it is
// then declared beside its rival. The JDK reads both, but jfr-parser only one.
//
// # Goroutines
//
// Everything here is safe for concurrent use. Goroutines that commit through a
// [Thread] of their own do not wait for each other. No event is ever dropped:
// if the destination is slow, commits wait for it.
//
// # Constants
//
// A pointer to a struct, and a string with the pool option, is stored once in
// each chunk and referred to by key. Constants are told apart by their content
// at the time of the commit, never by their address, so a program may reuse and
// change its values freely between commits. A thread, class or stack trace is
// recognized fastest when the same pointer is passed again.
//
// # Chunks and crashes
//
// A recording is a series of self-contained chunks. The writer builds each in
// memory and appends it with one write, when it is full, at each
// [Options.FlushEvery], on [Writer.Flush] and on [Writer.Close]. It never seeks,
// and its memory does not grow with the length of the recording.
//
// If the process dies, the chunks written so far are intact. Should it die in
// the middle of a write, the JDK refuses the file until "jfrdump repair" has
// dealt with the cut chunk. Once a write has failed, as on a full disk, every
// later call returns the error, and a file from [Create] is cut back to its
// last whole chunk.
//
// Recordings from this package can be joined by concatenating them. The JDK
// carries the clock, the types and the constants from one chunk to the next, so
// all recordings share one clock, and IDs and keys include a checksum of what
// they stand for. That costs about seven bytes an event.
//
// # Portability
//
// Some valid JFR breaks a common reader. Unless [Options.AllowNonPortable] is
// set, these are refused, the last by Commit and the others by Register.
// Declared and copied types are written as they are.
//
//   - Arrays and slices. The JDK's "jfr print" fails on every array but a
//     stack's frames. "jfr print --json" reads them, unless they hold pointers
//     or unsigned numbers.
//   - In a pooled struct, or a profiling event such as jdk.ExecutionSample: a
//     float, an integer of 8 or 16 bits, or an inline struct. They break
//     grafana/jfr-parser.
//   - A time.Time with the unit ns, which the JDK does not know.
//   - A time or timespan with a dot in its name, or in an unsigned integer of
//     under 64 bits.
//   - A malformed method descriptor or array class name, which "jfr print"
//     fails on or garbles.
//
// # Limits
//
// The writer writes nothing that is past the default limits of package jfrreader:
// it splits a chunk that grows too large, and refuses an event or a type that is.
// An event may take 64 MiB, and so may its constants, each counted as often as it
// is used. A chunk's types may take 31 MiB, with their texts counted likewise.
// A tagged struct may nest 32 deep. Other values may nest 64 structs in place, and
// 2,048 constants. Only a copy may have a cycle.
//
// Times in ticks lie between the years 1678 and 2262. The JDK shows them to the
// nanosecond within 104 days of the recording's start. JDK 17 and older show
// "Forever" rightly only in ticks or nanoseconds. Invalid UTF-8 becomes U+FFFD.
package jfrwriter
