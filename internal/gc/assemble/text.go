package assemble

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/javaname"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A textCache gives each distinct value of one field its textID, by its encoded bytes.
type textCache struct {
	reader *partReader
	field  *wire.Field // nil if the type has no such field
	inline bool        // the field is a string, not a key
	known  *wire.Memo[textID]
}

// A textFormat gives the text for a resolved value.
type textFormat func(*partReader, wire.Value) string

func plainText(r *partReader, v wire.Value) string { return r.ShortText(v) }

func threadName(r *partReader, thread wire.Value) string {
	return r.ShortText(r.ThreadName(thread, value.OSFirst))
}

func javaThreadName(r *partReader, thread wire.Value) string {
	return r.ShortText(r.ThreadName(thread, value.JavaFirst))
}

// siteOutside returns a format for stack traces. It gives the innermost method whose class
// does not begin with one of the prefixes or, if there is none, the innermost of all.
func siteOutside(prefixes ...string) textFormat {
	const deepest = 256
	return func(r *partReader, stack wire.Value) (site string) {
		for f := range r.Frames(r.Stack(stack), deepest) {
			class := javaname.Class(r.ShortText(r.Member(r.Member(f.Method, "type"), "name")))
			if class == "" || r.Bool(r.Member(f.Method, "hidden")) {
				continue
			}
			outside := !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(class, prefix) })
			if outside || site == "" {
				site = r.frameText(f)
			}
			if outside {
				break
			}
		}
		return site
	}
}

// applicationSite returns a format for stack traces that gives their [value.Sites] or, if there is none, their innermost method.
func (r *partReader) applicationSite() textFormat {
	sites := value.NewSites(r.Reader, nil)
	return func(r *partReader, stack wire.Value) string {
		for _, f := range sites.Find(r.Stack(stack), "", make([]value.Frame, 1)) {
			return r.frameText(f)
		}
		return siteOutside("")(r, stack)
	}
}

func (r *partReader) frameText(f value.Frame) string {
	text := javaname.Class(r.ShortText(r.Member(r.Member(f.Method, "type"), "name"))) + "." + r.ShortText(r.Member(f.Method, "name"))
	if f.Line > 0 {
		text += ":" + strconv.FormatInt(f.Line, 10)
	}
	return text
}

func (r *partReader) texts(t *wire.Type, field string, format textFormat) *textCache {
	f := t.Field(field)
	inline := f != nil && f.Type.Kind == wire.String && !f.Pooled && !f.Array
	known := wire.NewMemo(func(p int) textID { return r.part.addText(format(r, r.Resolve(f, p))) })
	return &textCache{r, f, inline, known}
}

// of returns the text in the event at position p.
func (c *textCache) of(p int) textID {
	if c.field == nil {
		return 0
	}
	return c.at(c.field.Seek(c.reader.Data, p))
}

func (c *textCache) stringOf(p int) string { return c.reader.part.source.texts[c.of(p)] }

// allAt is [textCache.at] for at most a batch of positions.
func (c *textCache) allAt(positions []int, texts []textID) {
	var ends [pass.BatchEvents]int
	if c.inline && wire.SkipShortStrings(c.reader.Data, positions, ends[:]) {
		c.known.GetAll(c.reader.Data, positions, ends[:], texts)
		return
	}
	for i, p := range positions {
		texts[i] = c.at(p)
	}
}

// at returns the text of the value at position p.
func (c *textCache) at(p int) textID {
	b := c.reader.Data
	size := 0
	if c.inline {
		size = wire.ShortStringLen(b, p)
	}
	if size == 0 {
		size = c.field.Skip(b, p, len(b)) - p
	}
	return c.known.Get(b, p, size)
}
