// Package jfrreader reads JDK Flight Recorder files: any event of any
// producer, in formats 0.9, 1.0, 2.0 and 2.1. Events of format 0.9 get today's names.
//
// [Open], [NewReader] and [FromBytes] return a [Reader], which makes one pass
// over the input. They accept raw, gzip, zstd, lz4, zip and tar input, told by
// content, and recordings that were joined with cat. Each chunk is read with
// its own types, constants and clock. Memory depends on the size of a chunk,
// not of the file. [Follow] and [FollowProcess] return a Reader for a running JVM.
//
// There are four ways to read:
//
//   - [All] decodes events into a struct. It is the fastest, and the one to start with.
//   - [Reader.Events] gives events of any type, whose fields are read by name as a [Value].
//   - [MapChunks] and [MapParts] do either of those on all processors.
//   - [Collections] gives garbage collections with their workers' phases, and [Stops] every time that the application stood still.
//
// # Decoding into structs
//
// A Go field takes the recorded field of the name in its jfr tag or, without
// one, of its own name in any case. Package [schema] describes the tags.
// Recorded fields without a Go field are skipped. Go fields without a recorded
// field stay zero, unless they have the tag option "required". A field that
// does not fit its Go type is an error:
//
//	Go type                 takes
//	bool, string            the same; a null string is ""
//	integers                an integer or char of the same width, bit for bit, or any that is in range
//	float32, float64        a float; float64 also a double
//	time.Time               a timestamp, in UTC
//	time.Duration           a timespan
//	slice                   an array
//	array                   the first elements of an array, such as the top frame
//	struct                  a struct or a copy of a constant
//	pointer                 the same as what it points to, but nil for null
//	Value                   anything, to be read on demand
//
// An array is never null, so a pointer to a slice is set even if the array is empty.
// An integer takes a time as recorded, in the field's own unit; for ticks it
// needs the tag option "ticks". [schema.Thread], [schema.Class] and
// [schema.StackTrace] take the JDK's types of those names. A constant is
// decoded once per chunk, and every pointer to it is the same: treat it as read-only.
//
// # Lifetime
//
// A [Chunk], [Event] or [Value] borrows the memory of its chunk. Using it after
// the loop has left that chunk panics. Strings, [schema.Type] values and
// decoded structs are yours to keep.
//
// # Damage
//
// No input causes a panic. By default, reading ends with a [*FormatError] at the
// first chunk that is damaged or unfinished. With [Options.OnDamage] it goes on
// at the next record that can be trusted. Constants are indexed on first use,
// so damage among them is reported only if they are used.
package jfrreader
