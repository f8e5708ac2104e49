package repository

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// fakeProcess puts a /proc in place whose one process, 4711, started 100 s ago, and returns its directory.
// A file whose content begins with "->" is a link.
func fakeProcess(t *testing.T, files map[string]string) string {
	saved := procDir
	procDir = t.TempDir()
	t.Cleanup(func() { procDir = saved })
	files["../uptime"] = "1100.00 50.00\n"
	if files["stat"] == "" {
		files["stat"] = stat("S", "100000")
	}
	dir := filepath.Join(procDir, "4711")
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		if target, isLink := strings.CutPrefix(content, "->"); isLink {
			must(t, os.Symlink(target, path))
		} else {
			must(t, os.WriteFile(path, []byte(content), 0o666))
		}
	}
	return dir
}

func stat(state, started string) string {
	return "4711 (a) R (b) " + state + strings.Repeat(" 0", 18) + " " + started + " 0 0\n"
}

func TestRepository(t *testing.T) {
	const (
		own, other = "/tmp/2026_01_31_12_00_00_1", "/tmp/2026_01_31_12_00_00_9"
		chunk      = "/2026_01_31_12_00_01.jfr"
		contained  = "Name:\tjava\nNSpid:\t4711\t1\n"
		jvm        = "7f00-7f10 r-xp 0 0 0 /jdk/lib/server/libjvm.so\n"
	)
	for name, test := range map[string]struct {
		files map[string]string
		old   bool // the chunk is from before the process started
		want  string
	}{
		"in a container, and reading another's": {files: map[string]string{
			"status": contained, "fd/3": "->" + other + chunk, "fd/4": "->" + own + chunk, "root" + own + chunk: "",
		}, want: "4711/root" + own},
		"a stopped recording": {files: map[string]string{"status": contained, "root" + own + chunk: ""}, want: "4711/root" + own},
		"a stopped recording in a place of its own": {files: map[string]string{
			"status": contained, "cwd": "->/app", "root/app/jfr" + own + chunk: "",
			"cmdline": "java\x00-XX:FlightRecorderOptions:stackdepth=9,repository=jfr/tmp\x00Main\x00",
		}, want: "4711/root/app/jfr" + own},
		"left by an earlier JVM with its ID": {files: map[string]string{"status": contained, "maps": jvm, "root" + own + chunk: ""}, old: true, want: "jcmd 4711 JFR.start"},
		"not a JVM":                          {files: map[string]string{"maps": "/bin/cat\n", "comm": "cat\n", "root/tmp/x": ""}, want: "4711 (cat) is not a JVM"},
		"ended":                              {files: map[string]string{"stat": stat("Z", "100000")}, want: "no process has the ID 4711"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := fakeProcess(t, test.files)
			if test.old {
				must(t, os.Chtimes(filepath.Join(dir, "root", own, chunk), time.Time{}, time.Now().Add(-time.Hour)))
			}
			var got string
			p, err := FindProcess(4711)
			if err == nil {
				got, err = p.Repository()
			}
			if err != nil {
				got = err.Error()
			} else if w := Writer(got); w == nil || *w != *p {
				t.Errorf("the writer of %s is %v", got, w)
			}
			if !strings.Contains(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAnotherProcessWithTheID(t *testing.T) {
	dir := fakeProcess(t, map[string]string{})
	p, err := FindProcess(4711)
	must(t, err)
	was := p.Running()
	must(t, os.WriteFile(filepath.Join(dir, "stat"), []byte(stat("S", "100900")), 0o666))
	if !was || p.Running() {
		t.Errorf("running before: %t, after: %t", was, p.Running())
	}
}

// must is testenv.Must, which cannot be imported here because it imports this package.
func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
