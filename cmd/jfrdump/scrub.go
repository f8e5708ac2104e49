package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/tool/rewrite"
)

func newScrubCommand(in *inputs) *cobra.Command {
	filter := new(rewrite.Filter)
	var output string
	cmd := &cobra.Command{
		Use:         "scrub FILE {OUT | -o OUT}",
		GroupID:     groupFiles,
		Annotations: recordingFirst,
		Short:       "Drop events or secrets from a recording",
		Long: `Drop events or secrets from a recording. Threads, stacks and strings that only
dropped events used are gone from the bytes too.

The include and exclude flags mean what they do in the JDK's jfr scrub: an event
stays only if it passes every one of them.

--secrets drops the environment, system properties, command lines, string flags,
agent options and processes. It blanks the messages of exceptions and the
descriptions of old objects. It keeps file paths, host names, thread and class
names, and the application's own events. Drop those by type or by thread.

OUT as a second argument must not exist, so that scrub *.jfr destroys nothing.
-o replaces a file.`,
		Example: `  jfrdump scrub --secrets app.jfr shared.jfr
  jfrdump scrub --exclude-events 'Socket*,File*' --exclude-threads 'billing-*' app.jfr -o shared.jfr
  jfrdump scrub --include-categories GC --from 10s --to 40s app.jfr -o pauses.jfr`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case output != "" || len(args) == 0:
				return oneFile(cmd, args)
			case len(args) == 1:
				return errors.New("name the file to write: scrub FILE OUT for a new one, or scrub FILE -o OUT")
			case len(args) > 2:
				return fmt.Errorf("want one recording and the file to write, but got %d names (see %s --help)", len(args), cmd.CommandPath())
			}
			return nil
		},
		PreRunE: func(*cobra.Command, []string) error { return filter.Window.Check() },
		RunE: func(_ *cobra.Command, args []string) error {
			if output != "" {
				return rewriteTo(output, replacing(args), in, args, filter)
			}
			err := rewriteTo(args[1], cli.WriteNew, in, args[:1], filter)
			if errors.Is(err, cli.ErrExists) {
				return fmt.Errorf("%w; choose another name, or replace it with -o", err)
			}
			return err
		},
		PostRun: func(_ *cobra.Command, args []string) {
			if filter.Empty() {
				cli.Note(program, "no filter was given, so every event was kept; --secrets drops the environment and arguments")
			}
			for _, pattern := range filter.Unmatched() {
				cli.Note(program, cli.DisplayName(args[0])+": "+pattern+" matches no event")
			}
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", cli.OutputUsage)
	addScrubFlags(cmd.Flags(), filter)
	return cmd
}

// addScrubFlags adds the JDK's include and exclude flags, --from, --to and --secrets.
func addScrubFlags(flags *pflag.FlagSet, filter *rewrite.Filter) {
	for subject, usage := range map[rewrite.Subject]string{
		rewrite.Events:     "these event types, by full or simple name: 'Socket*,jdk.CPULoad'",
		rewrite.Categories: "these categories, by name or acronym: 'GC,JVM'",
		rewrite.Threads:    "the events of these threads, by Java name: 'main,pool-*'",
	} {
		usage += " (comma-separated `patterns`)"
		flags.Func("include-"+string(subject), "keep only "+usage, func(list string) error { return filter.Include(subject, list) })
		flags.Func("exclude-"+string(subject), "drop "+usage, func(list string) error { return filter.Exclude(subject, list) })
	}
	addWindowFlags(flags, &filter.Window)
	flags.BoolVar(&filter.Secrets, "secrets", false, "drop the JVM's configuration, and text that can quote the application's data")
}
