package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/analysis/summary"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func newSummaryCommand(in *inputs) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "summary FILE",
		GroupID: groupContent,
		Short:   "Count the events of each type",
		Long: `Count the events of each type and the bytes that they take, and say when the
recording began and how long it is. jfrdump FILE does the same.`,
		Example: `  jfrdump summary app.jfr
  jfrdump summary --json app.jfr.gz`,
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			return in.read(args[0], func(r *jfrreader.Reader) error {
				s, err := summary.Read(r)
				if err != nil {
					return err
				}
				if asJSON {
					return writeJSON(cmd.OutOrStdout(), s)
				}
				return writeSummary(cmd.OutOrStdout(), s)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func writeSummary(w io.Writer, s *summary.Summary) error {
	if _, err := fmt.Fprintf(w, "%s\n\n", s.Headline()); err != nil {
		return err
	}
	return tabular.WriteText(w, s.Table(), tabular.AnyWidth)
}
