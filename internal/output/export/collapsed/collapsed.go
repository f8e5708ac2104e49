// Package collapsed writes a profile as the lines that flame-graph tools read.
package collapsed

import (
	"bufio"
	"encoding/binary"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/base/saturate"
	"github.com/jfrkit/jfrkit/internal/query/javaname"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

// Write writes a line for each stack: its frames from the outermost, with semicolons between,
// then a space and its weight. Stacks that differ only in lines, parameters or labels are one.
func Write(w io.Writer, p *profile.Profile) error {
	frames := make([]string, len(p.Functions))
	for i, f := range p.Functions {
		frames[i] = frameName(f)
	}
	names, nameOf := slices.Compact(slices.Sorted(slices.Values(frames))), make([]int, len(frames))
	for i, name := range frames {
		nameOf[i], _ = slices.BinarySearch(names, name)
	}
	// A stack is held as the numbers of its names, which take a small part of the room of its line.
	weights := make(map[profile.Stack]int64)
	var locations []int
	var key []byte
	for _, s := range p.Samples {
		locations, key = slices.AppendSeq(locations[:0], p.Stacks[s.Stack].Locations()), key[:0]
		for _, location := range slices.Backward(locations) {
			key = binary.AppendUvarint(key, uint64(nameOf[p.Locations[location].Function]))
		}
		if p.GoesByCount() {
			s.Amount = s.Count
		}
		if s.Amount > 0 {
			weights[profile.Stack(key)] = saturate.Add(weights[profile.Stack(key)], s.Amount)
		}
	}
	out := bufio.NewWriter(w)
	var line []byte
	for _, stack := range slices.Sorted(maps.Keys(weights)) {
		line = line[:0]
		for name := range stack.Locations() {
			line = append(append(line, names[name]...), ';')
		}
		line[len(line)-1] = ' '
		if _, err := out.Write(append(strconv.AppendInt(line, weights[stack], 10), '\n')); err != nil {
			return err
		}
	}
	return out.Flush()
}

// frameName returns a frame that can neither end early nor start a line, nor pass for a comment.
func frameName(f profile.Function) string {
	name := f.Name
	if m := f.Method; m.Name != "" {
		name = javaname.Method(m.Class, m.Name, "")
	}
	name = strings.ReplaceAll(display.Printable(name), ";", `\x3b`)
	if strings.HasPrefix(name, "#") {
		name = `\x23` + name[1:]
	}
	return name
}
