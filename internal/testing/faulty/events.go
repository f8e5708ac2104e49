package faulty

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// Open returns a reader that goes on past damage.
func Open(recording []byte) (*jfrreader.Reader, error) {
	return jfrreader.FromBytes(recording, &jfrreader.Options{OnDamage: func(*jfrreader.FormatError) error { return nil }})
}

// A View is a way to list the events of a recording so that lists can be compared:
// sorted, as JSON with sorted keys, with times in UTC, and without the type ID in a setting.
type View struct {
	StackDepth int
	TextOnly   bool // leave out what JDK 17 and 25 print differently: numbers, and timespans other than an event's duration
}

// Ours lists the events as this module reads them.
func (v View) Ours(t testing.TB, recording []byte) []string {
	t.Helper()
	var out bytes.Buffer
	r, err := Open(recording)
	if err == nil {
		_, err = render.Events(&out, r, &render.Options{Format: render.JSON, StackDepth: v.StackDepth})
	}
	if err != nil {
		t.Fatal(err)
	}
	return v.list(t, out.Bytes())
}

// JDK lists the events as jfr print --json of a JDK shows them, or returns why it does not.
func (v View) JDK(t testing.TB, version int, recording []byte) ([]string, error) {
	t.Helper()
	out, err := Print(t, version, recording, "--json", "--stack-depth", fmt.Sprint(v.StackDepth))
	if err != nil {
		return nil, err
	}
	return v.list(t, out), nil
}

// Print runs jfr print of a JDK, which may fail.
func Print(t testing.TB, version int, recording []byte, flags ...string) ([]byte, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "recording.jfr")
	if err := os.WriteFile(path, recording, 0o666); err != nil {
		t.Fatal(err)
	}
	args := slices.Concat([]string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "print"}, flags, []string{path})
	cmd := exec.CommandContext(t.Context(), testenv.JDK(t, version, "jfr"), args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("JDK %d: %w: %.400s", version, err, &stderr)
	}
	return out, nil
}

func (v View) list(t testing.TB, document []byte) []string {
	t.Helper()
	d := json.NewDecoder(bytes.NewReader(document[bytes.IndexByte(document, '['):]))
	d.UseNumber()
	var list []string
	_, err := d.Token()
	for err == nil && d.More() {
		var e struct {
			Type   string
			Values map[string]any
		}
		err = d.Decode(&e)
		if strings.HasSuffix(e.Type, "jdk.ActiveSetting") {
			delete(e.Values, "id")
		}
		values, _ := json.Marshal(v.normalize(e.Values))
		list = append(list, e.Type+" "+string(values))
	}
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(list)
	return list
}

func (v View) normalize(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			if text, _ := member.(string); v.TextOnly && key != "duration" && strings.HasPrefix(text, "PT") {
				member = nil
			}
			value[key] = v.normalize(member)
		}
	case []any:
		for i, element := range value {
			value[i] = v.normalize(element)
		}
	case json.Number:
		if v.TextOnly {
			return nil
		}
	case string:
		if len(value) < len("2006-01-02T15:04Z") || value[len("2006-01-02")] != 'T' {
			break
		}
		for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04Z07:00"} {
			if instant, err := time.Parse(layout, value); err == nil {
				return instant.UTC()
			}
		}
	}
	return value
}

// Difference describes the first difference between two lists of events, or returns "".
func Difference(want, got []string) string {
	for i := range min(len(want), len(got)) {
		if want[i] != got[i] {
			return fmt.Sprintf("event %d of %d (want %d) differs:\n got %.1500s\nwant %.1500s", i, len(got), len(want), got[i], want[i])
		}
	}
	if len(want) != len(got) {
		return fmt.Sprintf("got %d events, want %d", len(got), len(want))
	}
	return ""
}
