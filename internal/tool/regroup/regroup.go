// Package regroup puts the chunks of a recording into one file or several, for assemble and disassemble.
//
// The chunks keep their bytes where the JDK can read them as they are. A file that gets a chunk
// that the JDK refuses, or chunks of several JVMs, goes through package rewrite.
// That holds for the whole file, because the JDK carries constants and the clock from one chunk to the next.
package regroup

import (
	"os"
	"path/filepath"
	"strconv"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/tool/rewrite"
)

// Limits say how much of the input goes into one file. Zero is no limit.
// A chunk is never divided, so one that exceeds Bytes gets a file to itself.
type Limits struct {
	Chunks int
	Bytes  int64
}

// admits reports whether a chunk of the given size can join those of o.
func (l Limits) admits(o *output, size int) bool {
	return (l.Chunks == 0 || o.Chunks < l.Chunks) && (l.Bytes == 0 || o.inputBytes+int64(size) <= l.Bytes)
}

// A File is a recording that [Write] has made.
type File struct {
	Path string
	rewrite.Totals
	Size      int64
	Rewritten Reason // empty if the chunks are as they were in the input
}

// A Reason says why the JDK would not read a file whose chunks were only copied.
type Reason string

// The reasons.
const (
	Unfinished Reason = "a chunk is unfinished"
	Damaged    Reason = "a chunk is damaged"
	Joined     Reason = "the chunks are of several JVMs or profilers"
	OldFormat  Reason = "a chunk is of format 0.9"
	EmptyPool  Reason = "a chunk has an empty constant pool" // as those of some profilers do
)

// Write puts the chunks of a recording, in their order, into files that create makes in the empty directory dir.
// It fills each file before it begins the next. After an error, the caller removes what is in dir.
func Write(dir string, create func(string) (*os.File, error), recording pass.Source, limits Limits) ([]File, error) {
	var files []File
	var open *output
	finish := func() error {
		if open == nil {
			return nil
		}
		file, err := open.finish()
		files, open = append(files, file), nil
		return err
	}
	copier := pass.InOrder(func(c *pass.Chunk) (err error) {
		if open == nil || !limits.admits(open, len(c.Data)) {
			if err := finish(); err != nil {
				return err
			}
			if open, err = newOutput(create, filepath.Join(dir, strconv.Itoa(len(files)))); err != nil {
				return err
			}
		}
		return open.add(c)
	})
	copier.History = true
	err := pass.Run(recording, copier)
	if finishErr := finish(); err == nil {
		err = finishErr
	}
	return files, err
}
