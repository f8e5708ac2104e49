package cli

import (
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/jfrkit/jfrkit/internal/base/display"
)

// A Size is a flag that takes a number of bytes, such as 4096, 12MB, 2GiB or the JVM's 2g.
type Size int64

// Set implements pflag.Value.
func (s *Size) Set(text string) error {
	n, err := display.ParseSize(text)
	if err == nil {
		*s = Size(n)
	}
	return err
}

func (s Size) String() string {
	if s == 0 {
		return "0"
	}
	return strings.NewReplacer(".0 ", "", " ", "").Replace(humanize.IBytes(uint64(s)))
}

// Type implements pflag.Value.
func (Size) Type() string { return "size" }
