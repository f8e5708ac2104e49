package assemble

import (
	"cmp"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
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

func plainText(r *partReader, v wire.Value) string {
	// Real names are short, and a few bytes of keys can refer to one huge string many times.
	const longest = 1 << 10
	if !v.IsString() {
		return ""
	}
	if cut, ok := r.cutTexts[v.Pos]; ok {
		return cut
	}
	text := r.wire.AppendString(nil, v)
	if len(text) <= longest {
		return string(text)
	}
	r.cutTexts[v.Pos] = strings.ToValidUTF8(string(text[:longest]), "") + "..."
	return r.cutTexts[v.Pos]
}

func threadName(r *partReader, thread wire.Value) string {
	return cmp.Or(plainText(r, r.wire.Member(thread, "osName")), plainText(r, r.wire.Member(thread, "javaName")))
}

func (r *partReader) texts(t *wire.Type, field string, format textFormat) *textCache {
	f := t.Field(field)
	inline := f != nil && f.Type.Kind == wire.String && !f.Pooled && !f.Array
	known := wire.NewMemo(func(p int) textID { return r.part.addText(format(r, r.wire.Resolve(f, p))) })
	return &textCache{r, f, inline, known}
}

// of returns the text in the event at position p.
func (c *textCache) of(p int) textID {
	if c.field == nil {
		return 0
	}
	return c.at(c.field.Seek(c.reader.wire.Data, p))
}

func (c *textCache) stringOf(p int) string { return c.reader.part.source.texts[c.of(p)] }

// at returns the text of the value at position p.
func (c *textCache) at(p int) textID {
	b := c.reader.wire.Data
	size := 0
	if c.inline {
		size = wire.ShortStringLen(b, p)
	}
	if size == 0 {
		size = c.field.Skip(b, p, len(b)) - p
	}
	return c.known.Get(b, p, size)
}
