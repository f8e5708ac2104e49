package cli

import (
	"errors"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
)

// A Size is a flag that takes a number of bytes, such as 4096, 12MB, 2GiB or the JVM's 2g.
type Size int64

// Set implements pflag.Value.
func (s *Size) Set(text string) error {
	if strings.LastIndexAny(text, "kKmMgGtT") == len(text)-1 {
		text += "i" // as in -Xmx4g
	}
	n, err := humanize.ParseBytes(text)
	if err != nil || n > math.MaxInt64 {
		return errors.New("want a size such as 4096, 512KiB, 12MB or 2GiB")
	}
	*s = Size(n)
	return nil
}

func (s Size) String() string {
	if s == 0 {
		return "0"
	}
	return strings.NewReplacer(".0 ", "", " ", "").Replace(humanize.IBytes(uint64(s)))
}

// Type implements pflag.Value.
func (Size) Type() string { return "size" }
