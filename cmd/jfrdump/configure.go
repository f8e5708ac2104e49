package main

import (
	"errors"

	"github.com/spf13/cobra"
)

// newConfigureCommand answers those who type the JDK's command out of habit.
func newConfigureCommand() *cobra.Command {
	const answer = "there is no configure; the JDK's jfr configure writes .jfc files, and -XX:StartFlightRecording takes the same settings"
	return &cobra.Command{
		Use:                "configure",
		Long:               answer,
		Hidden:             true,
		DisableFlagParsing: true,
		RunE:               func(*cobra.Command, []string) error { return errors.New(answer) },
	}
}
