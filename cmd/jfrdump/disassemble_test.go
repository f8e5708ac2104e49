package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// digests returns the name and a hash of each file in dir.
func digests(t *testing.T, dir string) (files []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	testenv.Must(t, err)
	for _, e := range entries {
		files = append(files, fmt.Sprintf("%s %x", e.Name(), sha256.Sum256(testenv.ReadFile(t, filepath.Join(dir, e.Name())))))
	}
	return files
}

func wantSameFiles(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(digests(t, want), digests(t, got)); diff != "" {
		t.Errorf("-JDK +jfrdump:\n%s", diff)
	}
}

func TestSameFilesAsJDK(t *testing.T) {
	testenv.JDK(t, 25, "jfr")
	threeChunks := testenv.Unpacked(t, testenv.Recording("multichunk-jdk17.jfr.gz"))
	input := filepath.Join(t.TempDir(), "a.b.jfr")
	testenv.Must(t, os.WriteFile(input, bytes.Repeat(threeChunks, 10), 0o666))
	for _, flags := range []string{
		"",
		"--max-chunks 1",
		"--max-chunks 3",    // ten files need one digit
		"--max-size 800000", // more than five chunks
		"--max-size 214631", // exactly the first two
		"--max-size 214630",
		"--max-size 1",
		"--max-size 400000 --max-chunks 30",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			got, want := t.TempDir(), t.TempDir()
			args := func(dir string) []string {
				return slices.Concat([]string{"disassemble", "--output", dir}, strings.Fields(flags), []string{input})
			}
			testenv.JFR(t, 25, args(want)...)
			testenv.Run(t, program, args(got)...)
			wantSameFiles(t, got, want)
			if flags == "" {
				repository := want
				got, want = t.TempDir(), t.TempDir()
				testenv.JFR(t, 25, "assemble", repository, filepath.Join(want, "whole.jfr"))
				testenv.Run(t, program, "assemble", repository, filepath.Join(got, "whole.jfr"))
				wantSameFiles(t, got, want)
			}
		})
	}
}
