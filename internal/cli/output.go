package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// WriteFile calls write to fill the named file, which appears whole or not at all.
// The name "-" is standard output. The writer is not buffered.
// A file that is one of the inputs, or a chunk of an input directory, is refused.
func WriteFile(name string, inputs []string, write func(io.Writer) error) error {
	if name == "-" {
		if err := CheckStdout(inputs, false); err != nil {
			return err
		}
		return write(os.Stdout)
	}
	target := name
	existing, err := os.Stat(name)
	if err == nil {
		if existing.IsDir() {
			return fmt.Errorf("%s: is a directory", name)
		}
		if !existing.Mode().IsRegular() {
			return writeDevice(name, write)
		}
		if target, err = filepath.EvalSymlinks(name); err != nil {
			return err
		}
		if inputName(existing, inputs, false) != "" {
			return fmt.Errorf("%s: is also an input; choose another output name", name)
		}
		// A name such as /dev/stdout can lead to a file that the shell is appending to.
		for _, std := range []*os.File{os.Stdout, os.Stderr} {
			if leadsTo(name, std) {
				return write(std)
			}
		}
	}

	temp := tempName(filepath.Dir(target))
	remove := func() { _ = os.Remove(temp) } // the error that led here is the one to report
	defer OnInterrupt(remove)()
	mode := fs.FileMode(0o666)
	if existing != nil {
		mode = existing.Mode().Perm()
	}
	f, err := OpenTemporary(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return renamed(err, temp, name)
	}
	if existing != nil {
		_ = f.Chmod(mode) // restores bits that the umask cleared; may fail, as some file systems have no modes
	}
	err = closeAfter(f, write(f))
	if err == nil {
		err = os.Rename(temp, target)
	}
	if err != nil {
		remove()
	}
	return renamed(err, temp, name)
}

// OutputUsage is the help of a flag whose value goes to [WriteCompressed].
const OutputUsage = "the `file` to write, compressed if it ends in .gz or .zst; - for standard output"

// WriteCompressed is [WriteFile], but compresses if the name ends in .gz or .zst.
func WriteCompressed(name string, inputs []string, write func(io.Writer) error) error {
	return WriteFile(name, inputs, func(w io.Writer) error { return compress(w, name, write) })
}

// compressors has the compression that each ending of an output's name asks for.
var compressors = map[string]func(io.Writer) (io.WriteCloser, error){
	".gz":  func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	".zst": func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) },
}

// Compresses reports whether an output of this name is compressed.
func Compresses(name string) bool { return compressors[strings.ToLower(filepath.Ext(name))] != nil }

// compress passes what write writes to w, compressed as the name of the output asks.
func compress(w io.Writer, name string, write func(io.Writer) error) error {
	newWriter := compressors[strings.ToLower(filepath.Ext(name))]
	if newWriter == nil {
		return write(w)
	}
	zw, err := newWriter(w)
	if err != nil {
		return err
	}
	return closeAfter(zw, write(zw))
}

// tempName returns a new name in dir. It is hidden, so that reading dir as a recording skips it.
func tempName(dir string) string { return filepath.Join(dir, ".jfrkit-"+rand.Text()[:10]+".tmp") }

// writeDevice writes to a pipe or a device, which renaming would destroy.
func writeDevice(name string, write func(io.Writer) error) error {
	f, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return closeAfter(f, write(f))
}

// closeAfter closes c. It returns err, or the error of closing if err is nil.
func closeAfter(c io.Closer, err error) error {
	if closeErr := c.Close(); err == nil {
		return closeErr
	}
	return err
}

// renamed makes an error about the temporary file speak of the file that the user named.
func renamed(err error, temp, name string) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == temp {
		return fmt.Errorf("%s: %w", name, pathErr.Err)
	}
	return err
}
