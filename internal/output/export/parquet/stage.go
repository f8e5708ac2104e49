package parquet

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
)

// A stage is a hidden folder of the tree, in which files are written until the export is complete.
// It has one file open at a time, however many are being written.
type stage struct {
	tree, name string
	files      atomic.Int64
	abandoned  atomic.Bool // set before mu is taken, so that a commit turns back

	// mu lets an interrupt remove the stage between two writes, or once a commit has ended.
	mu       sync.Mutex
	madeTree bool
	precious bool // it has the only copy of some earlier file
	open     *os.File
	buffer   *bufio.Writer
}

var errAbandoned = errors.New("the export was interrupted")

func newStage(tree string) (*stage, error) {
	// Query engines pass over names that begin with a dot.
	s := &stage{tree: tree, name: ".jfrkit-" + rand.Text()[:10] + ".tmp", buffer: bufio.NewWriterSize(nil, 256<<10)}
	info, err := os.Stat(tree)
	if err == nil && !info.IsDir() {
		return nil, &fs.PathError{Op: "export to", Path: tree, Err: errors.New("not a directory")}
	}
	s.madeTree = err != nil
	if err := os.MkdirAll(filepath.Join(tree, s.name), 0o777); err != nil {
		return nil, &fs.PathError{Op: "export to", Path: tree, Err: errors.Unwrap(err)}
	}
	return s, nil
}

// A part is a staged file. Its name is relative to the tree.
type part struct {
	stage      *stage
	name, path string
}

func (s *stage) create() *part {
	name := filepath.Join(s.name, strconv.FormatInt(s.files.Add(1), 10)+".tmp")
	return &part{s, name, filepath.Join(s.tree, name)}
}

func (p *part) Write(b []byte) (int, error) {
	s := p.stage
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.open == nil || s.open.Name() != p.path {
		if err := s.closeLocked(); err != nil {
			return 0, err
		}
		f, err := os.OpenFile(p.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return 0, err
		}
		s.open = f
		s.buffer.Reset(f)
	}
	return s.buffer.Write(b)
}

// close writes out and closes the open file, if there is one.
func (s *stage) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closeLocked()
}

func (s *stage) closeLocked() error {
	if s.open == nil {
		return nil
	}
	f, err := s.open, s.buffer.Flush()
	s.open = nil
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	return err
}

// remove deletes the stage, and the tree too if it was made for nothing.
func (s *stage) remove() {
	s.abandoned.Store(true)
	s.mu.Lock()
	defer s.mu.Unlock()
	// What went wrong before says more than a failure to clean up would.
	_ = s.closeLocked()
	if !s.precious {
		_ = os.RemoveAll(filepath.Join(s.tree, s.name))
	}
	if s.madeTree {
		_ = os.Remove(s.tree) // fails unless it is empty
	}
}
