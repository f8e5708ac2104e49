package jfrwriter_test

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

// with is an event that has one field of type T.
type with[T any] struct {
	_ struct{} `jfr:"test.With"`
	V T
}

type named struct {
	_ struct{} `jfr:"test.Named"`
}

func try[T any](w *jfrwriter.Writer) error {
	_, err := jfrwriter.Register[T](w)
	return err
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), "jfrwriter: ") || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one from jfrwriter with %q", err, text)
	}
}

func TestRegisterRefusesNonPortableShapes(t *testing.T) {
	for _, test := range []struct {
		try  func(*jfrwriter.Writer) error
		want string
	}{
		{try[with[[]int32]], `field V: the JDK's "jfr print" fails on any array`},
		{try[with[[2]string]], "any array"},
		{try[with[[]route]], "any array"},
		{try[with[[]byte]], "array of unsigned numbers"},
		{try[with[[]*route]], "array of pointers"},
		{try[with[[]*schema.Thread]], "array of pointers"},
		{try[with[*point]], "field V: field X: jfr-parser cannot read a double"},
		{try[with[*struct{ N int16 }]], "cannot read a short"},
		{try[struct {
			_    struct{} `jfr:"jdk.ExecutionSample"`
			Load float32
		}], "cannot read a float"},
		{try[with[*struct{ R route }]], "a struct within a pooled struct"},
		{try[with[struct {
			Inline point
			Pooled *point
		}]], "field Pooled: field X"},
		{try[with[struct {
			T time.Time `jfr:",ns"`
		}]], "nanoseconds since the epoch"},
		{try[with[struct {
			D time.Duration `jfr:"http.time"`
		}]], "a dot in the name"},
		{try[with[struct {
			D uint32 `jfr:",us"`
		}]], "a timespan in an unsigned integer"},
	} {
		err := test.try(newWriter(t, io.Discard, nil))
		wantError(t, err, test.want)
		wantError(t, err, "AllowNonPortable")
		if err := test.try(newWriter(t, io.Discard, &jfrwriter.Options{AllowNonPortable: true})); err != nil {
			t.Errorf("with AllowNonPortable: %v", err)
		}
	}
}

func TestRegisterRefusesInvalidTypes(t *testing.T) {
	for _, test := range []struct {
		try  func(*jfrwriter.Writer) error
		want string
	}{
		{try[int], "not a struct"},
		{try[*tick], "not a struct"},
		{try[struct{ N int }], "has no name"},
		{try[struct {
			_ struct{} `jfr:"my-app.Event"`
		}], "Java identifiers"},
		{try[struct {
			_ struct{} `jfr:"app.new.Event"`
		}], `keyword "new"`},
		{try[struct {
			_ struct{} `jfr:"java.lang.Thread"`
		}], "already belongs to a different type"},
		{try[struct {
			_ struct{} `jfr:"test.E" settings:"colour=red"`
		}], `the setting "colour=red"`},
		{try[with[map[string]int]], "no type for map[string]int"},
		{try[with[any]], "no type for"},
		{try[with[[][]string]], "no arrays of arrays"},
		{try[with[*int]], "only structs can be pooled"},
		{try[with[*time.Time]], "only structs can be pooled"},
		{try[with[struct{}]], "no exported fields"},
		{try[with[schema.Thread]], "use *schema.Thread"},
		{try[with[schema.Frame]], "part of a *schema.StackTrace"},
		{try[with[with[int]]], "already belongs to a different type"},
		{try[struct {
			named
			StartTime int64
		}], "must be time.Time"},
		{try[struct {
			named
			Duration time.Duration `jfr:",ms"`
		}], "takes no unit"},
		{try[struct {
			named
			EventThread string
		}], "must be *schema.Thread"},
		{try[struct {
			named
			V string `jfr:",bytes"`
		}], "the unit bytes does not suit string"},
		{try[struct {
			named
			V float64 `jfr:",ms"`
		}], "the unit ms does not suit float64"},
		{try[struct {
			named
			V time.Time `jfr:",s"`
		}], "the unit s does not suit time.Time"},
		{try[struct {
			named
			V int `jfr:",ms,s"`
		}], "exclude each other"},
		{try[struct {
			named
			V rune `jfr:",char"`
		}], "needs a uint16"},
		{try[struct {
			named
			V int `jfr:",pool=test.P"`
		}], "needs a string"},
		{try[struct {
			named
			V string `jfr:",pool=java.lang.String"`
		}], "already belongs to a different type"},
		{try[struct {
			named
			V int `jfr:",marker=jdk.jfr.Label"`
		}], "takes a value"},
		{try[struct {
			named
			V int `jfr:",omitempty"`
		}], `unknown tag option "omitempty"`},
	} {
		options := &jfrwriter.Options{Start: epoch, AllowNonPortable: true}
		got := record(t, options, func(w *jfrwriter.Writer) { wantError(t, test.try(w), test.want) })
		if !bytes.Equal(got, record(t, options, func(*jfrwriter.Writer) {})) {
			t.Errorf("the refusal %q left something in the recording", test.want)
		}
	}
}

func TestRegisterAgain(t *testing.T) {
	w := newWriter(t, io.Discard, nil)
	must(t, try[with[int]](w))
	must(t, try[with[int]](w))
	must(t, try[with[int64]](w)) // the same to JFR
	wantError(t, try[with[string]](w), "test.With already belongs to a different type")
}

func TestOptionsAreChecked(t *testing.T) {
	for want, options := range map[string]jfrwriter.Options{
		"chunk size of -1": {ChunkBytes: -1},
		"512 MiB":          {ChunkBytes: 1 << 30},
		"negative":         {FlushEvery: -time.Second},
		"1970 to 2262":     {Start: time.Unix(-1, 0)},
	} {
		_, err := jfrwriter.NewWriter(io.Discard, &options)
		wantError(t, err, want)
	}
}
