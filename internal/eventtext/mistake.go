package eventtext

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A mistake is an error at some place in the text.
type mistake struct {
	offset      int64    // just after the token that is wrong
	eventOffset int64    // of a mistake in the syntax, which may come to light lines later
	path        []string // to the field, innermost first
	err         error
}

func (m *mistake) Error() string {
	if len(m.path) == 0 {
		return m.err.Error()
	}
	const mostNames = 16
	names := slices.Clone(m.path)
	if slices.Reverse(names); len(names) > mostNames {
		names = slices.Replace(names, mostNames/2, len(names)-mostNames/2, ".")
	}
	return "field " + strings.ReplaceAll(strings.Join(names, "."), ".[", "[") + ": " + m.err.Error()
}

func (m *mistake) Unwrap() error { return m.err }

// wrong returns a mistake at n.
func wrong(n *node, format string, args ...any) error {
	return &mistake{offset: n.offset, err: fmt.Errorf(format, args...)}
}

// within adds the name of a field, or an index in brackets, to the path of a mistake.
func within(name string, err error) error {
	if m, ok := errors.AsType[*mistake](err); ok {
		m.path = append(m.path, name)
	}
	return err
}

// quoted returns text for a message, of which it must not take more than a part.
func quoted(text string) string {
	if short := fmt.Sprintf("%.100s", text); len(short) < len(text) {
		return strconv.Quote(short) + "..."
	}
	return strconv.Quote(text)
}
