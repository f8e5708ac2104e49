// Package repository finds and follows the directory in which a running JVM keeps its chunks.
// It only reads files and /proc: it needs no JDK, and the JVM does not notice it.
package repository

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A repository is named for its time and the JVM's process, and a chunk for its time. Either may have a counter after that.
var (
	directoryName = regexp.MustCompile(`^\d{4}(?:_\d\d){5}_(\d+)(?:_\d+)?$`)
	chunkName     = regexp.MustCompile(`^\d{4}(?:_\d\d){5}(?:_\d+)*\.jfr$`)
)

// IsChunkName reports whether a JVM could have given a file of its repository this name.
func IsChunkName(name string) bool { return chunkName.MatchString(name) }

// JDK 8 and 11 write the open chunk under this ending, beside an empty file that it replaces when it ends.
const partSuffix = ".part"

// finishedName returns the name that a chunk's file has once the chunk has ended.
func finishedName(name string) string {
	if base, ok := strings.CutSuffix(name, partSuffix); ok {
		return base + ".jfr"
	}
	return name
}

// ErrWholeChunks says why the open chunk of an older JVM cannot be read.
var ErrWholeChunks = fmt.Errorf("%w; before JDK 14 a chunk can be read only once it has ended, which jcmd PID JFR.dump brings about", wire.ErrUnfinished)

// WritesWholeChunks reports whether dir is the repository of such a JVM.
func WritesWholeChunks(dir string) bool { return holds(dir, IsPart) }

// IsPart reports whether name is that of the open chunk of such a JVM.
func IsPart(name string) bool {
	return strings.HasSuffix(name, partSuffix) && IsChunkName(finishedName(name))
}

// HasChunks reports whether dir holds a file that is named as a JVM's chunk.
func HasChunks(dir string) bool { return holds(dir, IsChunkName) }

func holds(dir string, wanted func(name string) bool) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return wanted(e.Name()) })
}

// Locate returns the repository that dir stands for: dir itself, or the one in it if it is the place where
// JVMs make theirs. Of several it takes that of a running JVM, or else the newest. It returns "" if there is none yet.
func Locate(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	var all, running []string
	hasRecordings := false
	for _, e := range entries {
		if IsChunkName(e.Name()) {
			return dir, nil
		}
		hasRecordings = hasRecordings || strings.HasSuffix(e.Name(), ".jfr")
		// As it starts, a JVM makes an empty repository and deletes it again, to see whether it may.
		if path := filepath.Join(dir, e.Name()); e.IsDir() && directoryName.MatchString(e.Name()) && HasChunks(path) {
			all = append(all, path)
			if Writer(path) != nil {
				running = append(running, path)
			}
		}
	}
	switch {
	case len(running) > 1:
		return "", fmt.Errorf("several JVMs are recording there; choose one of %s", strings.Join(running, ", "))
	case len(running) == 1:
		return running[0], nil
	case len(all) > 0:
		return slices.Max(all), nil
	case hasRecordings || directoryName.MatchString(filepath.Base(dir)):
		return dir, nil
	}
	return "", nil
}

var (
	errNoHeader = errors.New("the header is not written yet")
	errForeign  = errors.New("not a chunk that can be followed: its header is damaged, or of another format")
	errOld      = errors.New("format 0.9 (Oracle JDK 7 and 8) cannot be followed, but its finished chunks can be read")
)

// readHeader returns the header of the chunk at an offset, which its JVM may be rewriting at this very moment.
func readHeader(f io.ReaderAt, offset int64) (wire.Header, error) {
	const beingRewritten = 255
	var first, second [wire.HeaderSize]byte
	for _, b := range [][]byte{first[:], second[:]} {
		if _, err := f.ReadAt(b, offset); errors.Is(err, io.EOF) {
			return wire.Header{}, errNoHeader
		} else if err != nil {
			return wire.Header{}, err
		}
	}
	switch h := wire.ParseHeader(first[:]); {
	case wire.IsOld(first[:]):
		return h, errOld
	case !bytes.HasPrefix(first[:], []byte(wire.Magic)):
		return h, errForeign
	case first != second || h.State == beingRewritten || h.Size == 0 || h.State == 0 && h.CheckpointOffset == 0:
		return h, errNoHeader // format 2.0 fills it in only when the chunk ends
	case !wire.Sound(first[:]) || h.Size < wire.HeaderSize:
		return h, errForeign
	default:
		return h, nil
	}
}

// LastFlush returns the header of the file f if that is the open chunk of a JVM which is running on this machine.
// The header is zero if nothing in the file can be read yet.
func LastFlush(f *os.File) (wire.Header, bool) {
	if !IsChunkName(finishedName(filepath.Base(f.Name()))) {
		return wire.Header{}, false
	}
	h, err := readHeader(f, 0)
	if err == nil && h.Finished() || err != nil && !errors.Is(err, errNoHeader) || Writer(filepath.Dir(f.Name())) == nil {
		return wire.Header{}, false
	}
	const tries = 20 // rewriting the header takes microseconds
	for i := 0; i < tries && errors.Is(err, errNoHeader); i++ {
		time.Sleep(time.Millisecond)
		h, err = readHeader(f, 0)
	}
	if err != nil {
		return wire.Header{}, true
	}
	return h, true
}
