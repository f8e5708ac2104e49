package cli

import (
	"flag"

	"github.com/spf13/pflag"
)

// Typed makes a flag of a value that can parse itself. The help shows typeName as its argument.
func Typed(v flag.Value, typeName string) pflag.Value { return typed{v, typeName} }

type typed struct {
	flag.Value
	name string
}

func (t typed) Type() string { return t.name }
