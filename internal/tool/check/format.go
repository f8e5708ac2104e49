package check

import (
	"errors"
	"io"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// Damage takes note of a damaged or unfinished part of the recording.
func (k *Checker) Damage(e *jfrreader.FormatError) {
	switch short, isShort := errors.AsType[*wire.ShortEvents](e); {
	case isShort:
		k.reportPlaces(rule{"short-event", Misreads, JDK | JMC}, e.Offset, short.Count, "an event of type "+short.Type+
			" is short: it ends before its field "+short.Field+", so the rest of its values are taken from the next record")
	case errors.Is(e, wire.ErrNotFlushed):
		k.report(rule{"damaged", Refuses, All}, e.Offset, "%v", e.Err)
	case errors.Is(e, jfrreader.ErrUnfinished), errors.Is(e, jfrreader.ErrUndeclared): // reported in more detail when the chunk is checked
	case errors.Is(e, io.ErrUnexpectedEOF) && e.Chunk > 1:
		k.report(rule{"cut-short", Refuses, All &^ JMC}, e.Offset, "%v", e.Err)
		k.report(rule{"cut-short", Misreads, JMC}, e.Offset, "the chunk is cut short, and all of it is dropped")
	case errors.Is(e, io.ErrUnexpectedEOF):
		k.report(rule{"cut-short", Refuses, All}, e.Offset, "%v", e.Err)
	default:
		k.report(rule{"damaged", Refuses, All}, e.Offset, "%v", e.Err)
	}
}

// checkFormat applies the rules that hold for more than one family of consumers.
func (k *Checker) checkFormat(c *wire.Chunk) {
	h := &c.Header
	if past := int64(len(c.Data)) - h.Size; past > 0 {
		k.report(rule{"stale-header", Refuses, All}, c.Offset,
			"%s follow the end that the header states, where the next chunk is expected", display.Count(past, "byte"))
	} else if past == 0 && len(c.Damage) <= 1 {
		k.checkOffsets(c)
	}
	if c.Undeclared.Records > 0 {
		k.report(rule{"undeclared-event", Misreads, All}, c.Offset,
			"the chunk has %s of types that its metadata lacks, which are skipped", display.Count(c.Undeclared.Records, "record"))
	}
	k.reportEvents(rule{"modified-utf8", Misreads, JDK | JMC}, c, modifiedText,
		"has text in modified UTF-8, whose emoji and NULs are shown as U+FFFD; write standard UTF-8")
	if c.Meta != k.metadata {
		k.checkTypes(c)
	}
}

// checkOffsets follows the header to the metadata and along the chain of checkpoints, as the consumers do.
func (k *Checker) checkOffsets(c *wire.Chunk) {
	h := &c.Header
	if id, _ := wire.Varint(c.Data, wire.SkipVarints(c.Data, int(h.MetadataOffset), 1)); id != wire.MetadataID || h.MetadataOffset == 0 {
		k.report(rule{"metadata-offset", Refuses, All}, c.Offset, "the header's metadata offset does not lead to a metadata record")
	}
	unreached := make(map[int64]wire.Checkpoint, len(c.Checkpoints))
	for _, r := range c.Checkpoints {
		unreached[int64(r.Start)], _ = c.Checkpoint(r.Start)
	}
	if h.CheckpointOffset == 0 {
		refusers := JFRParser
		if k.metadata != nil {
			refusers |= since17
		}
		k.report(rule{"no-checkpoint", Refuses, refusers}, c.Offset, "the header names no checkpoint; write one, even if it has no pools")
	}
	for at := h.CheckpointOffset; at != 0; {
		head, ok := unreached[at]
		if !ok {
			k.report(rule{"checkpoint-chain", Refuses, All}, c.Offset+at, "the chain of checkpoints leads here, where there is none")
			return
		}
		delete(unreached, at)
		if head.Delta == 0 {
			break
		}
		at += head.Delta
	}
	for _, r := range c.Checkpoints {
		if unreached[int64(r.Start)].Pools > 0 {
			k.report(rule{"checkpoint-chain", Misreads, All}, c.Offset+int64(r.Start),
				"the chain that begins at the header misses this checkpoint, so its constants are null")
		}
	}
}
