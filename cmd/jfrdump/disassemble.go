package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/tool/regroup"
)

func newDisassembleCommand(in *inputs) *cobra.Command {
	var dir string
	var limits regroup.Limits
	cmd := &cobra.Command{
		Use:     "disassemble FILE",
		GroupID: groupFiles,
		Short:   "Split a recording into smaller ones",
		Long: `Split a recording between its chunks. app.jfr becomes app_0.jfr, app_1.jfr and
so on. If one of those names is taken, nothing is written.

Finished chunks of one JVM are copied as they are. A file that gets an unfinished
or damaged chunk, or chunks of several JVMs, is what jfrdump repair writes.`,
		Example: `  jfrdump disassemble --max-chunks 1 app.jfr
  jfrdump disassemble --max-size 100MB --output parts app.jfr.gz`,
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			bySize := cmd.Flags().Changed("max-size")
			switch {
			case limits.Chunks < 1:
				return errors.New("--max-chunks must be 1 or more")
			case bySize && limits.Bytes < 1:
				return errors.New("--max-size must be more than 0")
			case dir == "-":
				return errors.New("--output is a directory, and cannot be standard output")
			case bySize && !cmd.Flags().Changed("max-chunks"):
				limits.Chunks = 0
			}
			return disassemble(in, args[0], dir, limits)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&dir, "output", "o", ".", "the `directory` to write to, which must exist")
	flags.IntVar(&limits.Chunks, "max-chunks", 5, "the most `chunks` in a file; no limit if only --max-size is given")
	flags.Var((*cli.Size)(&limits.Bytes), "max-size", "the most bytes in a file, unless one chunk has more")
	return cmd
}

func disassemble(in *inputs, input, dir string, limits regroup.Limits) error {
	var files []regroup.File
	var moves []cli.Move
	err := cli.CreateFiles(dir, dir, func(scratch string) (_ []cli.Move, err error) {
		if files, err = regroupInto(scratch, in, input, limits); err != nil {
			return nil, err
		}
		stem, digits := partStem(input), len(strconv.Itoa(len(files)-1))
		for i, file := range files {
			moves = append(moves, cli.Move{From: file.Path, To: filepath.Join(dir, fmt.Sprintf("%s_%0*d.jfr", stem, digits, i))})
		}
		return moves, nil
	})
	if errors.Is(err, cli.ErrExists) {
		return fmt.Errorf("%w, so nothing was written; --output chooses another directory", err)
	} else if err != nil {
		return err
	}
	for i, file := range files {
		noteRegrouped(moves[i].To, file)
		if limits.Bytes > 0 && file.Size > limits.Bytes {
			cli.Note(program, "it has "+display.Count(file.Size, "byte")+", more than --max-size, since chunks are kept whole")
		}
	}
	return nil
}

// endings matches the end of a name that says only what kind of file it is.
var endings = regexp.MustCompile(`(?i)(\.jfr)?(\.(gz|zst|lz4|zip|tar|tgz))*$`)

// partStem returns what the names of an input's parts begin with.
func partStem(input string) string {
	const nameless = "recording"
	path, err := filepath.Abs(input) // so that "." has a name
	if input == "-" || err != nil || path == filepath.Dir(path) {
		return nameless
	}
	return endings.ReplaceAllString(filepath.Base(path), "")
}
