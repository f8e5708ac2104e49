package eventtext

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// Most of a printed text is the same few methods and threads, written out over and over.
// Each is parsed and converted once, and afterwards recognized by its bytes.

// repeats reports whether the member of that name is likely to be one of those.
func repeats(name string) bool { return name == "method" || strings.HasSuffix(name, "Thread") }

// A conversion is what a repeated object last became.
type conversion struct {
	typ   *wire.Type
	value any
}

// repeated holds the objects that have been seen, by their text.
type repeated struct {
	nodes map[string]node
	bytes int
}

const mostRepeatedBytes = 4 << 20

// repeatedValue is like p.value(-1) for an object.
func (p *parser) repeatedValue() (node, error) {
	raw, err := p.ReadValue()
	if err != nil {
		return node{}, err
	}
	start := p.InputOffset() - int64(len(raw))
	if n, ok := p.seen.nodes[string(raw)]; ok {
		n.offset = start + 1
		return n, p.checkSize(&n)
	}
	inner := &parser{Decoder: jsontext.NewDecoder(bytes.NewBuffer(raw), jsontext.AllowInvalidUTF8(true)), base: start, begins: p.begins}
	n, err := inner.value(-1)
	if p.seen.bytes += len(raw); p.seen.nodes == nil || p.seen.bytes > mostRepeatedBytes {
		*p.seen = repeated{nodes: make(map[string]node)}
	}
	n.converted = new(conversion)
	p.seen.nodes[string(raw)] = n
	return n, err
}
