package main

import (
	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func newMetadataCommand(in *inputs) *cobra.Command {
	var types filter.Types
	cmd := &cobra.Command{
		Use:     "metadata FILE",
		GroupID: groupContent,
		Short:   "Show the types that a recording declares",
		Long: `Show the types that a recording declares, with their fields, labels and units.
A type that chunks declare in different ways is shown once for each.`,
		Example: `  jfrdump metadata --events GCPhaseParallel app.jfr
  jfrdump metadata --categories GC app.jfr`,
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			return in.read(args[0], func(r *jfrreader.Reader) error {
				return render.Metadata(cmd.OutOrStdout(), r, &types)
			})
		},
	}
	addTypeFlags(cmd.Flags(), &types)
	return cmd
}
