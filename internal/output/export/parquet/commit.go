package parquet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// A commit moves staged files into the tree. It keeps the files that they
// replace in the stage, so that it can take back every change until the last is made.
type commit struct {
	root     *os.Root // through which not even a symbolic link leads outside the tree
	stage    *stage
	undo     []func() error
	replaced bool
}

func (c *commit) apply(recordings []*recording) error {
	entries, err := fs.ReadDir(c.root.FS(), ".")
	if err != nil {
		return err
	}
	folders := newFolders(entries)
	for _, rec := range recordings {
		for _, name := range rec.derived.tables {
			if err := c.table(name, rec.digest, rec.derived.parts[name]); err != nil {
				return err
			}
		}
		for _, name := range rec.events.tables {
			if err := c.table(folders.of(name), rec.digest, rec.events.parts[name]); err != nil {
				return err
			}
		}
	}
	return nil
}

// table makes parts the files of one recording in a folder.
func (c *commit) table(folder, digest string, parts []string) error {
	if len(parts) > 0 {
		if err := c.root.Mkdir(folder, 0o777); err == nil {
			c.undoByRemoving(folder)
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	for i := 0; !c.stage.abandoned.Load(); i++ {
		name := filepath.Join(folder, fmt.Sprintf("%s-%d.parquet", digest, i))
		existed, err := c.keep(name)
		switch {
		case err != nil:
		case i < len(parts):
			if err = c.root.Rename(parts[i], name); err == nil && !existed {
				c.undoByRemoving(name)
			}
		case existed: // the earlier export had more parts, or other filters
			err = unlessGone(c.root.Remove(name))
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
	return errAbandoned
}

// keep saves the named file in the stage, and reports whether there was one.
func (c *commit) keep(name string) (existed bool, err error) {
	if info, err := c.root.Lstat(name); err != nil {
		return false, nil //nolint:nilerr // if it matters, renaming fails too
	} else if info.IsDir() {
		return false, fmt.Errorf("%s: is a directory", name)
	}
	// With a link, a query never finds the file missing. Not every file system has them.
	saved := filepath.Join(c.stage.name, strconv.Itoa(len(c.undo))+"-"+filepath.Base(name)+".old")
	if c.root.Link(name, saved) != nil {
		if err := c.root.Rename(name, saved); err != nil {
			return false, unlessGone(err)
		}
	}
	c.replaced = true
	c.undo = append(c.undo, func() error {
		now, _ := c.root.Lstat(name)
		if before, _ := c.root.Lstat(saved); os.SameFile(before, now) {
			return nil // it could not be replaced
		}
		return c.root.Rename(saved, name)
	})
	return true, nil
}

// unlessGone allows for another export of the same recording, which may have moved a file first.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (c *commit) undoByRemoving(name string) {
	c.undo = append(c.undo, func() error {
		_ = c.root.Remove(name) // a folder stays if another export has a file in it by now
		return nil
	})
}

// rollBack takes back the changes. It fails if an earlier file could not be put back.
func (c *commit) rollBack() (err error) {
	for _, undo := range slices.Backward(c.undo) {
		err = cmp.Or(err, undo())
	}
	return err
}
