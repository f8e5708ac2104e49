// Package pprof writes a profile in the format of go tool pprof.
//
// It encodes one sample at a time. The model in github.com/google/pprof takes 16 bytes for
// each frame of each sample before a byte is written, which is most of a gigabyte for a large recording.
package pprof

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/gzip"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/jfrkit/jfrkit/internal/base/intern"
	"github.com/jfrkit/jfrkit/internal/query/profile"
)

// valueNames are what pprof's users call the count and the amount of each kind of profile.
var valueNames = map[*profile.Kind]struct{ count, amount string }{
	profile.CPU:        {"samples", "cpu"},
	profile.Wall:       {"samples", "wall"},
	profile.Alloc:      {"samples", "alloc_space"},
	profile.Lock:       {"contentions", "delay"},
	profile.Malloc:     {"samples", "malloc_space"},
	profile.Live:       {"samples", "inuse_space"},
	profile.Exceptions: {"samples", "exceptions"},
	profile.Pinned:     {"pins", "delay"},
	profile.IO:         {"operations", "delay"},
}

// The numbers of the fields in pprof's profile.proto, by message.
const (
	profileSampleType, profileSample, profileMapping, profileLocation = 1, 2, 3, 4
	profileFunction, profileString, profileTime, profileDuration      = 5, 6, 9, 10
	profilePeriodType, profilePeriod, profileDefaultType              = 11, 12, 14

	valueType, valueUnit                         = 1, 2
	sampleLocations, sampleValues, sampleLabel   = 1, 2, 3
	labelKey, labelText                          = 1, 2
	mappingID, mappingFunctions, mappingLines    = 1, 7, 9
	locationID, locationMapping, locationLine    = 1, 2, 4
	lineFunction, lineNumber                     = 1, 2
	functionID, functionName, functionSystemName = 1, 2, 3
)

const bufferBytes = 512 << 10

// Write writes p, compressed with gzip. With no samples the result is valid but empty.
func Write(w io.Writer, p *profile.Profile) error {
	z, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
	if err != nil {
		return err
	}
	// Encoding and compressing take about as long, so each gets a goroutine.
	encoded, encoder := io.Pipe()
	defer encoded.Close()
	go func() { encoder.CloseWithError(Encode(encoder, p)) }()
	if _, err := io.CopyBuffer(z, encoded, make([]byte, bufferBytes)); err != nil {
		return err
	}
	return z.Close()
}

// Encode writes p without compression.
func Encode(w io.Writer, p *profile.Profile) error {
	e := encoder{p: p, out: bufio.NewWriterSize(w, bufferBytes)}
	e.text("")
	for _, label := range p.Labels {
		e.text(label) // which keeps its number
	}
	e.header()
	e.samples()
	e.code()
	for _, s := range e.strings.Values {
		e.write(profileString, []byte(s))
	}
	return e.out.Flush()
}

type encoder struct {
	p       *profile.Profile
	out     *bufio.Writer // which keeps the first error
	strings intern.Table[string]
}

func (e *encoder) header() {
	p, names := e.p, valueNames[e.p.Kind]
	amount := message{}.number(valueType, e.text(names.amount)).number(valueUnit, e.text(cmp.Or(string(p.Kind.Unit), "count")))
	e.write(profileSampleType, message{}.number(valueType, e.text(names.count)).number(valueUnit, e.text("count")))
	e.write(profileSampleType, amount)
	e.write(profilePeriodType, amount)
	// This tells pprof that there is no binary to look for.
	e.write(profileMapping, message{}.number(mappingID, 1).number(mappingFunctions, 1).number(mappingLines, 1))

	shown, period := names.amount, int64(0)
	if p.GoesByCount() {
		shown = names.count
	} else if p.Kind == profile.CPU || p.Kind == profile.Wall {
		period = p.Total.Amount / p.Total.Count
	}
	_, _ = e.out.Write(message{}.number(profileTime, p.Start).number(profileDuration, int64(p.Duration)).
		number(profilePeriod, period).number(profileDefaultType, e.text(shown)))
}

func (e *encoder) samples() {
	keys := [...]int64{e.text("class"), e.text("event"), e.text("state"), e.text("thread")}
	var sample, part message
	for _, s := range e.p.Samples {
		part = append(part[:0], e.p.Stacks[s.Stack]...) // which is packed as pprof packs it
		sample = sample[:0].bytes(sampleLocations, part)
		part = binary.AppendUvarint(binary.AppendUvarint(part[:0], uint64(s.Count)), uint64(s.Amount))
		sample = sample.bytes(sampleValues, part)
		for i, label := range [...]uint32{s.Class, s.Event, s.State, s.Thread} {
			if label != 0 {
				part = part[:0].number(labelKey, keys[i]).number(labelText, int64(label))
				sample = sample.bytes(sampleLabel, part)
			}
		}
		e.write(profileSample, sample)
	}
}

// code writes the locations and their functions.
func (e *encoder) code() {
	for id := 1; id < len(e.p.Locations); id++ {
		l := e.p.Locations[id]
		line := message{}.number(lineFunction, int64(l.Function)+1).number(lineNumber, int64(l.Line))
		e.write(profileLocation, message{}.number(locationID, int64(id)).number(locationMapping, 1).bytes(locationLine, line))
	}
	for i, f := range e.p.Functions {
		function := message{}.number(functionID, int64(i)+1).number(functionName, e.text(f.Name))
		if m := f.Method; m.Name != "" {
			// A second name keeps pprof from taking the first for C++ and cutting off its parameters.
			function = function.number(functionSystemName, e.text(m.Class+"."+m.Name+":"+m.Descriptor))
		}
		e.write(profileFunction, function)
	}
}

// text returns the index of s in the table of strings.
func (e *encoder) text(s string) int64 {
	n, _ := e.strings.Add(s)
	return int64(n)
}

// write writes a field of the profile itself.
func (e *encoder) write(field protowire.Number, content []byte) {
	_, _ = e.out.Write(message(e.out.AvailableBuffer()).bytes(field, content))
}

// A message is the encoded fields of a protocol buffer.
type message []byte

func (m message) number(field protowire.Number, v int64) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) bytes(field protowire.Number, content []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), content)
}
