package htmlreport

import "github.com/jfrkit/jfrkit/internal/gc/explain"

// deepestIndent is the last depth that the style sheet indents.
const deepestIndent = 4

// A branch is a row of the phase breakdown.
type branch struct {
	explain.Branch
	Title   string
	Role    role
	Indent  int
	Derived bool
}

func branches(rows []explain.Branch, outermost role, derived bool) []branch {
	list := make([]branch, len(rows))
	roles := nesting{outermost}
	for i, b := range rows {
		list[i] = branch{b, legible(explain.Title(b.Name, b.Round)), roles.roleOf(b.Name, b.Round, b.Depth), min(b.Depth, deepestIndent), derived}
		if derived {
			list[i].Role = derivedRole(b.Name)
		}
	}
	return list
}
