// Package wire decodes the JFR format, as docs/format.md describes it.
//
// A [Scanner] cuts a stream into pieces, and [Chunk.Load] checks every record
// of a piece against its metadata. What Load accepts can then be read without
// further checks, by position: functions take the position of a value and
// return the position after it.
package wire
