package main

import (
	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/pauses"
	"github.com/jfrkit/jfrkit/internal/output/gcjson"
	"github.com/jfrkit/jfrkit/internal/output/gcterm"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

func newPhasesCommand(in *inputs) *cobra.Command {
	var window filter.Window
	var asJSON, all bool
	cmd := &cobra.Command{
		Use:     "phases FILE",
		GroupID: groupPauses,
		Short:   "Show where the time of all GC pauses went",
		Long: `Show the tree of GC phases over the whole recording: each phase's total and share,
its quantiles per pause, and how evenly the workers shared it. Nothing is counted twice.
Rows under 1% are folded together, unless you give --all or --json.`,
		Example: `  jfrdump phases app.jfr
  jfrdump phases --from 30s app.jfr
  jfrdump phases --json app.jfr | jq .scanAndCopy`,
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := window.Check(); err != nil {
				return err
			}
			cli.CollectSooner(pausesGCPercent)
			return in.read(args[0], func(r *jfrreader.Reader) error {
				var tally explain.TreeTally
				jvms, err := pauses.Visitor{BorrowsSpans: true, Pause: func(_ *timeline.Collection, p *timeline.Pause) error {
					tally.Add(p)
					return nil
				}}.Walk(r, &window)
				if err != nil {
					return err
				}
				tree := tally.Tree(jvms, pauses.Period(&window, jvms))
				if asJSON {
					return writeJSON(cmd.OutOrStdout(), gcjson.Tree(tree))
				}
				page := gcterm.NewPage(cli.Width())
				page.Tree(tree, all)
				return page.Write(cmd.OutOrStdout())
			})
		},
	}
	addWindowFlags(cmd.Flags(), &window)
	cmd.Flags().BoolVar(&all, "all", false, "also show the rows under 1%")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
