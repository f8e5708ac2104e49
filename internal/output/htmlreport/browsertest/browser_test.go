package browsertest

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

const root = "../../../.."

var (
	programs string          // the directory of the built commands
	browser  context.Context // nil without Chromium
)

func TestMain(m *testing.M) {
	stop, err := start()
	if err != nil {
		stop()
		log.Fatal(err)
	}
	defer stop()
	m.Run()
}

func start() (stop func(), err error) {
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		return func() {}, nil
	} else if err != nil {
		return func() {}, err
	}
	if programs, err = os.MkdirTemp("", "browsertest"); err != nil {
		return func() {}, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	var stopBrowser func()
	browser, stopBrowser = chromedp.NewContext(allocator)
	stop = func() {
		stopBrowser()
		stopAllocator()
		_ = os.RemoveAll(programs)
	}
	build := exec.Command("go", "build", "-C", root, "-o", programs, "./cmd/jfrdump", "./cmd/jfrgen", "./internal/output/htmlreport/testdata/named")
	if out, err := build.CombinedOutput(); err != nil {
		return stop, fmt.Errorf("%w\n%s", err, out)
	}
	return stop, chromedp.Do(browser)
}

func recording(name string) string {
	return filepath.Join(root, "testdata", "recordings", name+".jfr.gz")
}

// run runs one of the built commands, which must end with the given code, and returns its output.
func run(t testing.TB, code int, program string, args ...string) []byte {
	t.Helper()
	if browser == nil {
		t.Skip("this test needs chromium on $PATH")
	}
	cmd := exec.CommandContext(t.Context(), filepath.Join(programs, program), args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%s %q: %v, want exit code %d\n%s", program, args, err, code, &stderr)
	}
	return out
}

// report returns the path of a new report.
func report(t testing.TB, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	run(t, 0, "jfrdump", append([]string{"report", "-o", path}, args...)...)
	return path
}

// analysis returns the path of a new full page.
func analysis(t testing.TB, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "analysis.html")
	run(t, 0, "jfrdump", append([]string{"analyze", "--html", path}, args...)...)
	return path
}

// comparison returns the path of a new page of compare, which must end with the given code.
func comparison(t testing.TB, code int, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "compare.html")
	run(t, code, "jfrdump", append([]string{"compare", "--html", path}, args...)...)
	return path
}

// shared returns the path of a recording in the folder beside the project, or skips the test if there is no such folder.
func shared(t testing.TB, name string) string {
	t.Helper()
	folder := filepath.Join(root, "..", "shared")
	if _, err := os.Lstat(folder); err != nil {
		if skips, err := os.OpenFile(os.Getenv("JFRKIT_SKIP_LOG"), os.O_WRONLY|os.O_APPEND, 0); err == nil {
			_, _ = fmt.Fprintf(skips, "browsertest %s: there is no ../shared\n", t.Name()) // the skip below says so too
			_ = skips.Close()
		}
		t.Skipf("this test needs ../shared/recordings/%s", name)
	}
	return filepath.Join(folder, "recordings", filepath.FromSlash(name))
}

// write puts the given parts into a new file, and returns its path.
func write(t testing.TB, name string, parts ...[]byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, slices.Concat(parts...), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
