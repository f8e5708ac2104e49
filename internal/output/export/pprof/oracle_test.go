package pprof

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

func TestTopAgreesWithHotMethods(t *testing.T) {
	for _, name := range []string{"public/hotmethods.jfr", "public/metadata_new.jfr", "odd/multichunk-jdk17.jfr", "gc/jdk25-zgc-steady.jfr"} {
		path := testenv.Shared(t, "recordings/"+name)
		view := string(testenv.JFR(t, 25, "view", "--width", "400", "hot-methods", path))
		p := build(t, readtest.File(t, path))
		out, err := os.Create(filepath.Join(t.TempDir(), "cpu.pb.gz"))
		must(t, err)
		must(t, errors.Join(p.Write(out), out.Close()))
		top := testenv.Run(t, testenv.Program(t, "go"), "tool", "pprof", "-top", "-nodefraction=0", "-sample_index=samples", out.Name())
		flat := make(map[string]string)
		for _, m := range regexp.MustCompile(`(?m)^ *(\d+) +\S+% +\S+% +\d+ +\S+%  (.*)$`).FindAllStringSubmatch(string(top), -1) {
			flat[m[2]] = m[1]
		}
		rows := regexp.MustCompile(`(?m)^(\S.*\)) +([\d,]+) +[\d.]+%`).FindAllStringSubmatch(view, -1)
		if len(rows) == 0 {
			t.Fatalf("%s: no rows in:\n%s", name, view)
		}
		for _, m := range rows {
			if want := strings.ReplaceAll(m[2], ",", ""); flat[m[1]] != want {
				t.Errorf("%s: %s has %q samples, want %s", name, m[1], flat[m[1]], want)
			}
		}
		t.Logf("%s: %d methods", name, len(rows))
	}
}
