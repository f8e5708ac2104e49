package unpack

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

const gzipMagic = "\x1f\x8b\x08"

// gzipMembers reads gzip members for as long as one follows another.
type gzipMembers struct {
	*gzip.Reader
	src *bufio.Reader
}

func openGzip(src *bufio.Reader) (io.ReadCloser, error) {
	z, err := gzip.NewReader(src)
	if err != nil {
		return nil, err
	}
	return gzipMembers{z, src}, nil
}

func (z gzipMembers) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil && len(p) > 0 {
		z.Multistream(false)
		if n, err = z.Reader.Read(p); errors.Is(err, io.EOF) && n > 0 {
			return n, nil // before looking for the next member, which on a pipe may be long in coming
		} else if errors.Is(err, io.EOF) {
			if next, _ := z.src.Peek(len(gzipMagic)); string(next) == gzipMagic {
				err = z.Reset(z.src)
			}
		}
	}
	return n, err
}

func openLZ4(src *bufio.Reader) (io.ReadCloser, error) {
	in := &lagging{src: src}
	return frames{io.NopCloser(lz4.NewReader(in)), in, lz4.ErrInvalidFrame}, nil
}

func openZstd(src *bufio.Reader) (io.ReadCloser, error) {
	const largestWindow = 128 << 20 // what the zstd tool accepts by default
	in := &lagging{src: src}
	d, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	if err != nil {
		return nil, err
	}
	return frames{d.IOReadCloser(), in, zstd.ErrMagicMismatch}, nil
}

// frames wraps an lz4 or zstd decoder. Where data of another format follows, such a decoder
// reads its magic number and fails with the error in foreign, which frames turns into io.EOF.
type frames struct {
	io.ReadCloser
	in      *lagging
	foreign error
}

func (f frames) Read(p []byte) (int, error) {
	n, err := f.ReadCloser.Read(p)
	if errors.Is(err, f.foreign) {
		return n, io.EOF
	} else if errors.Is(err, io.EOF) {
		f.in.leave(0)
	}
	return n, err
}

// A lagging reader does not consume from src the last four bytes that it has returned.
// If they turn out to be another format's magic number, the next decoder still finds them there.
type lagging struct {
	src  *bufio.Reader
	left int
}

func (l *lagging) Read(p []byte) (int, error) {
	const magicBytes = 4
	b, err := l.src.Peek(min(l.left+len(p), l.src.Size()))
	n := copy(p, b[l.left:])
	l.left += n
	l.leave(min(l.left, magicBytes))
	return n, err
}

// leave consumes all but the last n of the bytes that Read has returned.
func (l *lagging) leave(n int) {
	_, _ = l.src.Discard(l.left - n) // cannot fail: the bytes are buffered
	l.left = n
}
