package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/gc/diff"
	"github.com/jfrkit/jfrkit/internal/output/gcjson"
	"github.com/jfrkit/jfrkit/internal/output/gcmarkdown"
	"github.com/jfrkit/jfrkit/internal/output/gcterm"
	"github.com/jfrkit/jfrkit/internal/output/htmlreport"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/timeline"
)

type compareOptions struct {
	base, next []string // files
	marks      []sideMark
	threshold  cli.Percentage
	warmUp     time.Duration
	verdictFormats
}

func newCompareCommand(in *inputs) *cobra.Command {
	o := &compareOptions{threshold: timeline.DefaultThreshold}
	cmd := &cobra.Command{
		Use:        "compare {BASE NEW | --base FILE... --new FILE...}",
		GroupID:    groupPauses,
		SuggestFor: []string{"diff"},
		Short:      "Say whether pauses and stops got worse, and in which phase",
		Long: `Compare two versions of a program: the time stopped, the longest stops and ZGC's
stalls, and the GC pauses by kind and by phase. CPU time, allocation and locks are
not judged; jfrdump top shows those for each recording.

The exit code is 1 for a regression: one of those is worse beyond noise and by
enough to matter, or long pauses such as full collections have become common.
It is 0 otherwise: also for a trade-off, in which pauses are longer but take
less of the time, and when the runs are too short or too noisy to tell.

Identical runs differ. One run on each side reliably shows only that pauses have
doubled; three show that they are 50% longer. Record several, taking turns between
the sides. Each JVM in a file is one run.`,
		Example: `  jfrdump compare before.jfr after.jfr
  jfrdump compare --base main-*.jfr --new branch-*.jfr
  jfrdump compare --html compare.html before.jfr after.jfr
  jfrdump compare --threshold 25% --markdown --base main-*.jfr --new branch-*.jfr >> "$GITHUB_STEP_SUMMARY"`,
		Annotations: recordingsBySide,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := o.assignFiles(args, in.expand); err != nil {
				return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
			}
			if err := cmp.Or(o.check(cmd), cli.CheckStdout(slices.Concat(o.base, o.next), false)); err != nil {
				return err
			}
			switch {
			case o.warmUp < 0:
				return errors.New("--warmup must be 0 or more")
			case o.warmUp == 0 && cmd.Flags().Changed("warmup"):
				o.warmUp = -1
			}
			return o.run(cmd.OutOrStdout(), in)
		},
	}
	flags := cmd.Flags()
	flags.Var(&sideFlag{o, &o.base, flags}, "base", "recordings from before the change: all files up to --new")
	flags.Var(&sideFlag{o, &o.next, flags}, "new", "recordings from after the change")
	flags.Var(&o.threshold, "threshold", "the smallest slowdown that is a regression")
	flags.DurationVar(&o.warmUp, "warmup", 0, "leave out this much of each recording's start, such as 30s, or 0 (default the first tenth of its pauses)")
	flags.BoolVar(&o.asJSON, "json", false, "print JSON")
	flags.BoolVar(&o.asMarkdown, "markdown", false, "print Markdown, for a pull request")
	flags.StringVar(&o.html, "html", "", "also write a page with the distributions and a typical pause of each side to this `file`")
	return cmd
}

func (o *compareOptions) run(w io.Writer, in *inputs) error {
	base, err := readSide(in, o.base)
	if err != nil {
		return err
	}
	next, err := readSide(in, o.next)
	if err != nil {
		return err
	}
	// To package timeline zero is the default, and a negative value is none.
	result := diff.Compare(base, next, timeline.CompareOptions{Threshold: cmp.Or(float64(o.threshold), -1), WarmUp: o.warmUp})
	if o.html != "" {
		if err := cli.WriteCompressed(o.html, slices.Concat(o.base, o.next), func(w io.Writer) error { return htmlreport.WriteComparison(w, result) }); err != nil {
			return err
		}
	}
	return cli.Judged(result.Regressed(), o.write(w, result))
}

func readSide(in *inputs, files []string) (*diff.Side, error) {
	side := new(diff.Side)
	for _, name := range files {
		file := &diff.Input{Name: cli.DisplayName(name)}
		if err := in.readLogging(name, &file.Damage, func(r *jfrreader.Reader) error { return file.Read(r) }); err != nil {
			return nil, err
		}
		side.Add(file)
	}
	return side, nil
}

func (o *compareOptions) write(w io.Writer, result *diff.Report) error {
	switch {
	case o.html == "-":
		return nil
	case o.asJSON:
		return writeJSON(w, gcjson.Comparison(result))
	case o.asMarkdown:
		return gcmarkdown.WriteComparison(w, result)
	}
	page := gcterm.NewPage(cli.Width())
	page.Comparison(result)
	return page.Write(w)
}
