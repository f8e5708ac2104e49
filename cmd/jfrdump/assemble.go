package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/tool/regroup"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func newAssembleCommand(in *inputs) *cobra.Command {
	return &cobra.Command{
		Use:         "assemble REPOSITORY FILE",
		GroupID:     groupFiles,
		Annotations: recordingFirst,
		Short:       "Join the chunks that a JVM left behind into one recording",
		Long: `Join the chunks in a JVM's repository, or in any other input, into FILE, which
must not exist. It is compressed if it ends in .gz or .zst; - is standard output.

Finished chunks of one JVM are copied as they are. If a chunk is unfinished or
damaged, or the chunks are of several JVMs, FILE is what jfrdump repair writes.`,
		Example: `  jfrdump assemble /tmp/2026_01_31_12_00_00_4711 app.jfr`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fmt.Errorf("want a repository and the file to write, but got %s (see %s --help)", display.Count(len(args), "name"), cmd.CommandPath())
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return assemble(in, args[0], args[1]) },
	}
}

func assemble(in *inputs, repository, output string) error {
	if cli.IsTerminal(output) {
		return errors.New("standard output is a terminal; redirect it, or name a file")
	}
	if err := cli.CheckNew(output); err != nil {
		return err
	}
	dir, label := filepath.Dir(output), output
	if output == "-" {
		dir, label = os.TempDir(), os.TempDir()
	}
	var file regroup.File
	err := cli.CreateFiles(dir, label, func(scratch string) ([]cli.Move, error) {
		files, err := regroupInto(scratch, in, repository, regroup.Limits{})
		if err != nil {
			return nil, err
		}
		file = files[0]
		if output != "-" && !cli.Compresses(output) {
			return []cli.Move{{From: file.Path, To: output}}, nil
		}
		return nil, cli.WriteNew(output, func(w io.Writer) error { return copyFile(w, file.Path) })
	})
	if err == nil {
		noteRegrouped(output, file)
	}
	return err
}

// regroupInto writes the chunks of the named recording into at least one file in dir.
func regroupInto(dir string, in *inputs, name string, limits regroup.Limits) (files []regroup.File, err error) {
	cli.CollectSooner(25)
	err = in.read(name, func(r *jfrreader.Reader) (err error) {
		if files, err = regroup.Write(dir, cli.CreateTemporary, r, limits); err == nil && len(files) == 0 {
			return errors.New("it has no readable chunk")
		}
		return err
	})
	return files, err
}

func noteRegrouped(name string, file regroup.File) {
	noteTotals(name, file.Totals, false)
	if file.Rewritten != "" {
		cli.Note(program, "rewrote its chunks so that the JDK reads them, since "+string(file.Rewritten))
	}
}

func copyFile(w io.Writer, path string) error {
	f, err := cli.OpenTemporary(path, os.O_RDONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(w, f)
	return err
}
