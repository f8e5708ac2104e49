package jfrreader

import "github.com/jfrkit/jfrkit/internal/format/wire"

// text returns the resolved string v. It decodes a constant once per chunk.
func (d *decoder) text(v wire.Value) string {
	if v.Pool == nil {
		return d.inlineTexts().Get(d.data, v.Pos, wire.SkipString(d.data, v.Pos, len(d.data))-v.Pos)
	}
	cached := &d.constantTexts(v.Pool)[v.Entry]
	if *cached == "" {
		d.scratch = d.wire.AppendString(d.scratch[:0], v)
		*cached = string(d.scratch)
	}
	return *cached
}

type poolTexts struct {
	pool  *wire.Pool
	texts []string // by entry
}

func (d *decoder) constantTexts(pool *wire.Pool) []string {
	for i := range d.texts {
		if d.texts[i].pool == pool {
			return d.texts[i].texts
		}
	}
	d.texts = append(d.texts, poolTexts{pool, make([]string, len(pool.Entries))})
	return d.texts[len(d.texts)-1].texts
}

func (d *decoder) inlineTexts() *wire.Memo[string] {
	if d.interned == nil {
		d.interned = wire.NewMemo(d.decodeText)
	}
	return d.interned
}

func (d *decoder) decodeText(p int) string {
	d.scratch = wire.ToUTF8(wire.AppendText(d.scratch[:0], d.data, p))
	return string(d.scratch)
}
