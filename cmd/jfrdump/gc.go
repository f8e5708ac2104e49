package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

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

// pausesGCPercent is for the commands that stream pauses, whose garbage is mostly spans.
const pausesGCPercent = 50

type gcOptions struct {
	window filter.Window
	top    int
	id     uint32
	by     string
	asJSON bool
	follow bool
}

func newGCCommand(in *inputs) *cobra.Command {
	var o gcOptions
	cmd := &cobra.Command{
		Use:     "gc FILE",
		GroupID: groupPauses,
		Short:   "Say why pauses and other stops were slow, and how the heap is doing",
		Long: `Sum up the GC pauses, the other safepoints that stopped the application, and the
stalls in which a thread waited for ZGC. Say why the longest were slow and what to look
at next. Give the allocation rate, the live set and the room left in the heap.

With --id, show one collection, such as 13 for GC(13), with a swimlane for each worker.
With --follow, print a line for each stop and stall of a running JVM, with its diagnosis.

Diagnoses:
  serial-copy            few workers had objects to copy while the rest waited
  root-scan              scanning thread stacks and other roots
  code-roots             scanning compiled code that points into the heap
  late-start             workers were slow to begin
  cpu-starved            the collector had far less CPU time than it was busy for
  scan-and-copy          much work, shared among the workers
  reference-processing   soft, weak, final and phantom references
  class-unloading        checking and unloading classes and compiled code
  fixed-cost             short, with next to nothing to do
  evacuation-failure     live objects could not be moved
  full-gc                the whole heap was collected in one pause
  unknown                the events explain less than half of the pause`,
		Example: `  jfrdump gc app.jfr
  jfrdump gc --top 10 --from 1m --to 5m app.jfr
  jfrdump gc --id 13 --by thread app.jfr
  jfrdump gc --follow --pid 4711
  jfrdump gc --json app.jfr | jq '.pauses[] | select(.diagnosis == "serial-copy") | .gcId'`,
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			given, show := cmd.Flags().Changed, o.showOverview
			switch {
			case o.top < 0:
				return errors.New("--top must be 0 or more")
			case o.by != "worker" && o.by != "thread":
				return fmt.Errorf("--by must be worker or thread, not %q", o.by)
			case given("by") && !given("id"):
				return errors.New("--by needs --id, which draws the swimlanes")
			case o.follow && (given("id") || given("top")):
				return errors.New("--follow shows every stop as it comes, so it takes neither --id nor --top")
			case given("id") && given("top"):
				return errors.New("choose one of --id and --top")
			case given("id"):
				show = o.showCollection
			case o.asJSON && !given("top"):
				show = o.listAll
			}
			if err := o.window.Check(); err != nil {
				return err
			}
			cli.CollectSooner(pausesGCPercent)
			if o.follow {
				return in.follow(args[0], &o.window, func(r *jfrreader.Reader) error { return o.showEach(cmd.OutOrStdout(), r) })
			}
			return in.read(args[0], func(r *jfrreader.Reader) error { return show(cmd.OutOrStdout(), r) })
		},
	}
	flags := cmd.Flags()
	addWindowFlags(flags, &o.window)
	addFollowFlag(flags, &o.follow)
	flags.IntVar(&o.top, "top", 3, "how many of the longest pauses, stops and stalls to explain; --json lists all unless this is given")
	flags.Uint32Var(&o.id, "id", 0, "show the collection with this `gcId` in full")
	flags.StringVar(&o.by, "by", "worker", "draw a swimlane for each `unit`: worker or thread")
	flags.BoolVar(&o.asJSON, "json", false, "print JSON")
	cli.Choices(cmd, "by", "worker", "thread")
	return cmd
}

func (o *gcOptions) showOverview(w io.Writer, r *jfrreader.Reader) error {
	tally := explain.Tally{Top: o.top, Window: o.window}
	visitor := tally.Visitor()
	visitor.BorrowsSpans = true
	jvms, err := visitor.Walk(r, &o.window)
	if err != nil {
		return err
	}
	if o.asJSON {
		return gcjson.WriteLongest(w, tally.Overview(jvms))
	}
	page := gcterm.NewPage(cli.Width())
	page.Overview(tally.Overview(jvms))
	return page.Write(w)
}

// listAll writes each pause, stop and stall as JSON, and then their summary.
func (o *gcOptions) listAll(w io.Writer, r *jfrreader.Reader) error {
	tally, list := explain.Tally{Window: o.window}, gcjson.NewList(w, false)
	count := tally.Visitor()
	jvms, err := pauses.Visitor{
		BorrowsSpans: true,
		Collection:   count.Collection,
		Allocation:   count.Allocation,
		Pause: func(c *timeline.Collection, p *timeline.Pause) error {
			return cmp.Or(count.Pause(c, p), list.Add(c, p))
		},
		Stop:  func(s *timeline.Stop) error { return cmp.Or(count.Stop(s), list.AddStop(s)) },
		Stall: func(s *timeline.Stall) error { return cmp.Or(count.Stall(s), list.AddStall(s)) },
	}.Walk(r, &o.window)
	if err != nil {
		return err
	}
	return list.Close(jvms, tally.Overview(jvms))
}

// showEach writes a line for each stop and stall, as soon as it is known.
func (o *gcOptions) showEach(w io.Writer, r *jfrreader.Reader) error {
	stop, stall := gcterm.WriteStopLine, gcterm.WriteStallLine
	if o.asJSON {
		stop, stall = gcjson.WriteStopLine, gcjson.WriteStallLine
	}
	return pauses.EachStop(r, &o.window,
		func(s *timeline.Stop, c *timeline.Collection, p *timeline.Pause) error { return stop(w, s, c, p) },
		func(s *timeline.Stall) error { return stall(w, s) })
}

func (o *gcOptions) showCollection(w io.Writer, r *jfrreader.Reader) error {
	found, jvms, err := pauses.FindCollections(r, &o.window, o.id)
	if err != nil {
		return err
	}
	if o.asJSON {
		list := gcjson.NewList(w, true)
		for _, f := range found {
			for i := range f.Pauses {
				err = cmp.Or(err, list.Add(f.Collection, &f.Pauses[i]))
			}
			for _, s := range f.Stops {
				err = cmp.Or(err, list.AddStop(s))
			}
		}
		return cmp.Or(err, list.Close(jvms, nil))
	}
	page := gcterm.NewPage(cli.Width())
	for _, f := range found {
		page.Collection(f.Collection, f.Stops, o.by == "thread")
	}
	return page.Write(w)
}
