package cli

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/jfrkit/jfrkit/internal/format/unpack"
)

// This file keeps a command from writing to what it reads.

// CheckStdout refuses a standard output that is one of the inputs, or a recording in an input directory.
// If a recording is to be written to it, any file of such a directory will be one by the time it is read.
func CheckStdout(inputs []string, getsRecording bool) error {
	out, err := os.Stdout.Stat()
	if err == nil && out.Mode().IsRegular() {
		if name := inputName(out, inputs, getsRecording); name != "" {
			return fmt.Errorf("%s: is both an input and standard output; redirect the output elsewhere", DisplayName(name))
		}
	}
	return nil
}

// IsStdout reports whether the named output is standard output, by any name.
func IsStdout(output string) bool { return output == "-" || leadsTo(output, os.Stdout) }

func leadsTo(name string, f *os.File) bool {
	named, err := os.Stat(name)
	open, openErr := f.Stat()
	return err == nil && openErr == nil && os.SameFile(named, open)
}

// inputName returns the name under which file is read as part of the inputs, or "".
func inputName(file fs.FileInfo, inputs []string, getsRecording bool) string {
	for _, name := range inputs {
		input, err := os.Stat(name)
		if name == "-" {
			input, err = os.Stdin.Stat()
		}
		switch {
		case err != nil:
		case os.SameFile(input, file):
			return name
		case input.IsDir():
			if path := unpack.Find(name, file); path != "" && (getsRecording || unpack.Holds(path)) {
				return path
			}
		}
	}
	return ""
}
