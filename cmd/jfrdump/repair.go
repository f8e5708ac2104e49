package main

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/tool/rewrite"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func newRepairCommand(in *inputs) *cobra.Command {
	return rewriting(in, &cobra.Command{
		Use:   "repair FILE -o OUT",
		Short: "Write all that can be recovered as a file that the JDK reads",
		Long: `Write a file that the JDK reads correctly, from a recording that is cut, damaged,
joined with cat or left by a killed JVM. If something was lost, the file is
still written, and the exit code is 3.`,
		Example: `  jfrdump repair killed.jfr -o fixed.jfr
  jfrdump repair /tmp/2026_01_31_12_00_00_4711 -o fixed.jfr    a JVM's repository`,
		Args: oneFile,
	})
}

// rewriting completes a command that copies its inputs to the file that -o names.
func rewriting(in *inputs, cmd *cobra.Command) *cobra.Command {
	output := cmd.Flags().StringP("output", "o", "", cli.OutputUsage)
	cmd.GroupID = groupFiles
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *output == "" {
			return errors.New("name the file to write with -o")
		}
		return rewriteTo(*output, replacing(args), in, args, nil)
	}
	return cmd
}

// An outputFunc calls write to fill the named file.
type outputFunc func(name string, write func(io.Writer) error) error

// replacing returns the way to write an output that may replace any file but the inputs.
func replacing(inputs []string) outputFunc {
	return func(name string, write func(io.Writer) error) error { return cli.WriteCompressed(name, inputs, write) }
}

// rewriteTo copies recordings to output through filter, which may be nil.
func rewriteTo(output string, create outputFunc, in *inputs, files []string, filter *rewrite.Filter) error {
	if cli.IsTerminal(output) {
		return errors.New("standard output is a terminal; redirect it, or name a file with -o")
	}
	if err := cli.CheckStdout(files, cli.IsStdout(output)); err != nil {
		return err
	}
	cli.CollectSooner(25)
	var totals rewrite.Totals
	err := create(output, func(w io.Writer) (err error) {
		rw := rewrite.New(w, filter)
		if len(files) > 1 {
			foresee(rw, in, files)
		}
		for _, name := range files {
			if err := in.read(name, func(r *jfrreader.Reader) error { return rw.Add(r) }); err != nil {
				return err
			}
		}
		totals, err = rw.Finish()
		return err
	})
	if err == nil {
		noteTotals(output, totals, filter != nil)
	}
	return err
}

// foresee shows rw the types of the inputs that can be read twice. Reading them again reports what is wrong with them.
func foresee(rw *rewrite.Rewriter, in *inputs, files []string) {
	for _, name := range files {
		if !isPipe(name) {
			_ = in.readWith(name, func(*jfrreader.FormatError) {}, func(r *jfrreader.Reader) error { return rw.Foresee(r) })
		}
	}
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
	if len(t.Renamed) > 0 {
		cli.Note(program, "JDK Mission Control will miss the later events of these types, whose fields differ between chunks: "+
			strings.Join(t.Renamed, ", ")+"; to see them there, open each JVM's recording by itself")
	}
	if t.Undeclared > 0 {
		cli.Note(program, "left out "+display.Count(t.Undeclared, "record")+" of undeclared types, which no reader can decode")
	}
}
