package main

import "github.com/spf13/cobra"

func newMergeCommand(in *inputs) *cobra.Command {
	return rewriting(in, &cobra.Command{
		Use:   "merge FILE... -o OUT",
		Short: "Join recordings of different JVMs and profilers into one",
		Long: `Join recordings of different JVMs and profilers, in the order given.

The JDK shows files joined with cat with the wrong threads and times, or fails
on them. Merging makes their keys, type IDs and clocks consistent.`,
		Example: `  jfrdump merge server.jfr client.jfr profiler.jfr -o all.jfr`,
		Args:    someFiles,
	})
}
