package main

import (
	"errors"
	"io"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/output/export/parquet"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// noteEmpty says that the inputs have none of what the format is made from.
func (x *exporter) noteEmpty(what string) {
	if o := &x.options; !o.Types.Empty() || !o.Window.Empty() {
		what += " within the filters"
	}
	cli.Note(program, "nothing to export: found no "+what+"; jfrdump summary lists the types and times in a recording")
}

func (x *exporter) trace() error {
	var t *export.Trace
	err := cli.WriteCompressed(x.output, x.files, func(w io.Writer) error {
		t = export.NewTrace(w, &x.options)
		t.ForTerminal = cli.IsTerminal(x.output)
		t.WarnIfLarge(rawSize(x.files), func(size int64) {
			x.progress.Clear()
			cli.Note(program, "the trace is heading for "+display.Size(size)+" or more, which may be too large for ui.perfetto.dev; narrow it with --from and --to, or with --events")
		})
		if err := x.each(func(r *jfrreader.Reader, _, name string) error { return t.Add(r, name) }); err != nil {
			return err
		}
		return t.Finish()
	})
	if err != nil {
		return err
	}
	notes := t.Notes()
	for _, note := range notes {
		cli.Note(program, note)
	}
	switch {
	case t.Slices() > 0 || len(notes) > 0:
	case x.options.Types.Empty():
		x.noteEmpty("GC pauses")
	default:
		x.noteEmpty("events")
	}
	return nil
}

func (x *exporter) csv() error {
	if o := &x.options; len(o.Derived) > 1 || o.Types.Empty() == (len(o.Derived) == 0) {
		return errors.New("a CSV file holds one table: choose --events TYPE, --table " + strings.Join(export.DerivedTables, " or --table "))
	}
	table, err := export.NewCSV()
	if err != nil {
		return err
	}
	defer table.Close()
	table.ForTerminal = cli.IsTerminal(x.output)
	err = cli.WriteCompressed(x.output, x.files, func(w io.Writer) error {
		err := x.each(func(r *jfrreader.Reader, _, name string) error {
			_, err := export.Tables(r, name, &x.options, table)
			return err
		})
		if err != nil {
			return err
		}
		return table.Write(w)
	})
	if err == nil && table.Rows() == 0 {
		x.noteEmpty("rows")
	}
	return err
}

func (x *exporter) parquet() error {
	if x.output == "-" {
		return errors.New("a Parquet export is a directory, and cannot go to standard output")
	}
	tree, err := parquet.Create(x.output)
	if err != nil {
		return err
	}
	defer cli.OnInterrupt(tree.Close)()
	defer tree.Close()

	var rows int64
	var notes []string
	err = x.each(func(r *jfrreader.Reader, file, name string) error {
		outcome, err := tree.Add(r, name, &x.options)
		rows += outcome.Rows
		if outcome.Repeated {
			notes = append(notes, cli.DisplayName(file)+": the same recording as an earlier input, so it is exported once")
		}
		return err
	})
	if err != nil {
		return err
	}
	replaced, err := tree.Commit()
	if err != nil {
		return err
	}
	for _, note := range notes {
		cli.Note(program, note)
	}
	if replaced {
		cli.Note(program, x.output+": replaced the files of an earlier export of the same recording")
	} else if rows == 0 {
		x.noteEmpty("rows")
	}
	return nil
}
