package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/analysis/view"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/output/term"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// sheetsGCPercent keeps the garbage of many small groups from doubling the memory that the chunks take.
const sheetsGCPercent = 50

func newViewCommand(in *inputs) *cobra.Command {
	var flags sheetFlags
	var verbose bool
	cmd := &cobra.Command{
		Use:     "view NAME FILE",
		GroupID: groupContent,
		Short:   "Show one of the JDK's views, or list the events of a type",
		Long: `Show a table about a recording. The views have the names and the columns of those
in JDK 25's jfr view, and work on the recordings of every JDK and of profilers.

` + listViews() + `
NAME can also be an event type, whose events are then listed. "types" lists the event
types, and "all-views" and "all-events" show everything. For a question that has no
view, see jfrdump top.`,
		Example: `  jfrdump view hot-methods app.jfr
  jfrdump view --from 30s --to 40s --json gc-pauses app.jfr
  jfrdump view --cell-height 10 contention-by-site app.jfr
  jfrdump view --csv GCHeapSummary app.jfr`,
		Annotations:       recordingLast,
		Args:              nameAndFile("a view"),
		ValidArgsFunction: completeName(view.Names()),
		RunE: func(cmd *cobra.Command, args []string) error {
			if verbose {
				return errors.New("a view has no query to show; its title says what it counts, and jfrdump top asks questions of your own")
			}
			w, err := flags.writer(cmd)
			if err != nil {
				return err
			}
			if w.Many = args[0] == view.AllViews || args[0] == view.AllEvents; w.Many && w.Form == tabular.CSVFile {
				return errors.New("a CSV file holds one table: name a view or an event type, or use --json")
			}
			o := &view.Options{Window: flags.window, App: flags.app, Limit: flags.limit}
			if cmd.Flags().Changed("limit") && flags.limit == 0 {
				o.Limit = view.NoLimit
			}
			cli.CollectSooner(sheetsGCPercent)
			if err := in.read(args[1], func(r *jfrreader.Reader) error { return view.Show(r, args[0], o, w.write) }); err != nil {
				return err
			}
			return w.finish()
		},
	}
	flags.add(cmd, "show at most this many `rows`, or all with 0 (default 25 for rankings, else all)")
	cmd.Flags().BoolVar(&verbose, "verbose", false, "")
	cobra.CheckErr(cmd.Flags().MarkHidden("verbose"))
	return cmd
}

func listViews() string {
	page := term.NewPage(90)
	for _, subject := range view.Subjects {
		var names []string
		for _, v := range subject.Views {
			names = append(names, v.Name)
		}
		page.Line(subject.Name + ":")
		page.Flow("  ", " ", names)
	}
	var text strings.Builder
	_ = page.Write(&text) // a Builder does not fail
	return text.String()
}
