package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/cli"
)

// These annotations say which arguments of a command are recordings, if not all are.
var (
	recordingFirst   = map[string]string{"recording": "first"}
	recordingLast    = map[string]string{"recording": "last"}
	recordingsBySide = map[string]string{"recording": "by side"} // the command sorts, expands and checks them itself
)

// splitArgs returns the arguments before those that name recordings, those, and the ones after them.
func splitArgs(cmd *cobra.Command, args []string) (before, recordings, after []string) {
	one := min(1, len(args))
	switch cmd.Annotations["recording"] {
	case "first":
		return nil, args[:one], args[one:]
	case "last":
		return args[:one], args[one:], nil
	case "by side":
		return args, nil, nil
	}
	return nil, args, nil
}

// expanded returns args with the patterns among the recordings expanded, if the shell has not done that.
func (in *inputs) expanded(cmd *cobra.Command, args []string) []string {
	if cmd.Flags().Changed("pid") {
		return args
	}
	before, recordings, after := splitArgs(cmd, args)
	return slices.Concat(before, in.expand(recordings), after)
}

// addSourceFlags gives a command that reads recordings --pid, and makes its --last work if it has that.
// Both take effect before the command runs, as patterns do, so that it sees only paths and a window.
func (in *inputs) addSourceFlags(cmd *cobra.Command) {
	cmd.Flags().IntVar(&in.pid, "pid", 0, "in place of FILE, read what the running JVM with this process `ID` has recorded (Linux)")
	isFirst := cmd.Annotations["recording"] == "first"
	with := func(args []string, name string) []string {
		switch {
		case !cmd.Flags().Changed("pid"):
			return args
		case isFirst:
			return slices.Insert(slices.Clone(args), 0, name)
		}
		return append(slices.Clone(args), name)
	}
	check, run := cmd.Args, cmd.RunE
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if check == nil {
			return nil
		}
		args = in.expanded(cmd, args)
		err := check(cmd, with(args, "."))
		if err != nil && cmd.Flags().Changed("pid") && check(cmd, args) == nil {
			return errors.New("name a recording or give --pid, not both")
		}
		return err
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		args = in.expanded(cmd, args)
		if cmd.Flags().Changed("pid") {
			dir, err := repositoryOf(in.pid)
			if err != nil {
				return err
			}
			args = with(args, dir)
		} else if i := slices.IndexFunc(args, looksLikePID); i >= 0 && (i == 0 || !isFirst) {
			return fmt.Errorf("%s: no such file or directory; to read a running JVM, give --pid %[1]s", args[i])
		}
		_, recordings, _ := splitArgs(cmd, args)
		if err := cli.CheckStdout(recordings, false); err != nil {
			return err
		}
		if flag := cmd.Flags().Lookup("last"); flag != nil && flag.Changed {
			if err := in.useLast(cmd, flag.Value.(*lastFlag), recordings[len(recordings)-1]); err != nil {
				return err
			}
		}
		return run(cmd, args)
	}
}

// looksLikePID reports whether an argument is a number that names no file, as jcmd would take it.
func looksLikePID(arg string) bool {
	if _, err := strconv.ParseUint(arg, 10, 31); err != nil {
		return false
	}
	_, err := os.Stat(arg)
	return errors.Is(err, fs.ErrNotExist)
}
