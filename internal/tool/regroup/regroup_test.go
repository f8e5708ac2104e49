package regroup_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/internal/tool/regroup"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func open(t *testing.T, recording []byte) *jfrreader.Reader {
	t.Helper()
	r, err := jfrreader.FromBytes(recording, &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }})
	testenv.Must(t, err)
	t.Cleanup(func() { r.Close() })
	return r
}

func write(t *testing.T, recording []byte, limits regroup.Limits) []regroup.File {
	t.Helper()
	dir := t.TempDir()
	files, err := regroup.Write(dir, os.Create, open(t, recording), limits)
	testenv.Must(t, err)
	if left, _ := os.ReadDir(dir); len(left) != len(files) {
		t.Errorf("%d files are in the directory, want %d", len(left), len(files))
	}
	return files
}

func recorded(t *testing.T, name string) []byte {
	return testenv.Unpacked(t, testenv.Recording(name+".jfr.gz"))
}

func TestOnlyWhatTheJDKCannotReadIsRewritten(t *testing.T) {
	three := recorded(t, "multichunk-jdk17")
	killed := slices.Clone(three)
	killed[109896+104735+64] = 4 // the state of the third chunk
	later := craft.Everything()
	later.Header.StartNanos += 60e9
	badConstant := craft.Everything()
	badConstant.Checkpoint(badConstant.Pool("test.Point", craft.Values(1, 1, 2), craft.Values(2, 1)))
	emptyPool := craft.Everything()
	emptyPool.Checkpoint(emptyPool.Pool("test.Point"))

	for name, tt := range map[string]struct {
		recording []byte
		limits    regroup.Limits
		want      string
	}{
		"sound":           {three, regroup.Limits{}, "[3:]"},
		"repeated":        {bytes.Repeat(three, 2), regroup.Limits{Chunks: 5}, "[5: 1:]"},
		"both limits":     {bytes.Repeat(three, 2), regroup.Limits{Chunks: 2, Bytes: 220000}, "[2: 1: 2: 1:]"},
		"killed":          {killed, regroup.Limits{}, "[3:a chunk is unfinished]"},
		"killed, apart":   {killed, regroup.Limits{Chunks: 2}, "[2: 1:a chunk is unfinished]"},
		"cut":             {three[:len(three)-100], regroup.Limits{}, "[3:a chunk is damaged]"},
		"bad constant":    {badConstant.Bytes(), regroup.Limits{}, "[1:a chunk is damaged]"},
		"empty pool":      {emptyPool.Bytes(), regroup.Limits{}, "[1:a chunk has an empty constant pool]"},
		"two JVMs":        {recorded(t, "cat-jdk17-jdk17"), regroup.Limits{}, "[2:the chunks are of several JVMs or profilers]"},
		"two JVMs, apart": {recorded(t, "cat-jdk17-jdk17"), regroup.Limits{Chunks: 1}, "[1: 1:]"},
		"two clocks":      {append(craft.Everything().Bytes(), later.Bytes()...), regroup.Limits{}, "[2:the chunks are of several JVMs or profilers]"},
	} {
		var got []string
		rest := tt.recording
		for _, f := range write(t, tt.recording, tt.limits) {
			got = append(got, fmt.Sprint(f.Chunks, ":", f.Rewritten))
			data := testenv.ReadFile(t, f.Path)
			if f.Size != int64(len(data)) || !wire.ParseHeader(data).Finished() || f.Rewritten == "" && !bytes.HasPrefix(rest, data) {
				t.Errorf("%s: %+v has the wrong bytes", name, f)
			}
			rest = rest[min(len(data), len(rest)):]
		}
		if fmt.Sprint(got) != tt.want {
			t.Errorf("%s: got %s, want %s", name, got, tt.want)
		}
	}
}

// ticks returns the thread and the start of each odd.Tick in the output of print --json, and counts all events.
func ticks(t *testing.T, printed []byte) (ticks []string, events int) {
	t.Helper()
	var document struct {
		Recording struct {
			Events []struct {
				Type   string
				Values struct {
					StartTime   string
					EventThread struct{ JavaName string }
				}
			}
		}
	}
	testenv.Must(t, json.Unmarshal(printed, &document))
	for _, e := range document.Recording.Events {
		if e.Type == "odd.Tick" {
			ticks = append(ticks, fmt.Sprint(e.Values))
		}
	}
	return ticks, len(document.Recording.Events)
}

func TestJDKReadsEveryEvent(t *testing.T) {
	testenv.JDK(t, 25, "jfr")
	for _, name := range []string{"kill9-repository-joined-jdk17", "live-copy-slow-jdk25", "cut-last-chunk-jdk17", "cat-jdk17-jdk17", "cat-jdk17-jdk25"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			recording := testenv.ReadFile(t, testenv.Shared(t, "recordings/odd/"+name+".jfr"))
			var ours bytes.Buffer
			_, err := render.Events(&ours, open(t, recording), &render.Options{Format: render.JSON})
			testenv.Must(t, err)
			want, wantEvents := ticks(t, ours.Bytes())

			path := write(t, recording, regroup.Limits{})[0].Path
			testenv.Must(t, os.Rename(path, path+".jfr"))
			got, events := ticks(t, testenv.JFR(t, 25, "print", "--json", "--stack-depth", "0", path+".jfr"))
			slices.Sort(got)
			slices.Sort(want)
			if events != wantEvents || len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("the JDK reads %d events, want %d; the ticks are\n%v, want\n%v", events, wantEvents, got, want)
			}
		})
	}
}
