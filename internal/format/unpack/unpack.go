// Package unpack finds the raw recordings in what users bring: files,
// directories, archives and compressed streams. It goes by content, not by name.
package unpack

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A Recording is one stream of chunks.
type Recording struct {
	Name   string    // the input's name, followed by the path within it
	Reader io.Reader // valid until the next call of Next; nil if Bytes is set
	Bytes  []byte
	Size   int64 // -1 if unknown
}

// An Error says why an input, or a member of it, holds no recording.
type Error struct {
	Name string
	Err  error
}

func (e *Error) Error() string { return e.Name + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// An Input yields the recordings of one file, directory or stream.
type Input struct {
	name    string
	stack   []layer
	found   bool
	awaited bool   // a running JVM has begun a chunk in it
	what    string // the outermost container of several members, if any
	err     error  // see Err
}

// A layer is an open container. One that holds a single stream has no next.
type layer struct {
	next  func() (member, error)
	close func() error
	depth int    // of its members
	what  string // the archive or compression that it is, if any
}

type member struct {
	name     string
	open     func() (io.Reader, int64, error) // an io.Closer is closed after use
	bytes    []byte                           // the content, if it is in memory
	archived bool                             // it lies in an archive, so failing to read it means damaged data, not an I/O error
	optional bool                             // skipped if it is not a recording
}

// maxDepth is how many archives and compressions may lie around a recording. It stops an archive that contains itself.
const maxDepth = 12

var errTooDeep = fmt.Errorf("%w: archives and compression nest too deeply (more than %d layers)", wire.ErrLimit, maxDepth)

func newInput(m member) *Input {
	return &Input{name: m.name, stack: []layer{{next: list([]member{m})}}}
}

// Path returns the input for a file or a directory.
func Path(name string) *Input {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return &Input{name: name, stack: []layer{{next: directory(name)}}, what: "directory"}
	}
	return newInput(fileMember(name))
}

// Holds reports whether the file at path would be read as part of its directory.
func Holds(path string) bool {
	m := fileMember(path)
	m.optional = true
	in := newInput(m)
	defer in.Close()
	_, err := in.Next()
	return err == nil || namedAsRecording(path)
}

// Layers returns the archives and compression around the first recording in a file, from the outside in: "gzip data", "tar archive".
func Layers(path string) (layers []string) {
	in := newInput(fileMember(path))
	defer in.Close()
	if _, err := in.Next(); err != nil {
		return nil
	}
	for _, l := range in.stack {
		if l.what != "" {
			layers = append(layers, l.what)
		}
	}
	return layers
}

// Stream returns the input for r, which it does not close.
func Stream(name string, r io.Reader) *Input {
	return newInput(member{name: name, open: func() (io.Reader, int64, error) {
		return struct{ io.Reader }{r}, -1, nil
	}})
}

// Bytes returns the input for b.
func Bytes(name string, b []byte) *Input {
	return newInput(member{name: name, bytes: b, open: func() (io.Reader, int64, error) {
		return bytes.NewReader(b), int64(len(b)), nil
	}})
}

// Name returns the name that the input was opened with.
func (in *Input) Name() string { return in.name }

// Err returns the I/O error, if any, in opening the input or in reading one of its files or streams.
// If there is one, it is the cause of what Next reported, and the data itself may be sound.
func (in *Input) Err() error { return in.err }

// Next returns the next recording, or [io.EOF].
// Any other error is an [*Error], after which Next goes on with the next member.
func (in *Input) Next() (Recording, error) {
	for len(in.stack) > 0 {
		top := in.stack[len(in.stack)-1]
		if top.next == nil {
			in.pop()
			continue
		}
		m, err := top.next()
		if err != nil {
			in.pop()
			if errors.Is(err, io.EOF) {
				continue
			}
			m.name = in.name
		} else {
			var rec Recording
			if rec, err = in.enter(m, top.depth); err == nil && rec.Reader == nil && rec.Bytes == nil {
				continue
			} else if err == nil {
				in.found = true
				return rec, nil
			}
		}
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == m.name {
			err = pathErr.Err
		}
		in.found = true
		return Recording{}, &Error{m.name, err}
	}
	if !in.found {
		if in.found = true; in.awaited {
			return Recording{}, &Error{in.name, errNothingYet}
		}
		return Recording{}, &Error{in.name, fmt.Errorf("this %s holds no JFR recording", in.what)}
	}
	return Recording{}, io.EOF
}

