package unpack

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// ErrEmpty is the cause given for a file with no bytes.
var ErrEmpty = errors.New("not a JFR recording: the file is empty")

const sniffBytes = 4 << 10

// A format is what a stream seems to be. The zero format is unknown.
type format struct {
	what       string
	magic      string
	at         int
	recording  bool
	decompress func(*bufio.Reader) (io.ReadCloser, error) // the result stops where data of another format begins
	members    func(name string, raw, r io.Reader, size int64) (layer, error)
}

var formats = []format{
	{magic: wire.Magic, recording: true},
	{what: "gzip data", magic: gzipMagic, decompress: openGzip},
	{what: "zstd data", magic: "\x28\xb5\x2f\xfd", decompress: openZstd},
	{what: "zstd data", magic: "\x50\x2a\x4d\x18", decompress: openZstd}, // a skippable frame, as pzstd writes first
	{what: "lz4 data", magic: "\x04\x22\x4d\x18", decompress: openLZ4},
	{what: "lz4 data", magic: "\x02\x21\x4c\x18", decompress: openLZ4},
	{what: "zip archive", magic: zipEntryMagic, members: zipMembers},
	{what: "zip archive", magic: zipEndMagic, members: zipMembers},
	{what: "tar archive", magic: "ustar", at: 257, members: tarMembers},

	{what: "a Java heap dump", magic: "JAVA PROFILE "},
	{what: "a Git LFS pointer (run git lfs pull)", magic: "version https://git-lfs"},
	{what: "a recording that a shell's redirection re-encoded as UTF-16", magic: "\xff\xfeF\x00L\x00R\x00"},
	{what: "a recording in base64 (decode it first)", magic: "RkxSAA"},
	{what: "xz data (decompress it first)", magic: "\xfd7zXZ\x00"},
	{what: "bzip2 data (decompress it first)", magic: "BZh"},
	{what: "a 7z archive (extract it first)", magic: "7z\xbc\xaf"},
	{what: "a program or a core dump", magic: "\x7fELF"},
	{what: "a Java class file", magic: "\xca\xfe\xba\xbe"},
	{what: "perf data", magic: "PERFILE2"},
	{what: "a PDF document", magic: "%PDF-"},
	{what: "a PNG image", magic: "\x89PNG"},
	{what: "text", magic: "\xff\xfe"},
}

const empty = "empty"

func byMagic(head []byte) (format, bool) {
	for _, f := range formats {
		if len(head) > f.at && bytes.HasPrefix(head[f.at:], []byte(f.magic)) {
			return f, true
		}
	}
	return format{}, false
}

func sniff(head []byte) format {
	if f, ok := byMagic(head); ok {
		return f
	}
	isBinary := func(c byte) bool { return c < '\a' || c > '\r' && c < '\x1b' }
	lower := bytes.ToLower(head)
	switch {
	case len(head) == 0:
		return format{what: empty}
	case bytes.HasPrefix([]byte(wire.Magic), head):
		return format{recording: true}
	case slices.ContainsFunc(head, isBinary):
		return format{}
	case bytes.Contains(lower, []byte("<!doctype html")) || bytes.Contains(lower, []byte("<html")):
		return format{what: "an HTML page"}
	case bytes.Contains(lower, []byte("][gc")):
		return format{what: "text (a GC log)"}
	}
	return format{what: "text"}
}

func (f format) refusal() error {
	if f.what == empty {
		return ErrEmpty
	}
	return fmt.Errorf("not a JFR recording: it seems to be %s", f.what)
}
