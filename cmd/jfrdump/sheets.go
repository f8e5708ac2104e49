package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/output/tabular"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/table"
)

// sheetFlags are the flags that view and top share.
type sheetFlags struct {
	window                    filter.Window
	app                       []string
	limit, width, cellHeight  int
	truncate                  string
	asJSON, asCSV, asMarkdown bool
}

func (f *sheetFlags) add(cmd *cobra.Command, limitUsage string) {
	flags := cmd.Flags()
	addWindowFlags(flags, &f.window)
	addAppFlag(flags, &f.app)
	flags.IntVar(&f.limit, "limit", 0, limitUsage)
	flags.IntVar(&f.width, "width", 0, "fit text into this many `columns` (default the terminal's; in a pipe nothing is cut)")
	flags.IntVar(&f.cellHeight, "cell-height", 0, "let a cell take this many `lines`, such as the frames of a stack trace")
	flags.StringVar(&f.truncate, "truncate", "", "the `part` of a long text to cut: beginning or end (default the end, in most columns)")
	flags.BoolVar(&f.asJSON, "json", false, `print {"columns":[{"name","unit"}],"rows":[[...]]} with raw numbers`)
	flags.BoolVar(&f.asCSV, "csv", false, "print CSV with raw numbers")
	flags.BoolVar(&f.asMarkdown, "markdown", false, "print Markdown")
	cli.Choices(cmd, "truncate", "beginning", "end")
}

// writer checks the flags, and returns a writer for the output that they ask for.
func (f *sheetFlags) writer(cmd *cobra.Command) (*sheetWriter, error) {
	given := cmd.Flags().Changed
	switch {
	case f.asJSON && f.asCSV || f.asMarkdown && (f.asJSON || f.asCSV):
		return nil, errors.New("choose one of --json, --csv and --markdown")
	case f.truncate != "" && f.truncate != "beginning" && f.truncate != "end":
		return nil, errors.New("--truncate must be beginning or end")
	case given("width") && f.width < 1:
		return nil, errors.New("--width must be 1 or more")
	case given("cell-height") && f.cellHeight < 1:
		return nil, errors.New("--cell-height must be 1 or more")
	case f.limit < 0:
		return nil, errors.New("--limit must be 0 or more")
	}
	normalizePrefixes(f.app)
	const largest = 1 << 15 // keeps their product in range
	w := &sheetWriter{SheetWriter: tabular.SheetWriter{
		Out: cmd.OutOrStdout(), Width: min(f.width, largest), Lines: min(f.cellHeight, largest),
		KeepEnds: f.truncate == "beginning", CutEnds: f.truncate == "end",
	}}
	if f.width == 0 && (cli.IsTerminal("-") || os.Getenv("COLUMNS") != "") {
		w.Width = cli.Width()
	}
	switch {
	case f.asJSON:
		w.Form = tabular.JSON
	case f.asCSV:
		w.Form = tabular.CSVFile
	case f.asMarkdown:
		w.Form = tabular.Markdown
	}
	return w, f.window.Check()
}

// A sheetWriter sends notes to standard error if the form of output has no place for them.
type sheetWriter struct {
	tabular.SheetWriter
	notes []string
}

func (w *sheetWriter) write(s *table.Sheet) error {
	if err := w.Write(s); err != nil || w.Form.ForPeople() {
		return err
	}
	for _, note := range s.Notes {
		if w.Many {
			note = s.Name + ": " + note
		}
		w.notes = append(w.notes, note)
	}
	return nil
}

// finish ends the output, and only then prints the notes, which would otherwise land inside it on a terminal.
func (w *sheetWriter) finish() error {
	err := w.Close()
	for _, note := range w.notes {
		cli.Note(program, note)
	}
	return err
}

// nameAndFile is the argument check of a command that takes a name and then a recording.
func nameAndFile(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 2 {
			return errors.New("name " + what + ", and then one recording (see " + cmd.CommandPath() + " --help)")
		}
		return nil
	}
}

// completeName has the shell complete the first argument from a list, and the second with a file.
func completeName(names []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return names, cobra.ShellCompDirectiveNoFileComp
		}
		return nil, cobra.ShellCompDirectiveDefault
	}
}
