package jfrreader_test

import (
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	return testenv.Unpacked(t, testenv.Recording(name+".jfr.gz"))
}

func strictReader(t testing.TB, recording []byte) *jfrreader.Reader {
	t.Helper()
	r, err := jfrreader.FromBytes(recording, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// goOn returns options that note all damage in *list.
func goOn(list *[]*jfrreader.FormatError) *jfrreader.Options {
	return &jfrreader.Options{OnDamage: func(e *jfrreader.FormatError) error {
		*list = append(*list, e)
		return nil
	}}
}

func gather[T any](seq iter.Seq2[T, error]) (list []T, err error) {
	for v, err := range seq {
		if err != nil {
			return list, err
		}
		list = append(list, v)
	}
	return list, nil
}

// sound returns the values of seq, which must have no error.
func sound[T any](seq iter.Seq2[T, error]) iter.Seq[T] {
	return func(yield func(T) bool) {
		seq(func(v T, err error) bool { return yield(must(v, err)) })
	}
}

func decodeAll[T any](t testing.TB, recording []byte, types ...string) []T {
	t.Helper()
	list, err := gather(jfrreader.All[T](strictReader(t, recording), types...))
	if err != nil {
		t.Fatal(err)
	}
	return list
}

// describeAll returns a line for each event, with values down to the given depth.
func describeAll(r *jfrreader.Reader, depth int) (lines []string, err error) {
	for e, err := range r.Events() {
		if err != nil {
			return lines, err
		}
		lines = append(lines, describeEvent(e, depth))
	}
	return lines, nil
}

func describeEvent(e jfrreader.Event, depth int) string {
	var b strings.Builder
	b.WriteString(e.Name())
	describe(&b, e.Value(), depth)
	return b.String()
}

func describe(b *strings.Builder, v jfrreader.Value, depth int) {
	const enough = 1 << 16
	kind := v.Kind()
	if key, pooled := v.Key(); pooled && depth <= 0 {
		fmt.Fprintf(b, "#%d", key)
		return
	}
	switch {
	case b.Len() > enough:
	case kind == jfrreader.KindStruct:
		b.WriteString("{")
		for f, field := range v.Fields() {
			b.WriteString(" " + f.Name + "=")
			describe(b, field, depth-1)
		}
		b.WriteString(" }")
	case kind == jfrreader.KindArray:
		b.WriteString("[")
		for element := range v.Elems() {
			b.WriteString(" ")
			describe(b, element, depth-1)
		}
		b.WriteString(" ]")
	case kind == jfrreader.KindNull:
		b.WriteString("null")
	default:
		b.WriteString(v.String())
	}
}

func checkEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func checkErrorHas(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}
