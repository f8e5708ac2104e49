// Package parquet exports recordings into a directory tree with a folder of Parquet files for each table.
//
// Any number of processes can export into one tree. A file is named for the
// content of its recording, so names never clash and a second export of a
// recording replaces the first. Files are written in a hidden folder, and
// renamed into place once all of them are complete.
package parquet

import (
	"fmt"
	"os"
	"slices"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/query/pass"
)

// A Tree is one export into a directory.
type Tree struct {
	stage      *stage
	limits     limits
	recordings []*recording
}

// Create begins an export into dir, making it if need be. The tree must be closed.
func Create(dir string) (*Tree, error) {
	s, err := newStage(dir)
	if err != nil {
		return nil, err
	}
	return &Tree{stage: s, limits: defaultLimits}, nil
}

// Close removes whatever has not been committed. It may be called from another goroutine.
func (t *Tree) Close() { t.stage.remove() }

// An Outcome says what became of one recording.
type Outcome struct {
	Rows     int64
	Repeated bool // an earlier input had the same content, so this one is left out
}

// Add stages the tables of a recording, whose recording column holds name.
func (t *Tree) Add(r pass.Source, name string, o *export.Options) (Outcome, error) {
	rec := &recording{events: newWriter(t.stage, t.limits), derived: newWriter(t.stage, t.limits)}
	var err error
	if rec.digest, err = export.Tables(r, name, o, rec); err == nil {
		err = rec.finish()
	}
	rows := rec.events.rows + rec.derived.rows
	repeated := slices.ContainsFunc(t.recordings, func(other *recording) bool { return other.digest == rec.digest })
	if err == nil && !repeated && rows > 0 {
		t.recordings = append(t.recordings, rec)
	}
	return Outcome{rows, repeated}, err
}

// Commit moves the staged files into their folders, and reports whether they replaced any
// of an earlier export. If it fails, or the tree is closed meanwhile, it leaves the folders as they were.
func (t *Tree) Commit() (replaced bool, err error) {
	s := t.stage
	s.mu.Lock()
	defer s.mu.Unlock()
	root, err := os.OpenRoot(s.tree)
	if err != nil {
		return false, err
	}
	defer root.Close()
	c := commit{root: root, stage: s}
	if err = c.apply(t.recordings); err == nil {
		return c.replaced, nil
	}
	if c.rollBack() != nil {
		s.precious = true
		err = fmt.Errorf("%w; some earlier files could not be put back, and are in %s", err, s.name)
	}
	return false, fmt.Errorf("%s: %w", s.tree, err)
}
