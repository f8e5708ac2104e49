package unpack

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A joined reader decompresses files that were joined with cat, each of
// which may be compressed in its own way or not at all.
type joined struct {
	src  *bufio.Reader
	part io.ReadCloser // nil between parts
	what string        // the compression of part, if any

	// atDescriptor says that the last record of a chunk in format 0.9 follows part. Only that record knows where the chunk ends.
	atDescriptor bool

	file   *os.File  // what src reads, if that is a regular file
	source io.Reader // through which it does
}

// Jump implements [wire.Jumper].
func (j *joined) Jump(n int64) bool {
	if j.file == nil || j.what != "" {
		return false
	}
	at, err := j.file.Seek(0, io.SeekCurrent)
	if err != nil {
		return false
	}
	at += n - int64(j.src.Buffered())
	var around [1 + len(wire.Magic)]byte // the chunk's last byte shows that the file reaches so far
	if got, _ := j.file.ReadAt(around[:], at-1); got != 1 && string(around[1:max(got, 1)]) != wire.Magic {
		return false
	}
	if _, err := j.file.Seek(at, io.SeekStart); err != nil {
		return false
	}
	j.src.Reset(j.source)
	j.part = nil
	return true
}

func (j *joined) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil {
		if j.part == nil {
			if err = j.nextPart(); err != nil {
				break
			}
		}
		if n, err = j.part.Read(p); !errors.Is(err, io.EOF) {
			break
		}
		err = j.Close()
	}
	if err != nil && !errors.Is(err, io.EOF) && j.what != "" {
		err = fmt.Errorf("damaged %s: %w", j.what, err)
	}
	return n, err
}

func (j *joined) nextPart() error {
	head, err := j.src.Peek(wire.HeaderSize)
	atDescriptor := j.atDescriptor
	j.what, j.atDescriptor = "", false
	if len(head) == 0 {
		return err
	}
	if size := wire.DescriptorSize(head); atDescriptor && size > 0 {
		j.part = io.NopCloser(io.LimitReader(j.src, size))
		return nil
	}
	if f, _ := byMagic(head); f.decompress != nil {
		j.what = f.what
		j.part, err = f.decompress(j.src)
		return err
	}
	j.part = io.NopCloser(j.src)
	if size, isOld := wire.StatedDescriptorOffset(head); isOld {
		j.part, j.atDescriptor = io.NopCloser(io.LimitReader(j.src, size)), true
	} else if size := finishedSize(head); size > 0 {
		j.part = io.NopCloser(io.LimitReader(j.src, size))
	}
	return nil
}

// Close ends the current part.
func (j *joined) Close() error {
	part := j.part
	j.part = nil
	if part == nil {
		return nil
	}
	return part.Close()
}

// finishedSize returns the size of the chunk that begins b, or 0 if there is no telling where it ends.
func finishedSize(b []byte) int64 {
	if len(b) < wire.HeaderSize || string(b[:len(wire.Magic)]) != wire.Magic {
		return 0
	}
	if wire.IsOld(b) {
		return wire.OldSize(b)
	}
	if h := wire.ParseHeader(b); h.Finished() && h.Size >= wire.HeaderSize {
		return h.Size
	}
	return 0
}

// hasCompressedPart reports whether compressed data follows the chunks that begin b.
func hasCompressedPart(b []byte) bool {
	for size := finishedSize(b); size > 0 && size <= int64(len(b)); size = finishedSize(b) {
		b = b[size:]
	}
	f, _ := byMagic(b)
	return f.decompress != nil
}
