// Jfrdump shows what is in a JDK Flight Recorder file, what is wrong with its
// JVM and which code does it, why its pauses were slow, and whether they got worse.
// It also repairs, merges, splits, scrubs, checks and exports recordings.
//
// Run jfrdump --help for the commands.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/cli"
)

const program = "jfrdump"

// The groups in which the help lists the commands.
const (
	groupFirst   = "first"
	groupPauses  = "pauses"
	groupContent = "content"
	groupFiles   = "files"
)

func main() {
	in := newInputs()
	os.Exit(cli.ExitCode(program, in.finish(cli.Execute(newRootCommand(in)))))
}

func newRootCommand(in *inputs) *cobra.Command {
	root := newSummaryCommand(in)
	root.Use = program + " [FILE]"
	root.GroupID = ""
	root.Long = `jfrdump reads JDK Flight Recorder files. Given only a file, it prints a summary.

To record a JVM from its start, or one that is already running:

  java -XX:StartFlightRecording:filename=app.jfr,settings=profile ...
  jcmd PID JFR.start settings=profile duration=60s filename=/tmp/app.jfr

A FILE may be compressed (gzip, zstd, lz4), an archive (zip, tar), several
recordings joined with cat, a directory of chunks, or - for standard input.
On Linux, --pid reads what a running JVM has recorded so far, in place of a FILE.

Exit codes: 0 done; 1 a finding, such as a regression; 2 wrong usage or
unreadable input; 3 damaged input, and the result is partial.`
	root.Example = `  jfrdump analyze app.jfr                 what is wrong with this JVM?
  jfrdump analyze --pid 4711 --last 5m    and with this one, just now?
  jfrdump app.jfr                         what is in this file?
  jfrdump top cpu app.jfr                 which code uses the CPU?
  jfrdump gc app.jfr                      why were the pauses slow?
  jfrdump compare before.jfr after.jfr    did they get worse?`
	root.SuggestionsMinimumDistance = 2
	root.Args = fileOrMistypedCommand
	in.addFlags(root.PersistentFlags())
	root.AddGroup(
		&cobra.Group{ID: groupFirst, Title: "Start here:"},
		&cobra.Group{ID: groupPauses, Title: "GC pauses:"},
		&cobra.Group{ID: groupContent, Title: "Any recording:"},
		&cobra.Group{ID: groupFiles, Title: "Repairing and rewriting:"})
	root.AddCommand(
		newAnalyzeCommand(in), newGCCommand(in), newPhasesCommand(in), newCompareCommand(in), newReportCommand(in),
		newViewCommand(in), newTopCommand(in),
		newSummaryCommand(in), newPrintCommand(in), newMetadataCommand(in), newExportCommand(in),
		newRepairCommand(in), newMergeCommand(in), newScrubCommand(in), newCheckCommand(in),
		newAssembleCommand(in), newDisassembleCommand(in))
	for _, cmd := range append(root.Commands(), root) {
		in.addSourceFlags(cmd)
	}
	root.AddCommand(newConfigureCommand())
	return root
}

// fileOrMistypedCommand is the argument check of jfrdump without a command.
func fileOrMistypedCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("name a recording or a command (see %s --help)", program)
	}
	if _, err := os.Stat(args[0]); err == nil || args[0] == "-" {
		return oneFile(cmd, args)
	}
	similar := cmd.SuggestionsFor(args[0])
	if args[0] == "version" {
		similar = []string{"--version"}
	}
	switch {
	case len(similar) > 0:
		return fmt.Errorf("%q is neither a file nor a command; did you mean %s?", args[0], strings.Join(similar, " or "))
	case len(args) > 1:
		return fmt.Errorf("unknown command %q (see %s --help)", args[0], program)
	}
	return nil
}

// oneFile is the argument check of a command that reads one recording.
func oneFile(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("want one recording, or - for standard input, but got %d (see %s --help)", len(args), cmd.CommandPath())
	}
	return nil
}

// someFiles is the argument check of a command that reads one recording or more.
func someFiles(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("name at least one recording, or - for standard input (see %s --help)", cmd.CommandPath())
	}
	return nil
}

// writeJSON writes v as indented JSON that is safe on a terminal.
func writeJSON(w io.Writer, v any) error {
	text, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	_, err = w.Write(append(display.PrintableJSON(text), '\n'))
	return err
}
