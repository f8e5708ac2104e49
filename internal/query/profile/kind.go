package profile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

// A Kind is a kind of profile.
type Kind struct {
	Name string
	Unit table.Unit // of [Weight.Amount]
}

// The kinds.
var (
	CPU    = &Kind{"cpu", table.Nanoseconds}
	Wall   = &Kind{"wall", table.Nanoseconds}
	Alloc  = &Kind{"alloc", table.Bytes}
	Lock   = &Kind{"lock", table.Nanoseconds}
	Malloc = &Kind{"malloc", table.Bytes}
)

// kinds are the kinds of profile, in the order in which the default is chosen.
var kinds = []*Kind{CPU, Wall, Alloc, Lock, Malloc}

// KindNames lists the names of kinds for a message.
func KindNames() string {
	var names []string
	for _, k := range kinds {
		names = append(names, k.Name)
	}
	return strings.Join(names, ", ")
}

// KindNamed returns the kind of that name, or nil for the empty name.
func KindNamed(name string) (*Kind, error) {
	if i := slices.IndexFunc(kinds, func(k *Kind) bool { return k.Name == name }); i >= 0 {
		return kinds[i], nil
	}
	if name == "" {
		return nil, nil
	}
	return nil, fmt.Errorf("unknown profile %q; want one of %s", name, KindNames())
}
