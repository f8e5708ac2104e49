package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/livetest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

var (
	subcommandLine = regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`)
	flagLine       = regexp.MustCompile(`(?m)^  (?:-\w, |    )--[a-z-]+(?: \S+)?`)
)

func TestCommands(t *testing.T) {
	bin := t.TempDir()
	testenv.Run(t, "go", "build", "-o", bin, module+"cmd/...")
	t.Run("flags", func(t *testing.T) { checkListing(t, "flags.txt", flags(t, bin)) })
	t.Run("json", func(t *testing.T) { checkListing(t, "json.txt", jsonKeys(t, bin)) })
	t.Run("manual", func(t *testing.T) { runManual(t, bin) })
}

func flags(t *testing.T, bin string) (lines []string) {
	help := func(command ...string) string {
		return string(testenv.Run(t, filepath.Join(bin, command[0]), append(command[1:], "--help")...))
	}
	commands := [][]string{{"jfrgen"}, {"jfrdump"}}
	for _, match := range subcommandLine.FindAllStringSubmatch(help("jfrdump"), -1) {
		commands = append(commands, []string{"jfrdump", match[1]})
	}
	for _, command := range commands {
		_, section, _ := strings.Cut(help(command...), "\nFlags:")
		for _, flag := range flagLine.FindAllString(section, -1) {
			names := strings.Fields(flag)
			if last := len(names) - 1; !strings.HasPrefix(names[last], "-") {
				names[last] = "VALUE"
			}
			lines = append(lines, strings.Join(command, " ")+": "+strings.Join(names, " "))
		}
	}
	return lines
}

// jsonKeys returns the path and kind of each value that the commands print for a variety of recordings.
func jsonKeys(t *testing.T, bin string) (lines []string) {
	generated := filepath.Join(t.TempDir(), "gc.jfr")
	testenv.Run(t, filepath.Join(bin, "jfrgen"), "-o", generated, "--collections", "3")
	testenv.Run(t, filepath.Join(bin, "jfrgen"), "-o", generated+".full", "--scenario", "full-gc", "--heap", "2MiB", "--collections", "12")
	recordings := []string{generated}
	for _, name := range []string{"jdk25-g1-list", "jdk25-g1-steady", "jdk17-g1-mixed", "jdk25-g1-evacfail", "jdk25-g1-threads", "jdk25-zgc-steady", "cat-jdk17-jdk17", "jdk21-parallel-leak", "jdk25-g1-safepoint"} {
		recordings = append(recordings, testenv.Recording(name+".jfr.gz"))
	}
	for _, recording := range append(recordings, generated+".full") {
		for _, args := range [][]string{{"analyze", "--fail-if", "warnings>0"}, {"summary"}, {"gc"}, {"phases"}, {"check"}, {"compare", recordings[2]}, {"view", "gc"}, {"view", "all-views"}, {"top", "cpu"}} {
			out, err := exec.Command(filepath.Join(bin, "jfrdump"), append(args, recording, "--json")...).Output()
			if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
				t.Fatalf("%v %s: %v", args, recording, err)
			}
			var document any
			if err := json.Unmarshal(out, &document); err != nil {
				t.Fatalf("%v %s: %v", args, recording, err)
			}
			lines = appendKeys(lines, args[0]+": ", document)
		}
	}
	repository := livetest.Repository(t)
	for _, f := range livetest.Flushes(testenv.Unpacked(t, testenv.Recording("jdk25-zgc-steady.jfr.gz"))) {
		f.Write(t, repository)
	}
	for line := range bytes.Lines(testenv.Run(t, filepath.Join(bin, "jfrdump"), "gc", "--follow", "--json", "--from", "0s", repository)) {
		var document any
		testenv.Must(t, json.Unmarshal(line, &document))
		lines = appendKeys(lines, "gc --follow: ", document)
	}
	return lines
}

func appendKeys(lines []string, path string, value any) []string {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			if key[0] >= '0' && key[0] <= '9' {
				key = "N"
			}
			lines = appendKeys(lines, path+"."+key, member)
		}
	case []any:
		for _, element := range value {
			lines = appendKeys(lines, path+"[]", element)
		}
	case nil:
	default:
		lines = append(lines, path+" "+strings.Replace(fmt.Sprintf("%T", value), "float64", "number", 1))
	}
	return lines
}
