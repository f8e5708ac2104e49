// Package summary counts what a recording holds.
package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// A Summary describes a recording. Its JSON keys are permanent.
type Summary struct {
	Chunks   int           `json:"chunks"`
	Events   int64         `json:"events"`
	Formats  []string      `json:"formats"`
	Start    time.Time     `json:"start"`
	Duration time.Duration `json:"durationNs"` // from the earliest start to the latest end

	Bytes           int64 `json:"bytes"` // decompressed, and converted if the format is 0.9
	ConstantBytes   int64 `json:"constantBytes"`
	MetadataBytes   int64 `json:"metadataBytes"`
	UndeclaredBytes int64 `json:"undeclaredBytes"` // in records whose type the metadata lacks

	Types []Type `json:"types"` // those with events, most frequent first
}

// A Type counts the events of one type.
type Type struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
	Bytes int64  `json:"bytes"`
}

// Read summarizes a recording.
func Read(recording pass.Source) (*Summary, error) {
	s := &Summary{Types: []Type{}}
	index := make(map[string]int)
	var end time.Time
	err := pass.Run(recording, pass.Consumer{
		Width: pass.EveryProcessor,
		Read: func(c *pass.Chunk) (pass.Merge, error) {
			c.IndexPools() // so that damage there is reported, as the other commands would
			covered := value.Covered(c.Chunk)
			return func() error {
				s.Chunks++
				start := time.Unix(0, c.Header.StartNanos).UTC()
				if s.Chunks == 1 || start.Before(s.Start) {
					s.Start = start
				}
				if chunkEnd := start.Add(covered); s.Chunks == 1 || chunkEnd.After(end) {
					end = chunkEnd
				}
				s.add(c.Chunk, index)
				return nil
			}, nil
		},
	})
	if err != nil {
		return nil, err
	}
	s.Duration = end.Sub(s.Start)
	slices.Sort(s.Formats)
	slices.SortFunc(s.Types, func(a, b Type) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name))
	})
	return s, nil
}

func (s *Summary) add(c *wire.Chunk, index map[string]int) {
	format := fmt.Sprintf("%d.%d", c.Header.Major, c.Header.Minor)
	if c.Old {
		format = "0.9"
	}
	if !slices.Contains(s.Formats, format) {
		s.Formats = append(s.Formats, format)
	}
	s.Bytes += int64(len(c.Data))
	s.MetadataBytes += int64(c.MetaRecords.Bytes)
	s.UndeclaredBytes += int64(c.Undeclared.Bytes)
	for _, r := range c.Checkpoints {
		s.ConstantBytes += int64(r.End - r.Start)
	}
	for i, n := range c.Counts {
		if n.Records == 0 {
			continue
		}
		name := c.Meta.Types[i].Name
		at, ok := index[name]
		if !ok {
			at = len(s.Types)
			index[name] = at
			s.Types = append(s.Types, Type{Name: strings.Clone(name)})
		}
		s.Types[at].Count += int64(n.Records)
		s.Types[at].Bytes += int64(n.Bytes)
		s.Events += int64(n.Records)
	}
}
