package wire

import (
	"errors"
	"io"
	"slices"
)

// A window holds the bytes of a stream that have been read but not yet consumed.
type window struct {
	r      io.Reader // nil if buf is the whole stream, and belongs to the caller
	unread int64     // bytes still to come, going by the file's size; negative if unknown
	buf    []byte
	offset int64 // of buf[0] in the stream
	err    error // why reading stopped
}

// smallRead is how far the window reads ahead of need when it searches.
const smallRead = 64 << 10

// fill reads until the window holds n bytes, and reports whether it does.
// The buffer grows only with the bytes that exist, since n may come from a damaged header.
func (w *window) fill(n int) bool {
	const mostEmptyReads = 100 // as in package bufio
	for empty := 0; len(w.buf) < n && w.err == nil; {
		if len(w.buf) == cap(w.buf) || w.unread > 0 && cap(w.buf) < n && int64(cap(w.buf)-len(w.buf)) <= w.unread {
			w.grow(n)
		}
		got, err := w.r.Read(w.buf[len(w.buf):min(n, cap(w.buf))])
		w.buf = w.buf[:len(w.buf)+got]
		w.err = err
		w.unread -= int64(got)
		empty++
		if got > 0 {
			empty = 0
		} else if empty == mostEmptyReads && err == nil {
			w.err = io.ErrNoProgress
		}
	}
	return len(w.buf) >= n
}

func (w *window) grow(n int) {
	size := max(4*len(w.buf), smallRead)
	if w.unread >= 0 {
		size = len(w.buf) + int(min(w.unread, int64(n))) + 1
	}
	// The slack lets the next chunk, of about the same size, reuse the buffer.
	size = min(size, max(n, len(w.buf)+len(w.buf)/2))
	buf := make([]byte, 0, max(size+size/4, 4<<10))
	preferHugePages(buf[:size])
	w.buf = append(buf, w.buf...)
}

// adopt has the window read into spare, a buffer that take has returned before.
func (w *window) adopt(spare []byte) {
	if w.r != nil && len(w.buf) <= smallRead && cap(spare) > cap(w.buf) {
		w.buf = append(spare[:0], w.buf...)
	}
}

// take consumes n bytes. They are the caller's, and usually not copied.
func (w *window) take(n int) []byte {
	data, rest := w.buf[:n], w.buf[n:]
	switch {
	case w.r == nil:
		data = slices.Clip(data)
	case len(rest) > smallRead:
		data = slices.Clone(data)
	default:
		rest = slices.Clone(rest)
	}
	w.buf = rest
	w.offset += int64(n)
	return data
}

func (w *window) discard(n int) {
	if rest := w.buf[n:]; w.r != nil && len(rest) <= smallRead {
		w.buf = append(w.buf[:0], rest...) // which keeps the buffer for the next chunk
	} else {
		w.buf = rest
	}
	w.offset += int64(n)
}

// jump consumes n bytes without reading them, if the stream allows that.
func (w *window) jump(n int64) bool {
	rest := n - int64(len(w.buf))
	if j, ok := w.r.(Jumper); !ok || rest < 0 || w.err != nil || !j.Jump(rest) {
		return false
	}
	w.buf, w.offset, w.unread = w.buf[:0], w.offset+n, w.unread-rest
	return true
}

// abandon ends the stream here.
func (w *window) abandon() { w.buf, w.err = nil, io.EOF }

// failure returns the error that ended the stream, once, unless it was a clean end.
func (w *window) failure() error {
	err := w.err
	w.err = io.EOF
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
