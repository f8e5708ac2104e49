package main

import (
	"errors"
	"io"
	"strings"

	"github.com/jfrkit/jfrkit/internal/analysis/inventory"
	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/cli"
	"github.com/jfrkit/jfrkit/internal/output/export/collapsed"
	"github.com/jfrkit/jfrkit/internal/output/export/pprof"
	"github.com/jfrkit/jfrkit/internal/output/htmlreport"
	"github.com/jfrkit/jfrkit/internal/query/flame"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// pprof keeps the idle parks in a lock profile, since its labels let the user choose.
func (x *exporter) pprof() error {
	if cli.IsTerminal(x.output) {
		return errors.New("a profile is binary; name a file with -o, or pipe it")
	}
	return x.writeProfile(profile.Options{IdleParks: true, Labels: true}, cli.WriteFile, pprof.Write)
}

func (x *exporter) collapsed() error {
	return x.writeProfile(profile.Options{}, cli.WriteCompressed, collapsed.Write)
}

func (x *exporter) flameGraph() error {
	o := flame.Options{Limits: htmlreport.FlameGraphLimits, App: x.app, Timeless: true}
	if err := x.complete(&o.Options); err != nil {
		return err
	}
	normalizePrefixes(o.App)
	b := flame.NewBuilder(o)
	var g *flame.Graph
	var known inventory.Inventory
	err := cli.WriteCompressed(x.output, x.files, func(w io.Writer) error {
		if err := x.sum(b.Consumer, &known); err != nil {
			return err
		}
		name := pageName(x.files[0])
		if len(x.files) > 1 {
			name += " and " + display.Count(len(x.files)-1, "more file")
		}
		g = b.Graph()
		return htmlreport.WriteFlameGraph(w, name, g, &o, x.in.losses > 0)
	})
	if err == nil {
		x.noteProfile(&g.Choice, g.Total().Count, &known)
	}
	return err
}

// complete adds the user's flags to o.
func (x *exporter) complete(o *profile.Options) (err error) {
	o.Types, o.Window, o.StackDepth = x.options.Types, x.options.Window, x.options.StackDepth
	o.Kind, err = profile.KindNamed(x.profile)
	return err
}

// sum passes each input to a consumer of its own, and notes what types they have.
func (x *exporter) sum(consumer func() pass.Consumer, known *inventory.Inventory) error {
	return x.each(func(r *jfrreader.Reader, _, _ string) error {
		return pass.Run(r, append([]pass.Consumer{consumer(), known.Consumer()}, x.options.Others...)...)
	})
}

// writeProfile sums the inputs into a file that create makes.
func (x *exporter) writeProfile(o profile.Options, create func(string, []string, func(io.Writer) error) error, write func(io.Writer, *profile.Profile) error) error {
	if err := x.complete(&o); err != nil {
		return err
	}
	cli.CollectSooner(25)
	b := profile.NewBuilder(o)
	var p *profile.Profile
	var known inventory.Inventory
	err := create(x.output, x.files, func(w io.Writer) error {
		if err := x.sum(b.Consumer, &known); err != nil {
			return err
		}
		p = b.Profile()
		return write(w, p)
	})
	if err == nil {
		x.noteProfile(&p.Choice, p.Total.Count, &known)
	}
	return err
}

// noteProfile tells of each choice that was made for the user.
func (x *exporter) noteProfile(p *profile.Choice, samples int64, known *inventory.Inventory) {
	if samples == 0 {
		x.noteEmpty(strings.TrimSpace(x.profile + " samples"))
		if x.profile != "" && x.options.Types.Empty() && x.options.Window.Empty() {
			cli.Note(program, known.WhyEmpty("counts for this profile", p.Kind.Usual...))
		}
	} else {
		cli.Note(program, p.Kind.Name+" profile of "+p.Origin(samples))
	}
	if len(p.PassedOver) > 0 {
		cli.Note(program, "left out "+strings.Join(p.PassedOver, " and ")+", which would count the same again; --events chooses")
	}
	for _, note := range p.Notes() {
		cli.Note(program, note)
	}
	if len(p.Others) > 0 && (x.profile == "" || samples == 0) {
		cli.Note(program, "there are samples for --profile "+strings.Join(p.Others, ", "))
	}
}
