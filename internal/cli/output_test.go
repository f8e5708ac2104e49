package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func writing(text string, err error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, writeErr := io.WriteString(w, text)
		return errors.Join(writeErr, err)
	}
}

func TestFileAppearsWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	name := filepath.Join(dir, "out.jfr")
	if err := WriteFile(name, nil, writing("first", nil)); err != nil {
		t.Fatal(err)
	}
	errMidway := errors.New("midway")
	if err := WriteFile(name, nil, writing("second", errMidway)); !errors.Is(err, errMidway) {
		t.Errorf("got %v, want %v", err, errMidway)
	}
	content, _ := os.ReadFile(name)
	files, _ := os.ReadDir(dir)
	if string(content) != "first" || len(files) != 1 {
		t.Errorf("the file holds %q, in a directory with %v", content, files)
	}
}

func TestInputIsNeverReplaced(t *testing.T) {
	dir := t.TempDir()
	input, link := filepath.Join(dir, "in.jfr"), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.WriteFile(input, []byte("input"), 0o666), os.Link(input, link)); err != nil {
		t.Fatal(err)
	}
	for _, tt := range [][2]string{{input, input}, {link, input}, {input, dir}, {input, filepath.Dir(dir)}} {
		err := WriteFile(tt[0], tt[1:], writing("output", nil))
		if err == nil || !strings.Contains(err.Error(), "is also an input") {
			t.Errorf("writing %s from %s: %v", tt[0], tt[1], err)
		}
	}
}

func TestErrorNamesTheOutput(t *testing.T) {
	name := filepath.Join(t.TempDir(), "missing", "out.jfr")
	if err := WriteFile(name, nil, writing("", nil)); err == nil || !strings.HasPrefix(err.Error(), name+": ") {
		t.Errorf("got %v", err)
	}
}

func TestRedirectedOutputIsNotReplaced(t *testing.T) {
	name := filepath.Join(t.TempDir(), "all.csv")
	redirected, err := os.Create(name)
	if err != nil {
		t.Fatal(err)
	}
	defer redirected.Close()
	defer func(std *os.File) { os.Stdout = std }(os.Stdout)
	os.Stdout = redirected
	err = errors.Join(WriteFile("-", nil, writing("first ", nil)), WriteFile(name, nil, writing("second", nil)))
	if content, _ := os.ReadFile(name); err != nil || string(content) != "first second" {
		t.Errorf("the file holds %q, with %v", content, err)
	}
}

func TestStandardOutputIsNoInput(t *testing.T) {
	redirected, err := os.Create(filepath.Join(t.TempDir(), "events.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer redirected.Close()
	defer func(std *os.File) { os.Stdout = std }(os.Stdout)
	os.Stdout = redirected
	err = WriteFile("-", []string{redirected.Name()}, writing("output", nil))
	if content, _ := os.ReadFile(redirected.Name()); err == nil || len(content) > 0 {
		t.Errorf("the file holds %q, with %v", content, err)
	}
}
