package main

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/query/filter"
)

// addTypeFlags adds --events and --categories.
func addTypeFlags(flags *pflag.FlagSet, types *filter.Types) {
	flags.Var(cli.Typed(&types.Events, "patterns"), "events", "only these event types, by full or simple name: 'GCPhase*,jdk.CPULoad'")
	flags.Var(cli.Typed(&types.Categories, "patterns"), "categories", "only these categories, by name or acronym: 'GC,JVM'")
}

// addWindowFlags adds --from, --to and --last.
func addWindowFlags(flags *pflag.FlagSet, window *filter.Window) {
	flags.Var(cli.Typed(&window.From, "time"), "from", "leave out what ends before this time: 90s or 2m30s into the recording, or 2026-01-31T12:00:00Z")
	flags.Var(cli.Typed(&window.To, "time"), "to", "leave out what starts after this time")
	flags.Var(&lastFlag{window: window}, "last", "leave out all but this much of the recording's end, such as 5m; older chunks are not read")
}

// addAppFlag adds --app, whose value needs [normalizePrefixes].
func addAppFlag(flags *pflag.FlagSet, prefixes *[]string) {
	flags.StringSliceVar(prefixes, "app", nil, "count as the application only the classes that begin with these `prefixes` (default all but the JDK's)")
}

// normalizePrefixes turns com/acme/* into "com.acme.".
func normalizePrefixes(prefixes []string) {
	for i, prefix := range prefixes {
		prefixes[i] = strings.TrimSuffix(strings.ReplaceAll(prefix, "/", "."), "*")
	}
}

// A stackDepth is a flag that takes a number of frames, or "all".
type stackDepth int

func (d *stackDepth) Set(text string) error {
	n, err := strconv.ParseInt(text, 0, strconv.IntSize)
	if text == "all" {
		n = math.MaxInt
	} else if err != nil {
		return errors.New("want a number of frames, or all")
	}
	*d = stackDepth(n)
	return nil
}

func (d *stackDepth) String() string { return strconv.Itoa(int(*d)) }
func (*stackDepth) Type() string     { return "frames" }
