// Package spool makes temporary files that cannot outlive the process, however it ends.
package spool

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// New returns an empty file in the temporary directory. It cannot be opened by its name, and is gone once it is closed.
func New() (*os.File, error) {
	const flags = os.O_RDWR | os.O_CREATE | os.O_EXCL
	name := filepath.Join(os.TempDir(), "jfrkit-"+rand.Text()+".tmp")
	if runtime.GOOS == "windows" {
		const deleteOnClose = 0x04000000 // Windows does not remove a file while it is open
		return os.OpenFile(name, flags|deleteOnClose, 0o600)
	}
	f, err := os.OpenFile(name, flags, 0o600)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(name); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Copy returns such a file with all that r holds, and its size. The file's offset is at its end.
func Copy(r io.Reader) (*os.File, int64, error) {
	f, err := New()
	if err != nil {
		return nil, 0, err
	}
	size, err := io.Copy(f, r)
	if err != nil {
		_ = f.Close() // the failure to copy is the one to report
		return nil, 0, err
	}
	return f, size, nil
}
