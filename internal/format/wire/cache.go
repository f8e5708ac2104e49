package wire

import (
	"bytes"
	"slices"
	"sync"
)

// A MetadataCache shares compiled metadata between chunks that repeat it, as most do.
// The zero value is ready, and it is safe for concurrent use.
type MetadataCache struct {
	mu     sync.Mutex
	recent []cachedMetadata
}

type cachedMetadata struct {
	body []byte
	meta *Metadata
}

// get returns the metadata that body describes, or nil if it is damaged.
func (c *MetadataCache) get(body []byte) *Metadata {
	const keep = 4
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range c.recent {
		if bytes.Equal(r.body, body) {
			return r.meta
		}
	}
	root, ok := parseTree(body)
	if !ok {
		return nil
	}
	meta := compile(root)
	if meta != nil {
		c.recent = slices.Insert(c.recent[:min(len(c.recent), keep-1)], 0, cachedMetadata{bytes.Clone(body), meta})
	}
	return meta
}
