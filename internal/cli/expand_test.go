package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestExpand(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.jfr", "b.JFR", ".hidden.jfr", "c.txt", "run[1]/d.jfr", "run1/e.jfr"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, nil, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	for names, want := range map[string]string{
		"*.jfr":         "a.jfr b.JFR",
		"c.txt ?.jfr -": "c.txt a.jfr b.JFR -",
		".*.jfr":        ".hidden.jfr",
		"*.zip":         "*.zip",
		"run[1]":        "run[1]",
		"run[1]/*.jfr":  "run[1]/d.jfr",
		"run*/*.jfr":    "run1/e.jfr run[1]/d.jfr",
	} {
		if got := filepath.ToSlash(strings.Join(Expand(strings.Fields(names)), " ")); got != want {
			t.Errorf("%s gives %s, want %s", names, got, want)
		}
	}
}
