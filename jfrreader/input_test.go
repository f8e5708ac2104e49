package jfrreader_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func through[W io.WriteCloser](newWriter func(io.Writer) W) func([]byte) []byte {
	return func(content []byte) []byte {
		var b bytes.Buffer
		w := newWriter(&b)
		must(w.Write(content))
		must(0, w.Close())
		return b.Bytes()
	}
}

var (
	gzipped  = through(gzip.NewWriter)
	lz4ed    = through(lz4.NewWriter)
	zstdised = through(func(w io.Writer) *zstd.Encoder { return must(zstd.NewWriter(w)) })
)

type file struct {
	name    string
	content []byte
}

func zipped(files ...file) []byte { return zippedBy(zip.Deflate, files...) }

func zippedBy(method uint16, files ...file) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, f := range files {
		must(must(w.CreateHeader(&zip.FileHeader{Name: f.name, Method: method})).Write(f.content))
	}
	must(0, w.Close())
	return b.Bytes()
}

func tarred(files ...file) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, f := range files {
		must(0, w.WriteHeader(&tar.Header{Name: f.name, Size: int64(len(f.content))}))
		must(w.Write(f.content))
	}
	must(0, w.Close())
	return b.Bytes()
}

func writeFiles(t *testing.T, files ...file) (dir string) {
	dir = t.TempDir()
	for _, f := range files {
		path := filepath.Join(dir, f.name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o777))
		must(0, os.WriteFile(path, f.content, 0o666))
	}
	return dir
}

// openEveryWay returns a reader, or its error, by path, by stream and by bytes.
func openEveryWay(t *testing.T, content []byte, o *jfrreader.Options) map[string]func() (*jfrreader.Reader, error) {
	path := filepath.Join(writeFiles(t, file{"odd name.txt", content}), "odd name.txt")
	return map[string]func() (*jfrreader.Reader, error){
		"path":  func() (*jfrreader.Reader, error) { return jfrreader.Open(path, o) },
		"bytes": func() (*jfrreader.Reader, error) { return jfrreader.FromBytes(content, o) },
		"stream": func() (*jfrreader.Reader, error) {
			return jfrreader.NewReader(iotest.DataErrReader(iotest.HalfReader(bytes.NewReader(content))), o)
		},
	}
}

func readLines(r *jfrreader.Reader, err error) ([]string, error) {
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return describeAll(r, 2)
}

func TestContainers(t *testing.T) {
	if testing.Short() {
		t.Skip("reads every kind of container")
	}
	raw := fixture(t, "multichunk-jdk17")
	want := must(readLines(jfrreader.FromBytes(raw, nil)))
	split := wire.ParseHeader(raw).Size
	a, b := raw[:split], raw[split:]
	members := []file{
		{"README", []byte("notes\n")}, {"jvm/1.jfr", a}, {"jvm/._1.jfr", []byte{0, 5, 22, 7}},
		{"jvm/2.unusual", gzipped(b)}, {"jvm/heap.bin", make([]byte, 99)},
	}
	for name, content := range map[string][]byte{
		"raw": raw, "gzip": gzipped(raw), "zstd": zstdised(raw), "lz4": lz4ed(raw),
		"joined gzip":   slices.Concat(gzipped(a), gzipped(b)),
		"joined zstd":   slices.Concat(zstdised(a), zstdised(b)),
		"joined lz4":    slices.Concat(lz4ed(a), lz4ed(b)),
		"joined zip":    slices.Concat(zipped(members[:2]...), zipped(members[2:]...)),
		"joined tar":    slices.Concat(tarred(members[:2]...), make([]byte, 9*512), tarred(members[2:]...)),
		"mixed in gzip": gzipped(slices.Concat(a, zstdised(b))),
		"gzip twice":    gzipped(gzipped(raw)),
		"zip":           zipped(members...),
		"zip in gzip":   gzipped(zipped(members...)),
		"tar.gz":        gzipped(tarred(members...)),
	} {
		for way, open := range openEveryWay(t, content, nil) {
			if got, err := readLines(open()); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s by %s: %d events, %v; want the %d of the raw file", name, way, len(got), err, len(want))
			}
		}
	}
	repository := writeFiles(t, members...)
	for _, dir := range []string{repository, filepath.Join(repository, "jvm")} {
		if got, err := readLines(jfrreader.Open(dir, nil)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %d events, %v; want the %d of the raw file", dir, len(got), err, len(want))
		}
	}
}

func TestMixedJoins(t *testing.T) {
	if testing.Short() {
		t.Skip("reads every pair of compressions")
	}
	raw := fixture(t, "multichunk-jdk17")
	want := must(readLines(jfrreader.FromBytes(slices.Concat(raw, raw, raw), nil)))
	forms := map[string][]byte{"raw": raw, "gzip": gzipped(raw), "zstd": zstdised(raw), "lz4": lz4ed(raw)}
	for outer, a := range forms {
		for inner, b := range forms {
			for way, open := range openEveryWay(t, slices.Concat(a, b, a), nil) {
				if got, err := readLines(open()); err != nil || !slices.Equal(got, want) {
					t.Errorf("%s between %s by %s: %d events, %v; want %d", inner, outer, way, len(got), err, len(want))
				}
			}
		}
	}
}

