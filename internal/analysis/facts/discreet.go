package facts

import (
	"regexp"
	"slices"

	"github.com/jfrkit/jfrkit/internal/gc/explain"
)

var rootDescription = regexp.MustCompile(`(?s) \(.*\)`)

// Discreet returns a copy that can be published. It has no paths, no hosts and no names of properties or
// variables. Nor has it the names of the application's threads, since those often have a host or a request in them.
func (f *Facts) Discreet() *Facts {
	d := *f
	d.IO.Rows, d.OldObjects.Rows, d.Secrets = slices.Clone(f.IO.Rows), slices.Clone(f.OldObjects.Rows), slices.Clone(f.Secrets)
	for i := range d.IO.Rows {
		d.IO.Rows[i].Detail = ""
	}
	for i := range d.OldObjects.Rows {
		root := &d.OldObjects.Rows[i].Role
		*root = rootDescription.ReplaceAllString(*root, "")
	}
	for i := range d.Secrets {
		d.Secrets[i].Name = ""
	}
	d.Stops.Operations = make(map[string]*Stopped)
	for name, s := range f.Stops.Operations {
		d.Stops.Operations[name] = &Stopped{s.Loss, explain.WithoutThread(s.Worst)}
	}
	return &d
}
