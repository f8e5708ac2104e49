package main

import (
	"errors"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/output/htmlreport"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

func newReportCommand(in *inputs) *cobra.Command {
	var window filter.Window
	var output string
	cmd := &cobra.Command{
		Use:     "report FILE -o OUT",
		GroupID: groupPauses,
		Short:   "Draw the GC pauses in one offline HTML file",
		Long: `Write a page with the verdict of jfrdump gc; a chart of the pauses, other stops, heap,
allocation and CPU load; each pause's swimlanes and table; and the phase breakdown.
It makes no request to anywhere, and holds no stack traces. For the same page with
findings and flame graphs, use jfrdump analyze --html.

In a long recording only the longest pauses and a sample of the others keep their
swimlanes, and the page says which. --from and --to choose a shorter stretch.`,
		Example: `  jfrdump report app.jfr -o report.html
  jfrdump report --from 10m --to 12m app.jfr.gz -o incident.html`,
		Args: oneFile,
		RunE: func(_ *cobra.Command, args []string) error {
			if output == "" {
				return errors.New("name the page to write with -o, or - for standard output")
			}
			if err := window.Check(); err != nil {
				return err
			}
			cli.CollectSooner(pausesGCPercent)
			return cli.WriteCompressed(output, args, func(w io.Writer) error { return writeReport(w, in, args[0], &window) })
		},
	}
	addWindowFlags(cmd.Flags(), &window)
	cmd.Flags().StringVarP(&output, "output", "o", "", cli.OutputUsage)
	return cmd
}

func writeReport(w io.Writer, in *inputs, name string, window *filter.Window) error {
	page := htmlreport.New(pageName(name), window)
	var jvms []*timeline.JVM
	err := in.readLogging(name, &page.Damage, func(r *jfrreader.Reader) (err error) {
		jvms, err = page.Visitor().Walk(r, window)
		return err
	})
	if err != nil {
		return err
	}
	return page.Write(w, jvms)
}

// pageName returns what a page calls a recording. It has no directory, since pages get published.
func pageName(file string) string { return filepath.Base(cli.DisplayName(file)) }
