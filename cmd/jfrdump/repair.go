package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/tool/rewrite"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func newRepairCommand(in *inputs) *cobra.Command {
	return rewriting(in, nil, &cobra.Command{
		Use:   "repair FILE -o OUT",
		Short: "Write all that can be recovered as a file that the JDK reads",
		Long: `Write all that can be recovered from a killed, cut, damaged or joined recording
as a file that the JDK reads correctly. If something was lost, the file is
still written, and the exit code is 3.`,
		Example: `  jfrdump repair killed.jfr -o fixed.jfr
  jfrdump repair /tmp/2026_01_31_12_00_00_4711 -o fixed.jfr    a JVM's repository`,
		Args: oneFile,
	})
}

// rewriting completes a command that copies its inputs through filter, which may be nil.
func rewriting(in *inputs, filter *rewrite.Filter, cmd *cobra.Command) *cobra.Command {
	output := cmd.Flags().StringP("output", "o", "", cli.OutputUsage)
	cmd.GroupID = groupFiles
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		switch {
		case *output == "":
			return errors.New("name the file to write with -o")
		case cli.IsTerminal(*output):
			return errors.New("standard output is a terminal; redirect it, or name a file with -o")
		}
		cli.CollectSooner(25)
		var totals rewrite.Totals
		err := cli.WriteCompressed(*output, args, func(w io.Writer) (err error) {
			rw := rewrite.New(w, filter)
			for _, name := range args {
				if err := in.read(name, func(r *jfrreader.Reader) error { return rw.Add(r) }); err != nil {
					return err
				}
			}
			totals, err = rw.Finish()
			return err
		})
		if err == nil {
			noteTotals(*output, totals, filter != nil)
		}
		return err
	}
	return cmd
}

func noteTotals(output string, t rewrite.Totals, filtered bool) {
	if output == "-" {
		output = "standard output"
	}
	message := "wrote " + display.Count(t.Events, "event") + " in " + display.Count(t.Chunks, "chunk") + " to " + output
	if filtered {
		message += ", and dropped " + display.Count(t.Dropped, "event")
	}
	cli.Note(program, message)
	if t.LostMethods {
		cli.Note(program, "some stack frames have no method in the input; the JDK's jfr print gets past those only with --json or --stack-depth 0")
	}
	if t.Undeclared > 0 {
		cli.Note(program, "left out "+display.Count(t.Undeclared, "record")+" of undeclared types, which no reader can decode")
	}
}
