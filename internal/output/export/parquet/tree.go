// Package parquet exports recordings into a directory tree with a folder of Parquet files for each table.
//
// Any number of processes can export into one tree. A file is named for the
// content of its recording, so names never clash and a second export of a
// recording replaces the first. Files are written in a hidden folder, and
// renamed into place once all of them are complete.
package parquet

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
	rec := newRecording(t.stage, t.limits)
	var err error
	if rec.digest, err = export.Tables(r, name, o, rec); err == nil {
		err = rec.finishAll()
	}
	repeated := slices.ContainsFunc(t.recordings, func(other *recording) bool { return other.digest == rec.digest })
	if err == nil && !repeated && rec.rows > 0 {
		t.recordings = append(t.recordings, rec)
	}
	return Outcome{rec.rows, repeated}, err
}

// Commit moves the staged files into their folders, and reports whether they replaced
// any of an earlier export. If it fails, it takes back what it had added.
func (t *Tree) Commit() (replaced bool, err error) {
	t.stage.mu.Lock()
	defer t.stage.mu.Unlock()
	// Through a Root, not even a symbolic link in the tree leads outside it.
	root, err := os.OpenRoot(t.stage.tree)
	if err != nil {
		return false, err
	}
	defer root.Close()
	c := commit{root: root}
	if err = c.plan(t.recordings); err == nil {
		err = c.apply()
	}
	if err != nil {
		for _, name := range slices.Backward(c.added) {
			_ = root.Remove(name) // a folder stays if another export has a file in it by now
		}
		return false, fmt.Errorf("%s: %w", t.stage.tree, err)
	}
	return c.replaced, nil
}

// A commit is the changes to the tree. Those that replace or remove a file
// cannot be taken back, so they come last, when little can still fail.
type commit struct {
	root               *os.Root
	fresh, overwriting []move
	stale, added       []string
	replaced           bool
}

type move struct{ from, to string }

func (c *commit) exists(name string) bool {
	_, err := c.root.Lstat(name)
	return err == nil
}

func (c *commit) plan(recordings []*recording) error {
	entries, err := fs.ReadDir(c.root.FS(), ".")
	if err != nil {
		return err
	}
	folders := newFolders(entries)
	for _, rec := range recordings {
		for _, id := range rec.tables {
			if err := c.planTable(folders.of(id), rec.digest, rec.parts[id]); err != nil {
				return err
			}
		}
	}
	c.replaced = len(c.overwriting)+len(c.stale) > 0
	return nil
}

func (c *commit) planTable(folder, digest string, parts []string) error {
	if len(parts) > 0 {
		if err := c.root.Mkdir(folder, 0o777); err == nil {
			c.added = append(c.added, folder)
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	for i := 0; ; i++ {
		name := filepath.Join(folder, fmt.Sprintf("%s-%d.parquet", digest, i))
		switch exists := c.exists(name); {
		case i < len(parts) && exists:
			c.overwriting = append(c.overwriting, move{parts[i], name})
		case i < len(parts):
			c.fresh = append(c.fresh, move{parts[i], name})
		case exists: // the earlier export had more parts, or other filters
			c.stale = append(c.stale, name)
		default:
			return nil
		}
	}
}

func (c *commit) apply() error {
	for i, m := range slices.Concat(c.fresh, c.overwriting) {
		if err := c.root.Rename(m.from, m.to); err != nil {
			return err
		}
		if i < len(c.fresh) {
			c.added = append(c.added, m.to)
		}
	}
	for _, name := range slices.Backward(c.stale) {
		if err := c.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
