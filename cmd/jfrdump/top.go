package main

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/analysis/top"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// topRows is how many groups people see unless they ask for more.
const topRows = 20

func newTopCommand(in *inputs) *cobra.Command {
	var flags sheetFlags
	var q top.Question
	cmd := &cobra.Command{
		Use:     "top WHAT FILE",
		GroupID: groupContent,
		Short:   "Rank code by CPU, allocation or waits, or any events by any field",
		Long: `Group events, and show the count, the total and the share of each group, the
heaviest first. Durations also get their quantiles.

WHAT is an event type, patterns such as 'Socket*,FileRead', or one of these profiles:

  cpu         time on a processor         live        objects still on the heap
  wall        time, running or not        exceptions  exceptions and errors
  alloc       bytes allocated             pinned      virtual threads that held a carrier
  lock        time waiting for locks      io          time in files and sockets
  malloc      native bytes allocated

--by, --where and --sum take a field, a path such as thread.group, or one of
these words. A field of the same name wins.

  method      the top frame of the stack trace
  site        the innermost frame of the application, whose classes --app chooses
  line        the line in the site
  caller      the application's frame that called the site
  class       of the object, the lock or the exception
  thread      the thread's name
  eventType   the name of the event's type`,
		Example: `  jfrdump top alloc app.jfr
  jfrdump top cpu --by site,line --app com.acme app.jfr
  jfrdump top SocketRead --by host --where 'duration>20ms' app.jfr
  jfrdump top FileWrite --by path --sum bytesWritten --csv app.jfr
  jfrdump top exceptions --by class --every 10s app.jfr`,
		Annotations:       recordingLast,
		Args:              nameAndFile("a profile or an event type"),
		ValidArgsFunction: completeName(profile.KindNames()),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, err := flags.writer(cmd)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("every") && (q.Every < time.Microsecond || q.Every > 10*24*time.Hour) {
				return errors.New("--every must be between 1us and 240h")
			}
			q.What, q.Window, q.App, q.Limit = args[0], flags.window, flags.app, flags.limit
			if !cmd.Flags().Changed("limit") && w.Form.ForPeople() {
				q.Limit = topRows
			}
			cli.CollectSooner(sheetsGCPercent)
			return in.read(args[1], func(r *jfrreader.Reader) error {
				answer, err := top.Ask(r, &q)
				if err != nil {
					return err
				}
				for _, sheet := range answer.Sheets(w.Form.ForPeople()) {
					if err := w.write(sheet); err != nil {
						return err
					}
				}
				return w.finish()
			})
		},
	}
	flags.add(cmd, "show at most this many `groups`, or all with 0 (default 20, but all for --json and --csv)")
	cmd.Flags().StringSliceVar(&q.By, "by", nil, "group by these `fields` (default for a profile: method for cpu, wall and malloc, else site)")
	cmd.Flags().StringVar(&q.Sum, "sum", "", "total this `field` (default a profile's weight, or the duration)")
	cmd.Flags().Func("where", "keep only the events that meet this `condition`; can be repeated: 'duration>20ms', 'thread=pool-*'", func(text string) error {
		condition, err := group.ParseCondition(text)
		q.Where = append(q.Where, condition)
		return err
	})
	cmd.Flags().DurationVar(&q.Every, "every", 0, "also show the course over time, in intervals of this `length`, such as 10s")
	cmd.Flags().Var(cli.Typed(&q.Types.Events, "patterns"), "events", "make the profile of only these event types")
	cli.Choices(cmd, "by", group.Words...)
	return cmd
}
