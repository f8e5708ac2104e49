package parquet

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/jfrkit/jfrkit/internal/output/export"
	"github.com/jfrkit/jfrkit/internal/query/table"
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

var tinyLimits = limits{batchBytes: 2 << 10, heldBytes: 64 << 10, liveColumns: 40, rowGroups: 3}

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

func TestManyTypesStayWithinLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("writes tables up to the limits")
	}
	names, want := make([]string, 60), make(map[string]int64)
	for i := range names {
		names[i] = fmt.Sprint("T", i)
		want[names[i]] = 40
	}
	dir := t.TempDir()
	tree, err := Create(dir)
	must(t, err)
	rec := newRecording(tree.stage, tinyLimits)
	rec.digest, err = export.Tables(ticks(t, 40, names...), "x", exporttest.Options(t), watched{t, rec})
	must(t, err)
	must(t, rec.finishAll())
	tree.recordings = append(tree.recordings, rec)
	_, err = tree.Commit()
	must(t, err)
	tree.Close()
	wantRows(t, dir, want)
}

// watched checks the limits of a recording after each row.
type watched struct {
	t *testing.T
	*recording
}

func (w watched) Table(t *export.Table) (export.RowWriter, error) {
	write, err := w.recording.Table(t)
	return func(row *table.Row) error {
		err, held := write(row), 0
		for _, f := range w.allFiles() {
			held += f.held
		}
		if held > w.heldBytes || columns(w.live) > w.liveColumns {
			w.t.Fatalf("%d bytes and %d columns in memory", held, columns(w.live))
		}
		return err
	}, err
}

func BenchmarkExport(b *testing.B) {
	for b.Loop() {
		must(b, exportTo(b.TempDir(), defaultLimits, exporttest.Options(b), readtest.File(b, testenv.Recording("jdk17-g1-mixed.jfr.gz"))))
	}
}
