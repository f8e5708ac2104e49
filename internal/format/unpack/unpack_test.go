package unpack

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

// A wrapper writes content to w within one layer.
type wrapper func(w io.Writer, content []byte) error

func inGzip(w io.Writer, content []byte) error {
	z := gzip.NewWriter(w)
	_, err := z.Write(content)
	return errors.Join(err, z.Close())
}

func inTar(w io.Writer, content []byte) error {
	archive := tar.NewWriter(w)
	if err := archive.WriteHeader(&tar.Header{Name: "member", Size: int64(len(content))}); err != nil {
		return err
	}
	_, err := archive.Write(content)
	return errors.Join(err, archive.Close())
}

func inZip(w io.Writer, content []byte) error {
	archive := zip.NewWriter(w)
	member, err := archive.Create("member")
	if err == nil {
		_, err = member.Write(content)
	}
	return errors.Join(err, archive.Close())
}

// nested wraps content in layers, taking the wrappers in turn.
func nested(t *testing.T, content string, layers int, wrappers ...wrapper) io.Reader {
	t.Helper()
	b := bytes.NewBufferString(content)
	for i := range layers {
		inner := b.Bytes()
		b = new(bytes.Buffer)
		if err := wrappers[i%len(wrappers)](b, inner); err != nil {
			t.Fatal(err)
		}
	}
	return b
}

// statedLayers is the limit in docs/limits.md.
const statedLayers = 12

func TestLimitOnLayers(t *testing.T) {
	const content = wire.Magic + "and so on"
	for name, wrappers := range map[string][]wrapper{"gzip": {inGzip}, "tar": {inTar}, "zip": {inZip}, "mixed": {inTar, inGzip, inZip}} {
		t.Run(name, func(t *testing.T) {
			in := Stream("", nested(t, content, statedLayers, wrappers...))
			defer in.Close()
			rec, err := in.Next()
			if err != nil {
				t.Fatal(err)
			}
			if got, err := io.ReadAll(rec.Reader); string(got) != content {
				t.Errorf("got %q, %v", got, err)
			}
			past := Stream("", nested(t, content, statedLayers+1, wrappers...))
			defer past.Close()
			if _, err := past.Next(); !errors.Is(err, wire.ErrLimit) {
				t.Errorf("one more layer gives %v", err)
			}
		})
	}
}

func TestLimitOnLayersAroundText(t *testing.T) {
	r, err := Text(nested(t, "{}", statedLayers, inGzip))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(r); string(got) != "{}" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := Text(nested(t, "{}", statedLayers+1, inGzip)); !errors.Is(err, wire.ErrLimit) {
		t.Errorf("one more layer gives %v", err)
	}
}
