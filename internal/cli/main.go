// Package cli holds what the commands share: exit codes, output files,
// flag types and progress bars.
package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jfrkit/jfrkit/internal/base/display"
)

// An Exit is an error that ends a command with that exit code and no further message.
type Exit int

// The exit codes other than 0.
const (
	Finding Exit = 1 // a regression or a failed check
	Failure Exit = 2 // wrong usage or unreadable input
	Damaged Exit = 3 // damaged input, partial result
)

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Choices has the shell complete a flag's value from a list.
func Choices(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// Execute runs root. A command that fails on its flags points to its help.
func Execute(root *cobra.Command) error {
	// Without this a closed pipe kills the process before it can clean up.
	signal.Ignore(syscall.SIGPIPE)
	root.Version = version()
	root.SetVersionTemplate("{{.Root.Name}} version {{.Version}}\n")
	for _, cmd := range root.Commands() {
		cmd.Version = root.Version
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
			want := invalid.Unwrap().Error()
			if kind := invalid.GetFlag().Value.Type(); strings.HasPrefix(kind, "uint") {
				want = "want a whole number, 0 or more"
			} else if strings.HasPrefix(kind, "int") {
				want = "want a whole number"
			}
			err = fmt.Errorf("--%s %q: %s", invalid.GetFlag().Name, invalid.GetValue(), want)
		}
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})
	return root.Execute()
}

// ExitCode reports err in one line on standard error and returns the exit code for it.
func ExitCode(program string, err error) int {
	if exit, ok := errors.AsType[Exit](err); ok {
		return int(exit)
	}
	if err == nil || IsClosedPipe(err) {
		return 0
	}
	Note(program, err.Error())
	return int(Failure)
}

// Judged returns [Finding] if the command found something, and otherwise the error in writing its report.
// A write error comes first, unless it is a closed pipe: piping the report into head must not hide a finding.
func Judged(found bool, writeErr error) error {
	if found && (writeErr == nil || IsClosedPipe(writeErr)) {
		return Finding
	}
	return writeErr
}

// Note prints a one-line message on standard error.
func Note(program, message string) {
	// The library's prefixes mean nothing to someone who runs a command.
	for _, prefix := range []string{"jfrreader: ", "jfrwriter: ", "gcphase: "} {
		message = strings.ReplaceAll(message, prefix, "")
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", program, display.Printable(message))
}

// IsClosedPipe reports whether err says that the reader of a pipe has stopped.
func IsClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsPipeClosing = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsPipeClosing)
}

// release is set by the linker in release archives.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// DisplayName returns how messages and titles name an input.
func DisplayName(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}
