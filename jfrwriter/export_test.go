package jfrwriter

// SetOverrun replaces maxOverrun.
func (w *Writer) SetOverrun(bytes int) { w.overrun = bytes }
