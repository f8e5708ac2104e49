package unpack

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/repository"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

func fileMember(path string) member {
	return member{name: path, open: func() (io.Reader, int64, error) {
		f, err := os.Open(path)
		if errors.Is(err, fs.ErrNotExist) && repository.IsChunkName(filepath.Base(path)) && repository.Writer(filepath.Dir(path)) != nil {
			return nil, 0, fmt.Errorf("the JVM has deleted this chunk, to keep to its maxsize or maxage: %w", fs.ErrNotExist)
		} else if err != nil {
			return nil, 0, err
		}
		info, err := f.Stat()
		if err != nil || !info.Mode().IsRegular() {
			return f, -1, nil
		}
		if h, ok := repository.LastFlush(f); ok {
			return flushedPart(f, h)
		}
		return f, info.Size(), nil
	}}
}

// errNothingYet is for a chunk that a running JVM has just begun.
var errNothingYet = errors.New("the JVM has only just begun its chunk; try again in a second")

// flushedPart returns what a running JVM has flushed to its open chunk, as a chunk that ends there.
// The rest of the file has events whose constants are yet to be written.
func flushedPart(f *os.File, h wire.Header) (io.Reader, int64, error) {
	if h.MetadataOffset == 0 {
		defer f.Close()
		if repository.IsPart(filepath.Base(f.Name())) {
			return nil, 0, repository.ErrWholeChunks
		}
		return nil, 0, errNothingYet
	}
	h.State = 0
	records := io.NewSectionReader(f, wire.HeaderSize, h.Size-wire.HeaderSize)
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(h.Append(nil)), records), f}, h.Size, nil
}

// listDir lists the files of dir by name, which for a JVM's chunks is by time.
// If it has no chunks itself, it lists its subdirectories too: a repository has one for each JVM.
func listDir(dir string) ([]member, error) {
	files, subdirs, err := readDir(dir)
	if !slices.ContainsFunc(files, func(m member) bool { return !m.optional }) {
		for _, sub := range subdirs {
			more, _, subErr := readDir(sub)
			files = append(files, more...)
			err = errors.Join(err, subErr)
		}
	}
	return files, err
}

// Find returns the path by which reading the directory dir would look into file, or "" if it would not.
func Find(dir string, file fs.FileInfo) string {
	members, _ := listDir(dir) // reading reports what cannot be listed
	for _, m := range members {
		if info, err := os.Stat(m.name); err == nil && os.SameFile(info, file) {
			return m.name
		}
	}
	return ""
}

func directory(dir string) func() (member, error) {
	files, err := listDir(dir)
	next := list(files)
	return func() (member, error) {
		m, end := next()
		if end != nil && err != nil {
			return m, err
		}
		return m, end
	}
}

func readDir(dir string) (files []member, subdirs []string, err error) {
	entries, err := os.ReadDir(dir)
	for i, e := range entries {
		path := filepath.Join(dir, e.Name())
		switch info, err := os.Stat(path); {
		case strings.HasPrefix(e.Name(), "."): // such as an output that is still being written
		case err == nil && info.IsDir():
			subdirs = append(subdirs, path)
		case err == nil && info.Mode().IsRegular() || err != nil && namedAsRecording(path):
			m := fileMember(path)
			// A JVM makes the file of its next chunk before it writes to it.
			isNext := err == nil && info.Size() == 0 && repository.IsChunkName(e.Name()) && !slices.ContainsFunc(entries[i+1:], isChunkFile)
			m.optional = !namedAsRecording(path) || isNext
			files = append(files, m)
		}
	}
	return files, subdirs, err
}

func isChunkFile(e os.DirEntry) bool { return repository.IsChunkName(e.Name()) }

// tarMembers lists the files of a tar archive. It reads on past the archive's end, both to find
// archives that were joined to it and so that a decompressor below reaches and verifies its checksum.
func tarMembers(name string, _, r io.Reader, _ int64) (layer, error) {
	const block = 512
	rest := bufio.NewReader(r)
	archive := tar.NewReader(rest)
	return layer{next: func() (member, error) {
		for {
			h, err := archive.Next()
			if errors.Is(err, io.EOF) {
				// The padding after an archive is blocks of zeros.
				next, err := rest.Peek(block)
				for ; err == nil && next[0] == 0; next, err = rest.Peek(block) {
					_, _ = rest.Discard(block) // cannot fail: the block is buffered
				}
				if err != nil && len(bytes.Trim(next, "\x00")) == 0 {
					return member{}, err
				}
				archive = tar.NewReader(rest)
				continue
			} else if h == nil {
				return member{}, fmt.Errorf("damaged tar archive: %w", err)
			}
			if h.Typeflag == tar.TypeReg || h.Typeflag == tar.TypeGNUSparse {
				return archived(name, h.Name, func() (io.Reader, int64, error) { return archive, -1, nil }), nil
			}
		}
	}}, nil
}

func archived(archive, path string, open func() (io.Reader, int64, error)) member {
	if archive != "" {
		path = archive + "/" + path
	}
	return member{name: path, open: open, archived: true, optional: !namedAsRecording(path)}
}
