package gostruct_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/jdktypes"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/gostruct"
	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/faulty"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

var must = testenv.Must

func generate(t *testing.T, recording []byte) (source string, events int) {
	var out strings.Builder
	events, err := gostruct.Write(&out, readtest.Bytes(t, recording), new(filter.Types), "main")
	must(t, err)
	return out.String(), events
}

// canonical returns lines of JSON in order, with their keys in order, and with times as testdata/decode.go prints them.
// A Go string cannot be null, so null and "" are made the same.
func canonical(t *testing.T, lines []byte) (events []string) {
	var convert func(v any) any
	convert = func(v any) any {
		switch v := v.(type) {
		case map[string]any:
			for name := range v {
				v[name] = convert(v[name])
			}
		case []any:
			for i := range v {
				v[i] = convert(v[i])
			}
		case json.Number:
			if x, err := v.Float64(); err == nil && strings.ContainsAny(string(v), ".eE") {
				return x
			}
		case string:
			return fromText(v)
		}
		return v
	}
	for line := range bytes.Lines(lines) {
		var event any
		decoder := json.NewDecoder(bytes.NewReader(line))
		decoder.UseNumber()
		must(t, decoder.Decode(&event))
		text, err := json.Marshal(convert(event))
		must(t, err)
		events = append(events, string(text))
	}
	slices.Sort(events)
	return events
}

func fromText(s string) any {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if at, err := time.Parse(layout, s); err == nil {
			return at.UnixNano()
		}
	}
	span, isSpan := strings.CutPrefix(s, "PT")
	d, err := time.ParseDuration(strings.ToLower(span))
	switch {
	case s == "":
		return nil
	case s == "-999999999-01-01T00:00+18:00", s == "PT-2562047788015215H-30M-8S":
		return math.MinInt64
	case s == "PT2562047788015215H30M7.999999999S":
		return math.MaxInt64
	case isSpan && err == nil:
		return d
	}
	return s
}

func printed(t *testing.T, recording []byte) []string {
	var out bytes.Buffer
	o := &render.Options{Format: render.JSONLines, StackDepth: math.MaxInt}
	must(t, o.Types.Events.Set("jdk.*"))
	_, err := render.Events(&out, readtest.Bytes(t, recording), o)
	must(t, err)
	return canonical(t, out.Bytes())
}

func TestStructsOfJDK25DecodeWhatPrintShows(t *testing.T) {
	recordings := []string{testenv.Recording("jdk25-zgc-steady.jfr.gz"), testenv.Shared(t, "recordings/problems/leak-zgc.jfr.gz")}
	builtIn, err := jdktypes.Recording(25)
	must(t, err)
	source, events := generate(t, builtIn)
	list := "package main\n\nvar all = []kind{\n"
	for _, m := range regexp.MustCompile(`(?m)^type (\w+) struct`).FindAllStringSubmatch(source, events) {
		list += "kindOf[" + m[1] + "](),\n"
	}
	if events < 190 {
		t.Fatalf("only %d event types", events)
	}

	dir := t.TempDir()
	write := func(name string, content []byte) string {
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
		return filepath.Join(dir, name)
	}
	program := filepath.Join(dir, "decode")
	testenv.Run(t, "go", "build", "-gcflags=-N -l", "-o", program,
		write("events.go", []byte(source)), write("list.go", []byte(list+"}\n")), write("decode.go", testenv.ReadFile(t, "testdata/decode.go")))

	for i, path := range recordings {
		recording := testenv.Unpacked(t, path)
		file := write(fmt.Sprint(i, ".jfr"), recording)
		want := printed(t, recording)
		if diff := faulty.Difference(want, canonical(t, testenv.Run(t, program, file))); diff != "" || len(want) == 0 {
			t.Errorf("%s, decoded: %.3000s", path, diff)
		}
		if diff := faulty.Difference(want, printed(t, testenv.ReadFile(t, file+".again"))); diff != "" {
			t.Errorf("%s, written again: %.3000s", path, diff)
		}
	}
}

func TestHostileNamesStayText(t *testing.T) {
	c := craft.Everything()
	c.Annotation("jdk.jfr.Label", "value java.lang.String")
	c.Annotation("jdk.jfr.Description", "value java.lang.String")
	c.Struct("other.Point", "self other.Point", "nothing other.Empty")
	c.Struct("other.Empty")
	c.Simple("other.List", "items []long")
	c.EventType("other.Text", "startTime", "a-b int", "aB int", "AB int", "a,b int", "1 int", "世界 int", "` int", "p other.Point", "l []other.List")
	c.EventType("time", "startTime")
	c.EditMetadata = func(root *wire.Element) {
		for i := range root.Child("metadata").Children {
			class := &root.Child("metadata").Children[i]
			for _, name := range []string{"jdk.jfr.Label", "jdk.jfr.Description"} {
				attrs := []wire.Attr{{Key: "class", Value: fmt.Sprint(c.ID(name))}, {Key: "value", Value: "`\"*/\ufeff\x1b\nfunc init() {}"}}
				class.Children = append(class.Children, wire.Element{Name: "annotation", Attrs: attrs})
			}
		}
	}
	source, _ := generate(t, c.Bytes())

	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "events.go", source, 0)
	must(t, err)
	pkg, err := (&types.Config{Importer: importer.Default()}).Check("events", files, []*ast.File{file}, nil)
	must(t, err)
	const want = "Class Everything Method Node Numbers Point StackFrame StackTrace TestPoint TestText Text Thread Time"
	if got := strings.Join(pkg.Scope().Names(), " "); got != want || strings.Contains(source, "\x1b") || strings.Contains(source, "\nfunc") {
		t.Errorf("got %s, want %s, from\n%s", got, want, source)
	}
	for _, want := range []string{`The field "a,b" is left out`, `The field "nothing" is left out`, "[][]int64", "Self *Point"} {
		if !strings.Contains(source, want) {
			t.Errorf("no %s in\n%s", want, source)
		}
	}
}
