package collapsed

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
)

func TestWrite(t *testing.T) {
	for text, want := range map[string]string{
		`{"type":"jdk.FileRead","values":{"duration":"5ns","eventThread":"a","stackTrace":["a.Disk.load(int):9","a.Api.handle:3"]}}
		 {"type":"jdk.FileWrite","values":{"duration":"6ns","eventThread":"b","stackTrace":["a.Disk.load(long):12","a.Api.handle:4"]}}
		 {"type":"jdk.FileRead","values":{"duration":"7ns","stackTrace":{"truncated":true,"frames":["a.Disk.load:9"]}}}
		 {"type":"jdk.FileRead","values":{"duration":"8ns"}}
		 {"type":"jdk.FileRead","values":{"stackTrace":["a.Cache.get:1"]}}`: "(no stack trace) 8\n(truncated);a.Disk.load 7\na.Api.handle;a.Disk.load 11\n",

		// The sizes of sampled objects say little, so these go by their number.
		`{"type":"jdk.OldObjectSample","values":{"objectSize":900,"stackTrace":["a.Cache.put:1"]}}`: "a.Cache.put 1\n",

		`{"type":"jdk.FileRead","values":{"duration":"1ns","stackTrace":[{"method":{"type":{"name":"#a;b"},"name":"c 99\n\u001b[2J"}}]}}`: `\x23a\x3bb.c 99\n\x1b[2J 1` + "\n",
	} {
		b := profile.NewBuilder(profile.Options{StackDepth: math.MaxInt})
		testenv.Must(t, pass.Run(readtest.Bytes(t, jfrtest.RecordText(t, text)), b.Consumer()))
		var got strings.Builder
		testenv.Must(t, Write(&got, b.Profile()))
		if diff := cmp.Diff(want, got.String()); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}
