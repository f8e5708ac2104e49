package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/analysis/finding"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
	"github.com/jfrkit/jfrkit/internal/gc/pauses"
	"github.com/jfrkit/jfrkit/internal/output/findingtext"
	"github.com/jfrkit/jfrkit/internal/output/htmlreport"
	"github.com/jfrkit/jfrkit/jfrreader"
)

type analyzeOptions struct {
	scope  finding.Scope
	failIf []string
	verdictFormats
}

func newAnalyzeCommand(in *inputs) *cobra.Command {
	var o analyzeOptions
	cmd := &cobra.Command{
		Use:     "analyze FILE",
		Aliases: []string{"analyse"},
		GroupID: groupFirst,
		Short:   "Say what is wrong with the JVM, and which code does it",
		Long: `Find what costs the application time or memory, and name the code that does it.
A finding is a warning if it has a real cost, or soon will, and otherwise a note.
The most costly come first. These are the checks:

  memory        memory-leak heap-too-small premature-promotion allocation-rate
                humongous metaspace allocation-stall out-of-memory native-memory
  stops         gc-pauses system-gc gc-locker slow-safepoint vm-operation
  host          cpu-starved low-memory
  application   hot-method lock-contention exceptions pinned-threads slow-io
                thread-growth slow-requests
  JVM           code-cache deoptimization jvm-options secrets recording

--html also writes one offline page with the findings, a time axis, flame graphs and
the pauses. It names classes and methods, but no paths, hosts, settings or messages.

The exit code is 0 whatever is found. With --fail-if, it is 1 if a condition holds,
and otherwise 2 if a figure was not recorded. A condition can test these figures:

  pause.X, stop.X, stall.X   where X is p50, p90, p99, max, count, total or share
  allocation.rate, heap.live, cpu.load, warnings

A pause is the collector's. A stop is any time in which all threads stood still,
pauses included. A stall is one thread's wait for memory under ZGC.`,
		Example: `  jfrdump analyze app.jfr
  jfrdump analyze --pid 4711 --last 5m
  jfrdump analyze --html app.html app.jfr
  jfrdump analyze --from 5m --app com.acme app.jfr
  jfrdump analyze --fail-if 'stop.p99>20ms' --fail-if 'warnings>0' app.jfr
  jfrdump analyze --json app.jfr | jq '.findings[] | [.id, .sites[0].method]'`,
		Args: func(cmd *cobra.Command, args []string) error {
			if o.html != "" && len(args) == 0 {
				return errors.New("name both the page and the recording: jfrdump analyze --html app.html app.jfr")
			}
			return oneFile(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := o.check(cmd); err != nil {
				return err
			}
			return o.run(in, cmd.OutOrStdout(), args[0])
		},
	}
	flags := cmd.Flags()
	addWindowFlags(flags, &o.scope.Window)
	addAppFlag(flags, &o.scope.App)
	flags.StringArrayVar(&o.failIf, "fail-if", nil, "exit 1 if this `condition` holds, such as 'stop.p99>20ms' or 'pause.share>5%'; can be repeated")
	flags.BoolVar(&o.asJSON, "json", false, "print JSON")
	flags.BoolVar(&o.asMarkdown, "markdown", false, "print Markdown")
	flags.StringVar(&o.html, "html", "", "also write a page with the findings, a time axis and flame graphs to this `file`")
	return cmd
}

func (o *analyzeOptions) run(in *inputs, w io.Writer, file string) error {
	if err := o.scope.Window.Check(); err != nil {
		return err
	}
	gates := make([]finding.Gate, len(o.failIf))
	for i, text := range o.failIf {
		var err error
		if gates[i], err = finding.ParseGate(text); err != nil {
			return fmt.Errorf("--fail-if %q: %w", text, err)
		}
	}
	o.scope.File = file
	normalizePrefixes(o.scope.App)
	cli.CollectSooner(pausesGCPercent)
	all, err := o.gather(in, file)
	if err != nil {
		return err
	}
	report := finding.Judge(all, &o.scope, gates)
	holds := slices.ContainsFunc(report.Gates, func(g finding.Outcome) bool { return g.Holds })
	err = o.write(w, report)
	if i := slices.IndexFunc(report.Gates, func(g finding.Outcome) bool { return g.Value == nil }); i >= 0 && !holds {
		return fmt.Errorf("%s: %s", cli.DisplayName(file), report.Gates[i].Sentence)
	}
	return cli.Judged(holds, err)
}

// gather reads the recording, and writes the page if one is wanted.
func (o *analyzeOptions) gather(in *inputs, file string) (all []*facts.Facts, err error) {
	read := func(log *explain.DamageLog, others ...pauses.Visitor) error {
		return in.readLogging(file, log, func(r *jfrreader.Reader) (err error) {
			all, err = facts.Gather(r, &o.scope.Options, others...)
			return err
		})
	}
	if o.html == "" {
		err = read(new(explain.DamageLog))
		return all, err
	}
	err = cli.WriteCompressed(o.html, []string{file}, func(w io.Writer) error {
		page := htmlreport.NewAnalysis(pageName(file), o.scope)
		if err := read(&page.Damage, page.Visitor()); err != nil {
			return err
		}
		return page.Write(w, all)
	})
	return all, err
}

func (o *analyzeOptions) write(w io.Writer, r *finding.Report) error {
	switch {
	case o.html == "-":
		return nil
	case o.asJSON:
		return writeJSON(w, r)
	case o.asMarkdown:
		return findingtext.WriteMarkdown(w, r)
	}
	return findingtext.Write(w, r, cli.Width())
}
