package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// An exporter is one run of jfrdump export.
type exporter struct {
	in                            *inputs
	files                         []string
	format, output, name, profile string
	app                           []string
	options                       export.Options
	progress                      *cli.Progress
}

// exportFormats gives each format its function, and the flags that only some formats take.
var exportFormats = map[string]struct {
	run   func(*exporter) error
	flags []string
}{
	"trace":      {(*exporter).trace, []string{"name"}},
	"pprof":      {(*exporter).pprof, []string{"profile"}},
	"collapsed":  {(*exporter).collapsed, []string{"profile"}},
	"flamegraph": {(*exporter).flameGraph, []string{"profile", "app"}},
	"parquet":    {(*exporter).parquet, []string{"name", "table"}},
	"csv":        {(*exporter).csv, []string{"name", "table"}},
}

const formatNames = "trace, pprof, collapsed, flamegraph, parquet or csv"

func newExportCommand(in *inputs) *cobra.Command {
	x := &exporter{in: in}
	cmd := &cobra.Command{
		Use:     "export --format FORMAT FILE... -o OUT",
		GroupID: groupContent,
		Short:   "Export to Perfetto, pprof, a flame graph, Parquet or CSV",
		Long: `Export recordings for other tools. The formats are:

  trace       stops, GC pauses with a track for each worker, and any events that you
              select with --events on their threads' tracks, for ui.perfetto.dev
  pprof       a profile, for go tool pprof
  collapsed   a profile as a line for each stack, for flame-graph tools
  flamegraph  a profile as a flame graph, in one small HTML file that works offline
  parquet     a directory with a folder for each event type, for DuckDB, Spark and the like
  csv         one event type (--events) or one derived table (--table)

The derived tables are pauses, with a row for each GC pause; worker_phases, with a row
for each worker in each phase of a pause; and stops, with a row for each time that the
application could not run. Timespans are in nanoseconds.

Many machines can export into one Parquet directory at once. Exporting a recording
again replaces its files. All but pprof and Parquet are compressed if OUT ends in
.gz or .zst.`,
		Example: `  jfrdump export --format trace app.jfr -o pauses.json
  jfrdump export --format pprof --profile alloc app.jfr -o alloc.pb.gz
  jfrdump export --format collapsed --profile lock app.jfr -o - | flamegraph.pl > lock.svg
  jfrdump export --format flamegraph --profile cpu app.jfr -o cpu.html
  jfrdump export --format parquet --name "$(hostname)" app.jfr -o /mnt/fleet
  jfrdump export --format csv --table pauses *.jfr -o pauses.csv
  jfrdump export --format csv --events CPULoad --from 10s app.jfr -o -`,
		Args: someFiles,
		RunE: func(cmd *cobra.Command, args []string) error {
			x.files = args
			if err := x.check(cmd); err != nil {
				return err
			}
			return exportFormats[x.format].run(x)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&x.format, "format", "", "`name` of the format: "+formatNames)
	flags.StringVarP(&x.output, "output", "o", "", "the `file` to write, or - for standard output; for parquet, a directory")
	addTypeFlags(flags, &x.options.Types)
	addWindowFlags(flags, &x.options.Window)
	flags.StringSliceVar(&x.options.Derived, "table", nil, "only these derived `tables`: "+strings.Join(export.DerivedTables, ", ")+"; adds to --events")
	flags.Var((*stackDepth)(&x.options.StackDepth), "stack-depth", "frames to keep of each stack trace (default all)")
	flags.StringVar(&x.profile, "profile", "", "`kind` of profile: "+strings.Join(profile.KindNames(), ", ")+" (default the first that has samples)")
	flags.StringVar(&x.name, "name", "", "`name` of the recording in the export, such as its host (default FILE)")
	addAppFlag(flags, &x.app)
	cli.Choices(cmd, "format", slices.Sorted(maps.Keys(exportFormats))...)
	cli.Choices(cmd, "table", export.DerivedTables...)
	cli.Choices(cmd, "profile", profile.KindNames()...)
	return cmd
}

func (x *exporter) check(cmd *cobra.Command) error {
	format, ok := exportFormats[x.format]
	switch {
	case x.format == "":
		return errors.New("choose a --format: " + formatNames)
	case !ok:
		return fmt.Errorf("unknown format %q; want %s", x.format, formatNames)
	case x.output == "":
		return errors.New("name the output with -o")
	case x.options.StackDepth < 0:
		return errors.New("--stack-depth must be 0 or more")
	}
	for _, flag := range []string{"name", "profile", "table", "app"} {
		if cmd.Flags().Changed(flag) && !slices.Contains(format.flags, flag) {
			return fmt.Errorf("--%s does not apply to --format %s", flag, x.format)
		}
	}
	for _, table := range x.options.Derived {
		if !slices.Contains(export.DerivedTables, table) {
			return fmt.Errorf("unknown table %q; want %s, or an event type with --events", table, strings.Join(export.DerivedTables, ", "))
		}
	}
	if !cmd.Flags().Changed("stack-depth") {
		x.options.StackDepth = math.MaxInt
	}
	return x.options.Window.Check()
}

// each calls add for every input, with its name in the export, and shows the progress.
func (x *exporter) each(add func(r *jfrreader.Reader, file, name string) error) error {
	progress := cli.NewProgress("exporting", rawSize(x.files), true)
	defer progress.Done()
	x.progress = progress
	var done int64
	x.options.Others = []pass.Consumer{pass.InOrder(func(c *pass.Chunk) error {
		done += int64(len(c.Data))
		progress.Set(done)
		return nil
	})}
	for _, file := range x.files {
		name := cmp.Or(x.name, cli.DisplayName(file))
		if err := x.in.read(file, func(r *jfrreader.Reader) error { return add(r, file, name) }); err != nil {
			return err
		}
	}
	return nil
}
