package main

import "github.com/spf13/cobra"

func newMergeCommand(in *inputs) *cobra.Command {
	return rewriting(in, &cobra.Command{
		Use:   "merge FILE... -o OUT",
		Short: "Join recordings of different JVMs and profilers into one",
		Long: `Join recordings of different JVMs and profilers, in the order given.

Use this in place of cat, whose result the JDK refuses or shows with the wrong
threads and times. Nothing is deduplicated.

JDK Mission Control misses events whose type has other fields in an earlier
input. Fields that can be left empty are added, and a note names the types
that still differ.`,
		Example: `  jfrdump merge server.jfr client.jfr profiler.jfr -o all.jfr`,
		Args:    someFiles,
	})
}