func TestDamagedContainersKeepWhatIsWhole(t *testing.T) {
	raw := fixture(t, "multichunk-jdk17")
	split := wire.ParseHeader(raw).Size
	want := must(readLines(jfrreader.FromBytes(raw[:split], nil)))
	archive := zipped(file{"notes.txt", []byte("text")}, file{"1.jfr", raw[:split]}, file{"2.jfr", raw[split:]})
	stored := zippedBy(zip.Store, file{"empty", nil}, file{"1.jfr", raw[:split]}, file{"2.jfr", raw[split:]})
	second := bytes.LastIndex(archive, []byte("PK\x03\x04"))
	for name, content := range map[string][]byte{
		"zip cut in a header":  archive[:second+10],
		"zip cut in a member":  archive[:second+1000],
		"zip and a short file": append(zipped(file{"1.jfr", raw[:split]}), gzipped(raw[split:])[:1000]...),
		"stored zip, cut":      stored[:bytes.LastIndex(stored, []byte("PK\x03\x04"))+1000],
		"zip in gzip, cut":     gzipped(archive)[:second+1000],
		"two zips and text":    slices.Concat(zipped(file{"notes.txt", nil}), zipped(file{"1.jfr", raw[:split]}), []byte("200")),
		"zip and a cut one":    slices.Concat(zipped(file{"notes.txt", nil}), archive[:second+1000]),
		"tar and text":         append(tarred(file{"1.jfr", raw[:split]}), "some text"...),
		"gzip and text":        append(gzipped(raw[:split]), "some text"...),
		"zstd and text":        append(zstdised(raw[:split]), "some text"...),
		"lz4 and text":         append(lz4ed(raw[:split]), "some text"...),
	} {
		var damage []*jfrreader.FormatError
		for way, open := range openEveryWay(t, content, goOn(&damage)) {
			damage = nil
			if got, err := readLines(open()); err != nil || !slices.Equal(got, want) || len(damage) == 0 {
				t.Errorf("%s by %s: %d events, %v, with damage %v; want %d, with damage", name, way, len(got), err, damage, len(want))
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	nested := fixture(t, "types-jdk25")[:1000]
	for range 20 {
		nested = gzipped(nested)
	}
	for want, content := range map[string][]byte{
		"the file is empty":           {},
		"seems to be text":            []byte("Started recording 1.\n"),
		"seems to be text (a GC log)": []byte("[0.004s][info][gc] Using G1\n"),
		"an HTML page":                gzipped([]byte("\n<!DOCTYPE html><title>Sign in</title>")),
		"a Java heap dump":            []byte("JAVA PROFILE 1.0.2\x00\x00\x00\x00\x08"),
		"a Git LFS pointer":           []byte("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n"),
		"binary data of another kind": make([]byte, 100_000),
		"JFR format 0.8":              []byte("FLR\x00\x00\x00\x00\x08" + strings.Repeat("\x00", 200)),
		"JFR format 3.0":              []byte("FLR\x00\x00\x03\x00\x00" + strings.Repeat("\x00", 200)),
		"inside a chunk header":       []byte("FLR\x00\x00\x02\x00\x01\x00"),
		"zip archive holds no JFR":    zipped(file{"a.txt", []byte("text")}),
		"damaged zip archive":         zipped(file{"a.jfr", nested})[:20],
		"damaged gzip data":           {0x1f, 0x8b, 8},
		"nest too deeply":             nested,
	} {
		for _, o := range []*jfrreader.Options{nil, goOn(new([]*jfrreader.FormatError))} {
			for _, open := range openEveryWay(t, content, o) {
				_, err := readLines(open())
				checkErrorHas(t, err, want)
			}
		}
	}
	if _, err := jfrreader.Open("no such file.jfr", nil); !os.IsNotExist(err) || !strings.Contains(err.Error(), "no such file.jfr") {
		t.Errorf("opening a missing file: %v", err)
	}
	_, err := readLines(jfrreader.Open(t.TempDir(), nil))
	checkErrorHas(t, err, "directory holds no JFR recording")
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

func TestEndlessJunkIsRefused(t *testing.T) {
	_, err := readLines(jfrreader.NewReader(zeros{}, goOn(new([]*jfrreader.FormatError))))
	checkErrorHas(t, err, "not a JFR recording")
}

func TestChunkSizeLimit(t *testing.T) {
	o := goOn(new([]*jfrreader.FormatError))
	o.MaxChunkBytes = 100_000
	for _, name := range []string{"multichunk-jdk17", "live-copy-slow-jdk25"} {
		for way, open := range openEveryWay(t, fixture(t, name), o) {
			if _, err := readLines(open()); !errors.Is(err, jfrreader.ErrLimit) {
				t.Errorf("%s by %s: got %v, want ErrLimit", name, way, err)
			}
		}
	}
}

func TestBadMemberDoesNotHideTheOthers(t *testing.T) {
	dir := writeFiles(t, file{"1.jfr.gz", []byte("text")}, file{"2.jfr", fixture(t, "multichunk-jdk17")})
	var damage []*jfrreader.FormatError
	lines, err := readLines(jfrreader.Open(dir, goOn(&damage)))
	if err != nil || len(lines) != 645 || len(damage) != 1 || filepath.Base(damage[0].Name) != "1.jfr.gz" {
		t.Errorf("read %d events, %v, with damage %v", len(lines), err, damage)
	}
}
