package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"
)

// recordingFirst is the annotation of a command whose first argument is the recording. In the others it is the last.
var recordingFirst = map[string]string{"recording": "first"}

// addSourceFlags gives a command that reads recordings --pid, and makes its --last work if it has that.
// Both take effect before the command runs, so that it sees only a path and a window.
func (in *inputs) addSourceFlags(cmd *cobra.Command) {
	cmd.Flags().IntVar(&in.pid, "pid", 0, "read the repository of the running JVM with this process `ID`, in place of FILE (Linux)")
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
		err := check(cmd, with(args, "."))
		if err != nil && cmd.Flags().Changed("pid") && check(cmd, args) == nil {
			return errors.New("name a recording or give --pid, not both")
		}
		return err
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("pid") {
			dir, err := repositoryOf(in.pid)
			if err != nil {
				return err
			}
			args = with(args, dir)
		}
		if flag := cmd.Flags().Lookup("last"); flag != nil && flag.Changed {
			name := args[len(args)-1]
			if isFirst {
				name = args[0]
			}
			if err := in.useLast(cmd, flag.Value.(*lastFlag), name); err != nil {
				return err
			}
		}
		return run(cmd, args)
	}
}
