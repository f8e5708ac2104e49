package encode

import (
	"bytes"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

func TestAppendString(t *testing.T) {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	check := func(s, text string) {
		t.Helper()
		want := append([]byte{'>', wire.StringUTF8, byte(len(text))}, text...)
		for room := range 32 {
			if got := AppendString(append(make([]byte, 0, room), '>'), s); !bytes.Equal(got, want) {
				t.Errorf("%q with capacity %d: got %q, want %q", s, room, got, want)
			}
		}
	}
	for n := 1; n <= 20; n++ {
		check(letters[:n], letters[:n])
		for i := range n {
			check(letters[:i]+"\xff"+letters[i+1:n], letters[:i]+"\uFFFD"+letters[i+1:n])
		}
	}
	check("naïve 😀", "naïve 😀")
	if got := AppendString(nil, ""); !bytes.Equal(got, []byte{wire.StringEmpty}) {
		t.Errorf("empty string: got %v", got)
	}
}

func TestAppendWideVarint(t *testing.T) {
	for shift := range 64 {
		for _, want := range []uint64{1 << shift, ^uint64(1 << shift)} {
			if got, end := wire.Varint(AppendWideVarint(nil, want), 0); got != want || end != wire.MaxVarintLen {
				t.Errorf("%#x reads back as %#x in %d bytes", want, got, end)
			}
		}
	}
}

func TestRecordSizeCountsItself(t *testing.T) {
	for _, boundary := range []int{6, 1 << 7, 1 << 14, 1 << 21} {
		for n := boundary - 6; n <= boundary+1; n++ {
			body := []byte(strings.Repeat("0123456", n/7+1)[:n])
			b := AppendRecord([]byte("before"), 9, body)
			size, p := wire.Varint(b, len("before"))
			if int(size) != len(b)-len("before") || b[p] != 9 || !bytes.Equal(b[p+1:], body) || !bytes.HasPrefix(b, []byte("before")) {
				t.Errorf("body of %d bytes: size is %d in a record of %d, or the content moved", n, size, len(b)-len("before"))
			}
		}
	}
}

func TestMetadataIDFollowsContent(t *testing.T) {
	id := func(value string) uint64 {
		b := Metadata(&wire.Element{Name: "root", Attrs: []wire.Attr{{Key: "k", Value: value}}})
		id, _ := wire.Varint(b, wire.SkipVarints(b, 0, 4))
		return id
	}
	if first, again, other := id("a"), id("a"), id("b"); first != again || first == other {
		t.Errorf("IDs are %d and %d for one tree, and %d for another", first, again, other)
	}
}

func TestChunkLayout(t *testing.T) {
	var c Chunk
	c.AddConstant(99, 1, []byte("left over"))
	c.Finish(wire.Header{}, nil)

	c.AddConstant(20, 1, []byte{'a'})
	c.AddEvents([]byte{3, 2, 42})
	c.AddConstant(21, 1, []byte{'b'})
	c.AddConstant(20, 2, []byte{'c'})
	if c.Len() != 9 {
		t.Errorf("Len is %d, want 9", c.Len())
	}
	got := c.Finish(wire.Header{StartTicks: 5, State: 1, Flags: wire.FlagFinal}, []byte{2, 0})

	header := wire.Header{Major: 2, Minor: 1, Size: 90, CheckpointOffset: 71, MetadataOffset: 88, StartTicks: 5, Flags: 3}
	want := append(header.Append(nil),
		3, 2, 42,
		17, 1, 5, 0, 0, 0, 2, 20, 2, 1, 'a', 2, 'c', 21, 1, 1, 'b',
		2, 0)
	if !bytes.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}
