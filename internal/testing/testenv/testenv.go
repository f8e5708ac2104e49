// Package testenv finds what tests need beyond Go: JDKs, other programs and
// the shared recordings. A test that lacks one is skipped, or fails if $CI is set.
// The exception is a checkout with no shared folder beside it, where tests that
// read the folder are skipped even if $CI is set.
package testenv

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Root returns the directory that holds go.mod.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..")
}

// Recording returns the path of a file in testdata/recordings.
func Recording(name string) string {
	return filepath.Join(Root(), "testdata", "recordings", name)
}

// Shared returns the path of a file in the shared folder beside the module,
// such as "recordings/gc/jdk25-g1-list.jfr".
func Shared(t testing.TB, name string) string {
	t.Helper()
	return SharedGlob(t, name)[0]
}

// SharedGlob returns the shared files that match pattern, of which there is at least one.
// With -short it skips the test.
func SharedGlob(t testing.TB, pattern string) []string {
	t.Helper()
	if testing.Short() {
		t.Skip("reads the shared recordings")
	}
	folder := filepath.Join(Root(), "..", "shared")
	if _, err := os.Lstat(folder); errors.Is(err, fs.ErrNotExist) {
		logSkip(t, "there is no ../shared")
		t.Skipf("this test needs ../shared/%s", pattern)
	}
	paths, err := filepath.Glob(filepath.Join(folder, filepath.FromSlash(pattern)))
	if err != nil {
		t.Fatal(err)
	}
	if len(paths) == 0 {
		missing(t, "../shared/"+pattern)
	}
	return paths
}

// JDK returns the path of a tool, such as "jfr" or "java", of the JDK in $JDK17_HOME, $JDK21_HOME or $JDK25_HOME.
func JDK(t testing.TB, version int, tool string) string {
	t.Helper()
	variable := fmt.Sprintf("JDK%d_HOME", version)
	home := os.Getenv(variable)
	if home == "" {
		missing(t, fmt.Sprintf("JDK %d (set $%s)", version, variable))
	}
	return filepath.Join(home, "bin", tool)
}

// Program returns the path of a program on $PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name+" on $PATH")
	}
	return path
}

// JFR runs a JDK's jfr tool and returns its standard output.
func JFR(t testing.TB, version int, args ...string) []byte {
	t.Helper()
	quickStart := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-J-Dfile.encoding=UTF-8", "-J-Dstdout.encoding=UTF-8"}
	return Run(t, JDK(t, version, "jfr"), append(quickStart, args...)...)
}

// Run runs a program that must succeed and returns its standard output.
func Run(t testing.TB, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", filepath.Base(program), strings.Join(args, " "), err, &stderr)
	}
	return out
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ReadFile returns the contents of a file that must be readable.
func ReadFile(t testing.TB, path string) []byte {
	t.Helper()
	b, err := os.ReadFile(path)
	Must(t, err)
	return b
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("this test needs %s", what)
	}
	t.Skipf("this test needs %s", what)
}

// logSkip adds a line to the file $JFRKIT_SKIP_LOG, if that is set.
// .ci/run prints the file, since go test names skipped tests only with -v.
func logSkip(t testing.TB, reason string) {
	t.Helper()
	name := os.Getenv("JFRKIT_SKIP_LOG")
	if name == "" {
		return
	}
	dir, err := os.Getwd()
	Must(t, err)
	pkg := strings.TrimPrefix(dir, Root()+string(filepath.Separator))
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	Must(t, err)
	_, err = fmt.Fprintf(f, "%s %s: %s\n", pkg, t.Name(), reason)
	Must(t, errors.Join(err, f.Close()))
}
