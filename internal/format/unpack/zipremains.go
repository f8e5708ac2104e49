package unpack

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
)

var errNoDirectory = errors.New("damaged zip archive: it does not end with its directory")

// A zipHeader stands in front of each member, and is followed by its name.
type zipHeader struct {
	_                 [6]byte
	Flags, Method     uint16
	_                 [8]byte
	Stored, _         uint32
	NameLen, ExtraLen uint16
}

// zipRemains finds the members of an archive that was cut, by their headers.
func zipRemains(name string, archive io.Reader) func() (member, error) {
	r := bufio.NewReader(archive)
	var content io.Reader = bytes.NewReader(nil)
	return func() (member, error) {
		// Skip the rest of the previous member. If it is damaged, the search for the next header starts where reading it failed.
		_, _ = io.Copy(io.Discard, content)
		_, _ = io.Copy(io.Discard, upTo{r, []string{zipEntryMagic}})
		var h zipHeader
		if binary.Read(r, binary.LittleEndian, &h) != nil {
			return member{}, errNoDirectory
		}
		path := make([]byte, int(h.NameLen)+int(h.ExtraLen))
		if _, err := io.ReadFull(r, path); err != nil {
			return member{}, errNoDirectory
		}
		content = h.content(r)
		return archived(name, string(path[:h.NameLen]), func() (io.Reader, int64, error) {
			if h.Flags&zipEncrypted != 0 {
				return nil, 0, errEncrypted
			}
			return struct{ io.Reader }{content}, -1, nil
		}), nil
	}
}

func (h *zipHeader) content(r *bufio.Reader) io.Reader {
	const descriptorMagic, directoryMagic = "PK\x07\x08", "PK\x01\x02"
	switch {
	case h.Method == zip.Deflate && h.Flags&zipEncrypted == 0:
		return flate.NewReader(r)
	case h.Stored == 0 || h.Stored == math.MaxUint32: // the size follows the content, or needs 64 bits
		return upTo{r, []string{descriptorMagic, zipEntryMagic, directoryMagic}}
	}
	return io.LimitReader(r, int64(h.Stored))
}

// An upTo reader ends in front of the first of some magic numbers.
type upTo struct {
	src    *bufio.Reader
	magics []string
}

func (u upTo) Read(p []byte) (int, error) {
	b, err := u.src.Peek(min(len(p)+len(zipEntryMagic), u.src.Size()))
	n := len(b)
	if err == nil {
		n -= len(zipEntryMagic) - 1 // the last bytes may be the start of a magic number
	}
	for _, magic := range u.magics {
		if i := bytes.Index(b, []byte(magic)); i >= 0 {
			n = min(n, i)
		}
	}
	if n == 0 {
		return 0, io.EOF
	}
	return u.src.Read(p[:min(n, len(p))])
}
