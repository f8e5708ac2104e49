package jfrpprof

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
)

const events = `
{"type":"jdk.SocketRead","values":{"startTime":"2026-01-31T12:00:00Z","duration":"4s","eventThread":"main","stackTrace":["a.Db.query:7","a.Api.handle:3"]}}
{"type":"jdk.FileRead","values":{"startTime":"2026-01-31T12:00:05Z","duration":"1s","eventThread":"main","stackTrace":["a.Disk.load:9"]}}
{"type":"jdk.JavaExceptionThrow","values":{"startTime":"2026-01-31T12:00:01Z","thrownClass":"a.Oops","stackTrace":["a.Api.handle:4"]}}
`

func TestConvert(t *testing.T) {
	noon := time.Date(2026, 1, 31, 12, 0, 0, 0, time.UTC)
	for want, o := range map[string]*Options{
		"exceptions count: [1 1] in 1 frames":                                      nil,
		"delay nanoseconds: [1 4000000000] in 2 frames [1 1000000000] in 1 frames": {Kind: IO},
		"delay nanoseconds: [1 4000000000] in 2 frames":                            {Events: []string{"Socket*"}, StackDepth: 2},
		"delay nanoseconds: [1 2000000000] in 2 frames":                            {Kind: IO, From: noon.Add(time.Second), To: noon.Add(3 * time.Second)},
	} {
		p, err := Convert(readtest.Bytes(t, jfrtest.RecordText(t, events)), o)
		testenv.Must(t, err)
		testenv.Must(t, p.CheckValid())
		got := p.SampleType[1].Type + " " + p.SampleType[1].Unit + ":"
		for _, s := range p.Sample {
			got += fmt.Sprint(" ", s.Value, " in ", len(s.Location), " frames")
		}
		if got != want {
			t.Errorf("%+v: got %s, want %s", o, got, want)
		}
	}
}

func TestErrors(t *testing.T) {
	convert := func(o Options) error {
		_, err := Convert(readtest.Bytes(t, jfrtest.RecordText(t, events)), &o)
		return err
	}
	if err := convert(Options{Kind: CPU}); !errors.Is(err, ErrNoSamples) || !strings.Contains(err.Error(), "exceptions") {
		t.Errorf("without samples: %v", err)
	}
	for _, o := range []Options{{Kind: "heap"}, {From: time.Unix(2, 0), To: time.Unix(1, 0)}} {
		if err := convert(o); err == nil || errors.Is(err, ErrNoSamples) {
			t.Errorf("%+v: %v", o, err)
		}
	}
}

func TestEveryKindHasAConstant(t *testing.T) {
	kinds := []Kind{CPU, Wall, Alloc, Lock, Malloc, Live, Exceptions, Pinned, IO}
	if !slices.EqualFunc(kinds, profile.KindNames(), func(k Kind, name string) bool { return string(k) == name }) {
		t.Errorf("the kinds are %v", profile.KindNames())
	}
}