// enter opens m, which lies within depth layers, and peels off its compression. It returns no
// recording if m is an archive, whose members come next, or if m is optional and not a recording.
func (in *Input) enter(m member, depth int) (Recording, error) {
	if bytes.HasPrefix(m.bytes, []byte(wire.Magic)) && !hasCompressedPart(m.bytes) {
		return Recording{Name: m.name, Bytes: m.bytes, Size: int64(len(m.bytes))}, nil
	}
	r, size, err := m.open()
	if errors.Is(err, errNothingYet) && m.name != in.name {
		in.awaited = true
		return Recording{}, nil
	} else if err != nil {
		if m.name == in.name && !m.archived {
			in.err = err
		}
		return Recording{}, err
	}
	for isSource := !m.archived; ; isSource, size, depth = false, -1, depth+1 {
		closer, _ := r.(io.Closer)
		if closer == nil {
			closer = io.NopCloser(r)
		}
		in.stack = append(in.stack, layer{close: closer.Close})
		from := &sticky{r: r}
		if isSource {
			from.failure = &in.err
		}
		buffered := bufio.NewReaderSize(from, 8*sniffBytes)
		head, readErr := peek(buffered)
		switch f := sniff(head); {
		case len(head) == 0 && readErr != nil && !errors.Is(readErr, io.EOF):
			return Recording{}, readErr
		case f.recording || f.what == "" && !m.optional:
			// Data of no known format may be a recording whose beginning is damaged.
			parts := &joined{src: buffered, source: from}
			if size >= 0 {
				parts.file, _ = r.(*os.File)
			}
			in.stack = append(in.stack, layer{close: parts.Close})
			return Recording{Name: m.name, Reader: parts, Size: size}, nil
		case depth == maxDepth && (f.decompress != nil || f.members != nil):
			return Recording{}, errTooDeep
		case f.decompress != nil:
			r, in.stack[len(in.stack)-1].what = &joined{src: buffered}, f.what
		case f.members != nil:
			return Recording{}, in.pushArchive(f, m.name, r, buffered, size, depth+1)
		case m.optional:
			return Recording{}, nil
		default:
			return Recording{}, f.refusal()
		}
	}
}

// peek returns the first bytes of r. If they begin a recording or compressed data it asks
// for no more, since that could block on a recording that is still being written.
func peek(r *bufio.Reader) ([]byte, error) {
	head, err := r.Peek(len(wire.Magic))
	if f, _ := byMagic(head); err != nil || f.recording || f.decompress != nil {
		return head, err
	}
	return r.Peek(sniffBytes)
}

// A sticky reader repeats its first error. A [bufio.Reader] reports an error only once,
// so one that Peek has met would otherwise be lost to the Read that follows.
type sticky struct {
	r       io.Reader
	err     error
	failure *error // if not nil, it is set to any error but io.EOF itself
}

func (s *sticky) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	if s.failure != nil && s.err != nil && s.err != io.EOF { //nolint:errorlint // a wrapped EOF is a lost connection
		*s.failure = s.err
	}
	return n, s.err
}

func (in *Input) pushArchive(f format, name string, raw, r io.Reader, size int64, depth int) error {
	if in.what == "" {
		in.what = f.what
	}
	l, err := f.members(name, raw, r, size)
	if err != nil {
		return fmt.Errorf("damaged %s: %w", f.what, err)
	}
	l.depth, l.what = depth, f.what
	in.stack = append(in.stack, l)
	return nil
}

func (in *Input) pop() {
	top := in.stack[len(in.stack)-1]
	in.stack = in.stack[:len(in.stack)-1]
	if top.close != nil {
		_ = top.close() // nothing was written, and reading has reported any fault
	}
}

// Close releases every open file.
func (in *Input) Close() {
	for len(in.stack) > 0 {
		in.pop()
	}
	in.found = true
}

func list(members []member) func() (member, error) {
	return func() (m member, err error) {
		if len(members) == 0 {
			return m, io.EOF
		}
		m, members = members[0], members[1:]
		return m, nil
	}
}

var recordingName = regexp.MustCompile(`(?i)(\.jfr(\.(gz|zst|lz4|zip|xz|bz2|7z))?|\.part)$`)

// namedAsRecording reports whether name is that of a recording.
// A member with such a name is reported, not skipped, if it holds something else.
func namedAsRecording(name string) bool {
	base := name[strings.LastIndexAny(name, `/\`)+1:]
	resourceFork := strings.HasPrefix(base, "._")
	return recordingName.MatchString(base) && !resourceFork
}
