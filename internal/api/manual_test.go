package api

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

var codeBlock = regexp.MustCompile("(?ms)^```(console|go)\n(.*?)^```$")

// runManual runs the console and go blocks of the README and of some pages, in order, in one directory each.
func runManual(t *testing.T, bin string) {
	bash := testenv.Program(t, "bash")
	for _, page := range []string{"README.md", "docs/analyzing.md", "docs/diagnosing.md", "docs/comparing.md", "docs/library.md", "docs/text.md", "docs/stops.md", "docs/views.md", "docs/profiles.md"} {
		text, err := os.ReadFile(filepath.Join(testenv.Root(), page))
		if err != nil {
			t.Fatal(err)
		}
		dir := userModule(t)
		blocks := codeBlock.FindAllStringSubmatch(string(text), -1)
		if len(blocks) == 0 {
			t.Errorf("%s has nothing to run", page)
		}
		for _, block := range blocks {
			if block[1] == "go" {
				runGo(t, dir, block[2])
				continue
			}
			for _, exchange := range strings.Split("\n"+block[2], "\n$ ")[1:] {
				command, shown, _ := strings.Cut(exchange, "\n")
				cmd := exec.Command(bash, "-c", strings.ReplaceAll(command, "go run ./cmd/", ""))
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "COLUMNS=100", "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
				out, err := cmd.CombinedOutput()
				if failed := err != nil && !strings.Contains(command, "# exits"); failed || !abridges(shown, string(out)) {
					t.Errorf("%s: %s: %v\ngot:\n%s\nshown:\n%s", page, command, err, out, shown)
				}
			}
		}
	}
}

// abridges reports whether shown is the output, but for lines of "..." that stand for any lines.
func abridges(shown, output string) bool {
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), `\.\.\.`, "(?s:.*)")
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(strings.TrimSpace(output))
}

// userModule returns a directory with a module that imports this one, and a copy of the recordings.
func userModule(t *testing.T) string {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "go.mod"), "module example\n\ngo 1.26.0\n")
	write(t, filepath.Join(dir, "go.work"), "go 1.26.0\n\nuse (\n\t.\n\t\""+filepath.ToSlash(testenv.Root())+"\"\n)\n")
	if err := os.CopyFS(filepath.Join(dir, "testdata", "recordings"), os.DirFS(testenv.Recording(""))); err != nil {
		t.Fatal(err)
	}
	return dir
}

// aroundStatements makes a program of a block that has only statements.
const aroundStatements = `package main

import (
	"fmt"
	"time"

	"github.com/jfrkit/jfrkit/jfrreader"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func main() {
%s}
`

func runGo(t *testing.T, dir, source string) {
	if !strings.Contains("\n"+source, "\npackage ") {
		source = fmt.Sprintf(aroundStatements, source)
	}
	verb, name := "run", "main.go"
	if strings.Contains(source, "\nfunc Test") {
		verb, name = "test", "main_test.go"
	}
	write(t, filepath.Join(dir, name), source)
	cmd := exec.Command("go", verb, name)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("go %s: %v\n%s\n%s", verb, err, out, source)
	}
}

func write(t *testing.T, name, content string) {
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}
