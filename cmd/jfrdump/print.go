package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func newPrintCommand(in *inputs) *cobra.Command {
	o := render.Options{StackDepth: 5}
	var asJSON, asLines, asXML, follow bool
	cmd := &cobra.Command{
		Use:     "print FILE",
		GroupID: groupContent,
		Short:   "Print events as text or JSON",
		Long: `Print events as text or JSON, ordered by their end within each chunk.
--events, --categories, --stack-depth, --exact and --json mean what they do in the JDK's jfr print.`,
		Example: `  jfrdump print --events GCPhasePause,GarbageCollection app.jfr
  jfrdump print --categories GC --from 10s --to 12s app.jfr
  jfrdump print --follow --pid 4711 --events JavaErrorThrow
  jfrdump print --jsonl --events ExecutionSample --stack-depth 1 app.jfr | jq .values.sampledThread.javaName`,
		Args: func(cmd *cobra.Command, args []string) error {
			if asXML {
				return errors.New("print has no --xml; --json gives the same values, and the JDK's jfr print --xml gives XML")
			}
			return oneFile(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case asJSON && asLines:
				return errors.New("choose one of --json and --jsonl")
			case o.StackDepth < 0:
				return errors.New("--stack-depth must be 0 or more")
			case asJSON:
				o.Format = render.JSON
			case asLines:
				o.Format = render.JSONLines
			}
			if err := o.Window.Check(); err != nil {
				return err
			}
			if follow {
				return in.follow(args[0], &o.Window, func(r *jfrreader.Reader) error {
					_, err := render.Events(cmd.OutOrStdout(), r, &o)
					return err
				})
			}
			return in.read(args[0], func(r *jfrreader.Reader) error {
				printed, err := render.Events(cmd.OutOrStdout(), r, &o)
				if err == nil && printed == 0 && (!o.Types.Empty() || !o.Window.Empty()) {
					cli.Note(program, cli.DisplayName(args[0])+": no event matches; jfrdump summary lists the types and times that it has")
				}
				return err
			})
		},
	}
	flags := cmd.Flags()
	addTypeFlags(flags, &o.Types)
	addWindowFlags(flags, &o.Window)
	addFollowFlag(flags, &follow)
	flags.Var((*stackDepth)(&o.StackDepth), "stack-depth", "frames to show of each stack trace, or all")
	flags.BoolVar(&asJSON, "json", false, "print one JSON document, as jfr print --json of JDK 25 does")
	flags.BoolVar(&asLines, "jsonl", false, "print JSON, one event on each line")
	flags.BoolVar(&o.Exact, "exact", false, "print numbers, timespans and timestamps in full precision, as JSON always has them")
	flags.BoolVar(&asXML, "xml", false, "")
	flags.Lookup("xml").Hidden = true
	return cmd
}
