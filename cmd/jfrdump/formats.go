package main

import (
	"errors"

	"github.com/spf13/cobra"
)

// verdictFormats are the forms in which analyze and compare give their verdicts.
type verdictFormats struct {
	html               string // the file to write a page to, besides what is printed
	asJSON, asMarkdown bool
}

func (f *verdictFormats) check(cmd *cobra.Command) error {
	switch {
	case f.asJSON && f.asMarkdown:
		return errors.New("choose one of --json and --markdown")
	case f.html == "-" && (f.asJSON || f.asMarkdown):
		return errors.New("--html - leaves no room on standard output for --json or --markdown; name a file")
	case f.html == "" && cmd.Flags().Changed("html"):
		return errors.New("--html needs the name of a file")
	}
	return nil
}
