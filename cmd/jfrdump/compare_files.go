package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"
)

// assignFiles gives each argument to the side whose flag came last before it.
func (o *compareOptions) assignFiles(args []string, expand func([]string) []string) error {
	if len(o.marks) == 0 {
		if args = expand(args); len(args) != 2 {
			return fmt.Errorf("want two recordings, or several after --base and --new, but got %d", len(args))
		}
		o.base, o.next = []string{args[0]}, []string{args[1]}
		return nil
	}
	if o.marks[0].argsBefore > 0 {
		return fmt.Errorf("%s comes before both --base and --new, so it belongs to neither", args[0])
	}
	for i, mark := range o.marks {
		end := len(args)
		if i+1 < len(o.marks) {
			end = o.marks[i+1].argsBefore
		}
		*mark.side = append(append(*mark.side, mark.file), args[mark.argsBefore:end]...)
	}
	if len(o.base) == 0 || len(o.next) == 0 {
		return errors.New("give both --base and --new")
	}
	o.base, o.next = expand(o.base), expand(o.next)
	return nil
}

// A sideMark is one use of --base or --new.
type sideMark struct {
	side       *[]string
	file       string
	argsBefore int
}

// A sideFlag notes where it stands among the arguments, so that it can take all that a shell pattern expands to.
type sideFlag struct {
	options *compareOptions
	side    *[]string
	flags   *pflag.FlagSet
}

func (f *sideFlag) Set(file string) error {
	if strings.HasPrefix(file, "--") {
		return errors.New("want a recording")
	}
	f.options.marks = append(f.options.marks, sideMark{f.side, file, f.flags.NArg()})
	return nil
}

func (*sideFlag) String() string { return "" }
func (*sideFlag) Type() string   { return "file..." }
