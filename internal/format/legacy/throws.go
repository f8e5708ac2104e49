package legacy

import "bytes"

// An origin says whose code a symbol, a class, a method or the top of a stack is.
type origin uint8

const (
	notYetKnown origin = iota
	otherCode
	errorCode    // that of java.lang.Error
	recorderCode // that of the recorder's own packages
)

// repeatsError reports whether an event is the throw of an exception that comes from the constructor of an Error.
// The JVM records each Error as such and twice more as an exception. JDK Mission Control drops those two.
func (k *chunk) repeatsError(fields cursor, l *eventLayout, end int64) bool {
	if l.Name != exceptionThrow {
		return false
	}
	p, key := k.lookUp(&fields, fields.seek(l.from, "stackTrace"), end)
	return k.originOf(p, key, stackType) == errorCode
}

// originOf returns the origin of a constant, if it is of the wanted type.
func (k *chunk) originOf(p *pool, key uint32, wanted string) origin {
	if key == 0 || p.Name != wanted {
		return otherCode
	}
	e := k.entry(p, key)
	if e.origin != notYetKnown {
		return e.origin
	}
	switch c := k.cursorAt(e); wanted {
	case stackType:
		e.origin = k.originOfFrames(&c, c.seek(p.from, "frames"), e.time)
	case methodType:
		classes, class := k.member(p, e, "class")
		e.origin = k.originOf(classes, class, classType)
	case classType:
		symbols, name := k.member(p, e, "name")
		e.origin = k.originOf(symbols, name, symbolType)
	default:
		e.origin = originOfName(c.utf8())
	}
	return e.origin
}

// originOfFrames returns errorCode if one of the first two frames, not counting the recorder's, is in Error.
func (k *chunk) originOfFrames(c *cursor, frames *field, time int64) origin {
	if frames == nil || !frames.array || frames.inner == nil {
		return otherCode
	}
	found, seen := otherCode, 0
	for n := c.count(1); n > 0; n-- {
		frame := *c
		c.skipStruct(frames.inner)
		methods, method := k.lookUp(&frame, frame.seek(frames.inner, "method"), time)
		switch k.originOf(methods, method, methodType) {
		case recorderCode:
			continue
		case errorCode:
			found = errorCode
		}
		if seen++; seen == 2 {
			return found
		}
	}
	return otherCode
}

func originOfName(class []byte) origin {
	switch rest, inRecorder := bytes.CutPrefix(class, []byte("oracle/jrockit/jfr/")); {
	case string(class) == "java/lang/Error":
		return errorCode
	case inRecorder && bytes.Contains(rest, []byte("/")):
		return recorderCode
	}
	return otherCode
}
