package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/format/unpack"
	"github.com/jfrkit/jfrkit/internal/tool/check"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func newCheckCommand(in *inputs) *cobra.Command {
	var consumers check.Consumers
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "check FILE",
		GroupID: groupFiles,
		Short:   "Say which other readers will refuse or misread a recording",
		Long: `Say which other readers will refuse or misread a recording, and why. It applies
rules for JDK 11, 17, 21 and 25 and for JDK Mission Control, and runs
grafana/jfr-parser for real. The exit code is 1 if there is a finding.

jfr-parser loses threads and stacks in most recordings of a JVM, healthy ones
too. --consumers jdk,jmc leaves it out.`,
		Example: `  jfrdump check mine.jfr
  jfrdump check --consumers jdk,jmc app.jfr
  jfrdump check --json mine.jfr | jq -r '.findings[].rule'`,
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			checker := check.New(cmp.Or(consumers, check.All))
			stored := !isPipe(args[0]) // a stream gets the benefit of the doubt
			if stored {
				checker.Packing(unpack.Layers(args[0]))
			}
			var report *check.Report
			err := in.readWith(args[0], checker.Damage, func(r *jfrreader.Reader) (err error) {
				report, err = checker.Read(r)
				return err
			})
			if err != nil {
				return err
			}
			if asJSON {
				err = writeJSON(cmd.OutOrStdout(), report)
			} else {
				err = report.WriteText(cmd.OutOrStdout())
			}
			if stored && !opensInJDK(args[0]) {
				cli.Note(program, args[0]+": the chunks in it were checked; the jfr tool opens them only as one uncompressed file named *.jfr")
			}
			if consumers == 0 && report.Troubled() == check.JFRParser {
				cli.Note(program, "only jfr-parser has trouble with this recording, as with most that a JVM writes; --consumers jdk,jmc leaves it out")
			}
			return cli.Judged(len(report.Findings) > 0, err)
		},
	}
	cmd.Flags().Var(cli.Typed(&consumers, "names"), "consumers", "report only on these: "+check.All.String()+", or jdk for all four JDKs")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cli.Choices(cmd, "consumers", append(strings.Split(check.All.String(), ","), "jdk")...)
	return cmd
}

// opensInJDK reports whether the named input is a plain file with a name that the jfr tool accepts.
func opensInJDK(name string) bool { return beginsWithChunk(name) && strings.HasSuffix(name, ".jfr") }
