package api

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// layers lists the folders from the bottom up. Code imports only from its own line and those before it.
// The test helpers come last, so that nothing but tests can import them.
var layers = [][]string{
	{"internal/base", "schema"},
	{"internal/format", "schema/jdk"},
	{"internal/query"},
	{"internal/gc", "timeline"},
	{"jfrreader", "jfrwriter"},
	{"gcphase", "jfrtest", "internal/eventtext"},
	{"internal/analysis"},
	{"internal/output"},
	{"internal/tool", "jfrpprof"},
	{"internal/cli"},
	{"cmd", "docs/examples"},
	{"internal/testing", "internal/api"},
}

// layerOf returns the index in layers of a directory of the module, or -1. A folder may be listed apart from its parent.
func layerOf(dir string) int {
	for ; dir != "."; dir = path.Dir(dir) {
		if i := slices.IndexFunc(layers, func(folders []string) bool { return slices.Contains(folders, dir) }); i >= 0 {
			return i
		}
	}
	return -1
}

func TestImportsGoOneWay(t *testing.T) {
	commandLine := layerOf("internal/cli")
	for file, imports := range sourceImports(t) {
		layer := layerOf(path.Dir(file))
		if layer < 0 {
			t.Errorf("%s is in no layer", file)
			continue
		}
		for _, imported := range imports {
			if dir, ours := strings.CutPrefix(imported, module); ours && layerOf(dir) > layer {
				t.Errorf("%s imports %s, which is in a later layer", file, dir)
			}
			if strings.HasPrefix(imported, "github.com/spf13/") && layer < commandLine {
				t.Errorf("%s imports %s, which is only for the commands", file, imported)
			}
		}
	}
}

func TestArchitectureNamesEveryPackage(t *testing.T) {
	page := string(testenv.ReadFile(t, testenv.Root()+"/docs/architecture.md"))
	_, tree, _ := strings.Cut(page, "```text\n")
	tree, _, _ = strings.Cut(tree, "```")
	words := strings.FieldsFunc(tree, func(r rune) bool { return strings.ContainsRune(" \n/,", r) })
	for file := range sourceImports(t) {
		parts := strings.Split(path.Dir(file), "/")
		if parts[0] != "internal" {
			continue
		}
		for _, folder := range parts[:min(len(parts), 3)] {
			if !slices.Contains(words, folder) {
				t.Errorf("the tree in docs/architecture.md lacks %s, which holds %s", folder, file)
			}
		}
	}
}

// sourceImports returns the imports of each file that is not a test.
// It reads the files itself, since go list would leave out those for other platforms.
func sourceImports(t *testing.T) map[string][]string {
	t.Helper()
	root, imports := os.DirFS(testenv.Root()), make(map[string][]string)
	testenv.Must(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), testenv.Root()+"/"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports[name] = nil
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			imports[name] = append(imports[name], imported)
		}
		return nil
	}))
	return imports
}
