package main

import (
	"errors"
	"io"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/inventory"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/output/export/collapsed"
	"github.com/jfrkit/jfrkit/internal/output/export/pprof"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// pprof keeps the idle parks in a lock profile, since its labels let the user choose.
func (x *exporter) pprof() error {
	if cli.IsTerminal(x.output) {
		return errors.New("a profile is binary; name a file with -o, or pipe it")
	}
	return x.writeProfile(profile.Options{IdleParks: true}, cli.WriteFile, pprof.Write)
}

func (x *exporter) collapsed() error {
	return x.writeProfile(profile.Options{}, cli.WriteCompressed, collapsed.Write)
}

// writeProfile completes o with the user's flags, and sums the inputs into a file that create makes.
func (x *exporter) writeProfile(o profile.Options, create func(string, []string, func(io.Writer) error) error, write func(io.Writer, *profile.Profile) error) (err error) {
	if o.Kind, err = profile.KindNamed(x.profile); err != nil {
		return err
	}
	o.Types, o.Window, o.StackDepth = x.options.Types, x.options.Window, x.options.StackDepth
	b := profile.NewBuilder(o)
	var p *profile.Profile
	var known inventory.Inventory
	err = create(x.output, x.files, func(w io.Writer) error {
		err := x.each(func(r *jfrreader.Reader, _, _ string) error {
			return pass.Run(r, append([]pass.Consumer{b.Consumer(), known.Consumer()}, x.options.Others...)...)
		})
		if err != nil {
			return err
		}
		p = b.Profile()
		return write(w, p)
	})
	if err == nil {
		x.noteProfile(p, &known)
	}
	return err
}

// noteProfile tells of each choice that was made for the user.
func (x *exporter) noteProfile(p *profile.Profile, known *inventory.Inventory) {
	if p.Total.Count == 0 {
		x.noteEmpty(strings.TrimSpace(x.profile + " samples"))
		if x.profile != "" && x.options.Types.Empty() && x.options.Window.Empty() {
			cli.Note(program, known.WhyEmpty("counts for this profile", p.Kind.Usual...))
		}
	} else {
		cli.Note(program, p.Kind.Name+" profile of "+p.Origin(p.Total.Count))
	}
	if len(p.PassedOver) > 0 {
		cli.Note(program, "left out "+strings.Join(p.PassedOver, " and ")+", which would count the same again; --events chooses")
	}
	for _, note := range p.Notes() {
		cli.Note(program, note)
	}
	if len(p.Others) > 0 && (x.profile == "" || p.Total.Count == 0) {
		cli.Note(program, "there are samples for --profile "+strings.Join(p.Others, ", "))
	}
}
