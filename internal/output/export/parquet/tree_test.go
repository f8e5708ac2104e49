package parquet

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/testing/exporttest"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

var must = testenv.Must

func exportTo(dir string, l limits, o *export.Options, inputs ...*jfrreader.Reader) error {
	tree, err := Create(dir)
	if err != nil {
		return err
	}
	defer tree.Close()
	tree.limits = l
	for i, r := range inputs {
		if _, err := tree.Add(r, fmt.Sprint("host-", i), o); err != nil {
			return err
		}
	}
	_, err = tree.Commit()
	return err
}

// rowsByFolder fails if dir holds anything but folders of Parquet files.
func rowsByFolder(t *testing.T, dir string) map[string]int64 {
	t.Helper()
	rows := make(map[string]int64)
	for _, folder := range list(t, dir) {
		rows[folder] = 0
		for _, name := range list(t, filepath.Join(dir, folder)) {
			data, err := os.ReadFile(filepath.Join(dir, folder, name))
			must(t, err)
			f, err := parquet.OpenFile(strings.NewReader(string(data)), int64(len(data)))
			must(t, err)
			rows[folder] += f.NumRows()
		}
	}
	return rows
}

func list(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func wantRows(t *testing.T, dir string, want map[string]int64) {
	t.Helper()
	if diff := cmp.Diff(want, rowsByFolder(t, dir)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// ticks returns a recording with n events of each named type, a millisecond apart.
func ticks(t *testing.T, n int, types ...string) *jfrreader.Reader {
	c := exporttest.NewChunk(0)
	for _, name := range types {
		c.EventType(name, "startTime long", "text java.lang.String")
	}
	for i := range n {
		for _, name := range types {
			c.Event(name, i*1e6, fmt.Sprint("text ", i))
		}
	}
	return readtest.Bytes(t, c.Bytes())
}

var tinyLimits = limits{pageRuns: 20, groupRows: 200, heldBytes: 64 << 10, footerBytes: 15 * footerBytes}

func TestHostileTypeNames(t *testing.T) {
	names := []string{
		"..", ".", "../escape", "/absolute", `..\escape`, `C:\x`, "a/b", "a_b", "CON", "nul.txt", "Com1", "x.", "x ", ".hidden", "_skipped",
		"a\x00b", "a\nb", "*", "k=v", strings.Repeat("long", 200), strings.Repeat("long", 201), "pauses", "Worker_Phases", "app.Case", "app.CASE", "日本.語",
	}
	parent := t.TempDir()
	dir := filepath.Join(parent, "out")
	must(t, exportTo(dir, defaultLimits, exporttest.Options(t), ticks(t, 1, names...)))
	first := rowsByFolder(t, dir)
	var kept []string
	for folder := range first {
		if !strings.HasPrefix(folder, "type-") || len(folder) > 100 {
			kept = append(kept, folder)
		}
	}
	slices.Sort(kept)
	if want := []string{"a_b", "app.Case", "日本.語"}; len(first) != len(names) || !slices.Equal(kept, want) || len(list(t, parent)) != 1 {
		t.Fatalf("%d folders for %d types; named as recorded: %q, want %q", len(first), len(names), kept, want)
	}

	// Another recording finds the same folders, whatever the order of its types.
	slices.Reverse(names)
	must(t, exportTo(dir, defaultLimits, exporttest.Options(t), ticks(t, 2, names...)))
	for folder := range first {
		first[folder] = 3
	}
	wantRows(t, dir, first)
}

func TestLinkCannotLeadOutside(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, "B")); err != nil {
		t.Skip(err)
	}
	err := exportTo(dir, defaultLimits, exporttest.Options(t), ticks(t, 1, "A", "B", "C"))
	if err == nil || len(list(t, outside)) > 0 || !slices.Equal(list(t, dir), []string{"B"}) {
		t.Errorf("error %v; the tree has %q, and outside it is %q", err, list(t, dir), list(t, outside))
	}
}

func TestExportingAgainReplaces(t *testing.T) {
	dir := t.TempDir()
	must(t, exportTo(dir, tinyLimits, exporttest.Options(t), ticks(t, 900, "A", "B")))
	if n := len(list(t, filepath.Join(dir, "A"))); n < 2 {
		t.Fatalf("the first export has %d parts, too few to test with", n)
	}
	must(t, exportTo(dir, defaultLimits, exporttest.Options(t), ticks(t, 900, "A", "B"), ticks(t, 900, "A", "B")))
	wantRows(t, dir, map[string]int64{"A": 900, "B": 900})

	o := exporttest.Options(t, "A")
	must(t, o.Window.To.Set("9ms"))
	must(t, exportTo(dir, defaultLimits, o, ticks(t, 900, "A", "B")))
	wantRows(t, dir, map[string]int64{"A": 10, "B": 900})
}

func TestExportsAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	var exports sync.WaitGroup
	for i := range 8 {
		r, o := ticks(t, 1+i/2, "A", "B"), exporttest.Options(t)
		exports.Go(func() {
			if err := exportTo(dir, defaultLimits, o, r); err != nil {
				t.Error(err)
			}
		})
	}
	exports.Wait()
	wantRows(t, dir, map[string]int64{"A": 10, "B": 10})
}

func TestFailedExportLeavesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	cut, err := jfrreader.Open(testenv.Recording("cut-last-chunk-jdk17.jfr.gz"), nil)
	must(t, err)
	defer cut.Close()
	if err := exportTo(dir, tinyLimits, exporttest.Options(t), ticks(t, 900, "A"), cut); err == nil {
		t.Fatal("no error")
	}
	if _, err := fs.Stat(os.DirFS(dir), "."); err == nil {
		t.Errorf("left behind: %q", list(t, dir))
	}
}

// contents returns the files and folders in dir, by name.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := make(map[string]string)
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		var data []byte
		if err == nil && !e.IsDir() {
			data, err = os.ReadFile(filepath.Join(dir, name))
		}
		all[name] = fmt.Sprintf("%x", sha256.Sum256(data))
		return err
	}))
	return all
}

func TestFailedExportKeepsEarlierTables(t *testing.T) {
	dir := t.TempDir()
	input := func() *jfrreader.Reader { return ticks(t, 900, "A", "B", "New", "Z") }
	must(t, exportTo(dir, tinyLimits, exporttest.Options(t, "A", "B", "Z"), input()))
	// By the time the commit finds this in its way, it has replaced, removed and added files.
	blocked := filepath.Join(dir, "Z", list(t, filepath.Join(dir, "Z"))[0])
	must(t, os.Remove(blocked))
	must(t, os.MkdirAll(filepath.Join(blocked, "kept"), 0o777))
	before := contents(t, dir)
	if err := exportTo(dir, defaultLimits, exporttest.Options(t), input()); err == nil {
		t.Error("no error")
	}
	if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
		t.Errorf("(-before +after):\n%s", diff)
	}
}

// An interrupt closes the tree, and the export goes on until the process ends.
func TestInterruptedExportKeepsEarlierTables(t *testing.T) {
	dir := t.TempDir()
	must(t, exportTo(dir, defaultLimits, exporttest.Options(t), ticks(t, 9, "A")))
	before := contents(t, dir)
	tree, err := Create(dir)
	must(t, err)
	_, err = tree.Add(ticks(t, 9, "A"), "another name", exporttest.Options(t))
	must(t, err)
	tree.stage.abandoned.Store(true) // as Close does, before it waits for the commit
	if _, err := tree.Commit(); err == nil {
		t.Error("no error")
	}
	tree.Close()
	if diff := cmp.Diff(before, contents(t, dir)); diff != "" {
		t.Errorf("(-before +after):\n%s", diff)
	}
}

func TestFilesDoNotDependOnProcessors(t *testing.T) {
	var recording []byte
	for _, name := range []string{"jdk25-g1-list", "jdk25-g1-steady", "multichunk-jdk17"} {
		data, err := os.ReadFile(testenv.Recording(name + ".jfr.gz"))
		must(t, err)
		recording = append(recording, data...)
	}
	with := func(processors int) map[string]string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(processors))
		dir := t.TempDir()
		l := limits{pageRuns: 500, groupRows: 2000, heldBytes: 256 << 10, footerBytes: 1 << 20}
		must(t, exportTo(dir, l, exporttest.Options(t), readtest.Bytes(t, recording)))
		return contents(t, dir)
	}
	if diff := cmp.Diff(with(1), with(4)); diff != "" {
		t.Errorf("(-one +four):\n%s", diff)
	}
}

func BenchmarkExport(b *testing.B) {
	for b.Loop() {
		must(b, exportTo(b.TempDir(), defaultLimits, exporttest.Options(b), readtest.File(b, testenv.Recording("jdk17-g1-mixed.jfr.gz"))))
	}
}
