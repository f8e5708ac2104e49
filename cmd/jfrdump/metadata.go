package main

import (
	"errors"
	"fmt"
	"go/token"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/format/jdktypes"
	"github.com/jfrkit/jfrkit/internal/output/gostruct"
	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/jfrreader"
)

var errNoType = errors.New("no event type matches; jfrdump metadata lists them")

func newMetadataCommand(in *inputs) *cobra.Command {
	var (
		types   filter.Types
		release int
		asGo    bool
		pkg     string
	)
	cmd := &cobra.Command{
		Use:     "metadata [FILE]",
		GroupID: groupContent,
		Short:   "Show the types that a recording or the JDK declares",
		Long: `Show the types that a recording declares, with their fields, labels and units.
A type that chunks declare in different ways is shown once for each.
Without a file, show the JDK's own types, which are built in.

With --go, print tagged Go structs that decode the events.`,
		Example: `  jfrdump metadata --events GCPhaseParallel app.jfr
  jfrdump metadata --categories GC --jdk 21
  jfrdump metadata --go --events JavaMonitorEnter,ThreadPark > events.go`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return oneFile(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch given := cmd.Flags().Changed; {
			case given("jdk") && len(args) > 0:
				return errors.New("give a file or --jdk, not both")
			case given("package") && !asGo:
				return errors.New("--package goes with --go")
			case !token.IsIdentifier(pkg) || pkg == "_":
				return fmt.Errorf("--package %q: want a Go identifier", pkg)
			}
			show := func(r *jfrreader.Reader) error {
				if !asGo {
					shown, err := render.Metadata(cmd.OutOrStdout(), r, &types)
					if err == nil && shown == 0 {
						cli.Note(program, errNoType.Error())
					}
					return err
				}
				events, err := gostruct.Write(cmd.OutOrStdout(), r, &types, pkg)
				if err == nil && events == 0 {
					return errNoType
				}
				return err
			}
			if len(args) > 0 {
				return in.read(args[0], show)
			}
			return readBuiltIn(release, show)
		},
	}
	flags := cmd.Flags()
	addTypeFlags(flags, &types)
	flags.IntVar(&release, "jdk", jdktypes.Latest, "without a file, show the types of this `release`: 17, 21 or 25")
	flags.BoolVar(&asGo, "go", false, "print Go structs for the events and all that they refer to")
	flags.StringVar(&pkg, "package", "events", "`name` of the package for --go")
	cli.Choices(cmd, "jdk", "17", "21", "25")
	return cmd
}

// readBuiltIn calls use with a reader for a recording that declares the types of a release.
func readBuiltIn(release int, use func(*jfrreader.Reader) error) error {
	recording, err := jdktypes.Recording(release)
	if err != nil {
		return err
	}
	r, err := jfrreader.FromBytes(recording, nil)
	if err != nil {
		return err
	}
	defer r.Close()
	return use(r)
}
