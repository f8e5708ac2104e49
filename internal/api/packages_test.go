package api

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

const module = "github.com/jfrkit/jfrkit/"

// goList returns a line for each package that matches.
func goList(t *testing.T, args ...string) []string {
	t.Helper()
	return strings.Fields(string(testenv.Run(t, "go", append([]string{"list"}, args...)...)))
}

func publicPackages(t *testing.T) []string {
	return slices.DeleteFunc(goList(t, module+"..."), func(path string) bool {
		return strings.Contains(path+"/", "/internal/") || strings.Contains(path, "/cmd/") || strings.Contains(path, "/docs/")
	})
}

func TestPublicPackagesAreFreeOfTheCommandsDependencies(t *testing.T) {
	allowed := []string{
		strings.TrimSuffix(module, "/"),
		"github.com/klauspost/compress", "github.com/pierrec/lz4/v4", "github.com/aclements/go-moremath", "github.com/google/go-cmp",
		"github.com/go-json-experiment/json", "github.com/agnivade/levenshtein", "golang.org/x/text", // for text in jfrtest
	}
	forProfiles := []string{"github.com/google/pprof", "google.golang.org/protobuf", "github.com/dustin/go-humanize", "github.com/mattn/go-runewidth", "github.com/clipperhouse/uax29/v2"}
	const format = `{{with .Module}}{{.Path}}{{end}}`
	for _, pkg := range publicPackages(t) {
		for _, dependency := range goList(t, "-deps", "-f", format, pkg) {
			if !slices.Contains(allowed, dependency) && (pkg != module+"jfrpprof" || !slices.Contains(forProfiles, dependency)) {
				t.Errorf("%s depends on %s", pkg, dependency)
			}
		}
	}
}

func TestOnlyThoseWhoAskGetTheJDKsTypes(t *testing.T) {
	carriers := []string{module + "jfrtest", module + "schema/jdk"}
	for _, pkg := range publicPackages(t) {
		if has := slices.Contains(goList(t, "-deps", pkg), module+"internal/format/jdktypes"); has != slices.Contains(carriers, pkg) {
			t.Errorf("%s imports the built-in types: %t", pkg, has)
		}
	}
}

func TestGoAPI(t *testing.T) {
	public := publicPackages(t)
	exports := make(map[string]string)
	for line := range strings.Lines(string(testenv.Run(t, "go", append([]string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...))) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var lines []string
	for _, path := range public {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, line := range describe(object) {
					lines = append(lines, pkg.Name()+": "+line)
				}
			}
		}
	}
	checkListing(t, "go.txt", lines)
}

func describe(object types.Object) (lines []string) {
	text := func(t types.Type) string {
		return types.TypeString(t, func(p *types.Package) string {
			if p == object.Pkg() {
				return ""
			}
			return p.Name()
		})
	}
	signature := func(f types.Object) string { return f.Name() + strings.TrimPrefix(text(f.Type()), "func") }
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", object.Name(), text(object.Type()), object.Val())}
	case *types.Var:
		return []string{fmt.Sprintf("var %s %s", object.Name(), text(object.Type()))}
	case *types.Func:
		return []string{"func " + signature(object)}
	}
	head := "type " + text(object.Type())
	switch underlying := object.Type().Underlying().(type) {
	case *types.Struct:
		lines = append(lines, head+" struct")
		for i := range underlying.NumFields() {
			f, tag := underlying.Field(i), reflect.StructTag(underlying.Tag(i)).Get("jfr")
			if f.Exported() || tag != "" {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s struct, %s %s %s", head, f.Name(), text(f.Type()), tag)))
			}
		}
	case *types.Interface:
		lines = append(lines, head+" interface")
		for m := range underlying.Methods() {
			if m.Exported() {
				lines = append(lines, head+" interface, "+signature(m))
			}
		}
	default:
		lines = append(lines, head+" "+text(underlying))
	}
	for m := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if m.Obj().Exported() {
			lines = append(lines, fmt.Sprintf("method (%s) %s", text(m.Obj().Type().(*types.Signature).Recv().Type()), signature(m.Obj())))
		}
	}
	return lines
}
