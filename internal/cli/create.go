package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// This file writes outputs that must not replace anything.

// ErrExists is wrapped by the error for an output whose name is taken.
var ErrExists = errors.New("already exists")

// CheckNew refuses a name that is taken, even by a link that leads nowhere.
func CheckNew(name string) error {
	if name == "" {
		return errors.New("the name of the file to write is empty")
	}
	if _, err := os.Lstat(name); err == nil && name != "-" {
		return fmt.Errorf("%s: %w", name, ErrExists)
	}
	return nil
}

// WriteNew is like [WriteCompressed], but refuses a name that is taken.
func WriteNew(name string, write func(io.Writer) error) error {
	if name == "-" {
		return write(os.Stdout)
	}
	if err := CheckNew(name); err != nil {
		return err
	}
	return CreateFiles(filepath.Dir(name), name, func(scratch string) ([]Move, error) {
		f, err := CreateTemporary(filepath.Join(scratch, "output"))
		if err != nil {
			return nil, err
		}
		return []Move{{f.Name(), name}}, closeAfter(f, compress(f, name, write))
	})
}

// A Move gives a finished file its name.
type Move struct{ From, To string }

// CreateFiles calls fill to write files in a scratch folder within dir, and then moves them into place.
// Either all appear or none, and none replaces anything. Errors about the folder and its files speak of label instead.
// fill opens its files with [CreateTemporary] or [OpenTemporary].
func CreateFiles(dir, label string, fill func(scratch string) ([]Move, error)) error {
	scratch := tempName(dir)
	remove := func() { _ = os.RemoveAll(scratch) } // the outcome of the command is the one to report
	var moving sync.Mutex
	defer OnInterrupt(func() {
		moving.Lock() // for good, so that the process ends before the first move or after the last
		remove()
	})()
	defer remove()

	var moves []Move
	err := os.Mkdir(scratch, 0o777)
	if err == nil {
		moves, err = fill(scratch)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(e.Path, scratch) {
		return fmt.Errorf("%s: %w", label, e.Err)
	} else if err != nil {
		return err
	}

	moving.Lock()
	defer moving.Unlock()
	for i, m := range moves {
		if err := moveToNew(m); err != nil {
			for _, done := range moves[:i] {
				_ = os.Remove(done.To)
			}
			return err
		}
	}
	return nil
}

// moveToNew first claims the name with an empty file, since renaming replaces whatever has it.
// A hard link would do both in one step, but not on every file system.
func moveToNew(m Move) error {
	f, err := os.OpenFile(m.To, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s: %w", m.To, ErrExists)
	} else if err != nil {
		return renamed(err, m.To, m.To)
	}
	if err = f.Close(); err == nil {
		err = os.Rename(m.From, m.To)
	}
	if err != nil {
		_ = os.Remove(m.To)
	}
	return err
}
