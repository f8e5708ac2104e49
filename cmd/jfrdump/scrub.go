package main

import (
	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/tool/rewrite"
)

func newScrubCommand(in *inputs) *cobra.Command {
	filter := new(rewrite.Filter)
	cmd := rewriting(in, filter, &cobra.Command{
		Use:   "scrub FILE -o OUT",
		Short: "Drop events or secrets from a recording",
		Long: `Drop events or secrets from a recording. Threads, stacks and strings that only
dropped events used are gone from the bytes too.

The include and exclude flags mean what they do in the JDK's jfr scrub: an event
stays only if it passes every one of them.

--secrets covers where the JVM records its configuration, and the messages of
exceptions. It does not cover file paths, host names, thread and class names,
or the application's own events. Drop those by type or by thread.`,
		Example: `  jfrdump scrub --secrets app.jfr -o shared.jfr
  jfrdump scrub --exclude-events 'Socket*,File*' --exclude-threads 'billing-*' app.jfr -o shared.jfr
  jfrdump scrub --include-categories GC --from 10s --to 40s app.jfr -o pauses.jfr`,
		Args:    oneFile,
		PreRunE: func(*cobra.Command, []string) error { return filter.Window.Check() },
		PostRun: func(_ *cobra.Command, args []string) {
			if filter.Empty() {
				cli.Note(program, "no filter was given, so every event was kept; --secrets drops the environment and arguments")
			}
			for _, pattern := range filter.Unmatched() {
				cli.Note(program, displayName(args[0])+": "+pattern+" matches no event")
			}
		},
	})
	filter.AddFlags(cmd.Flags())
	return cmd
}
