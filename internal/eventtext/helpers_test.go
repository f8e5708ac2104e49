package eventtext_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/eventtext"
	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrwriter"
)

var (
	must  = testenv.Must
	noon  = time.Date(2025, time.January, 1, 12, 0, 0, 0, time.UTC)
	jdk25 = eventtext.Options{JDK: 25}
)

const ledger = `{"type":"jdk.JavaMonitorEnter","values":{"startTime":"1.5s","duration":"20ms","eventThread":"worker-1",` +
	`"monitorClass":"com.acme.Ledger","stackTrace":["com.acme.Ledger.post:42","com.acme.Api.handle:7"]}}`

// convert does what jfrgen --input does.
func convert(text []byte, o eventtext.Options) (recording []byte, notes []string, err error) {
	events, err := eventtext.Survey(bytes.NewReader(text), o)
	if err != nil {
		return nil, nil, err
	}
	var out bytes.Buffer
	start := events.Start(noon)
	w, err := jfrwriter.NewWriter(&out, &jfrwriter.Options{Start: start, Zone: start.Location()})
	if err != nil {
		return nil, nil, err
	}
	if err := events.Write(w); err != nil {
		return nil, nil, err
	}
	err = w.Close()
	return out.Bytes(), events.Notes, err
}

func converted(t testing.TB, text string, o eventtext.Options) (recording []byte, notes string) {
	t.Helper()
	recording, all, err := convert([]byte(text), o)
	must(t, err)
	return recording, strings.Join(all, "\n")
}

func typesOf(t testing.TB, recording []byte) eventtext.Options {
	t.Helper()
	types, err := eventtext.ReadTypes(readtest.Bytes(t, recording))
	must(t, err)
	return eventtext.Options{Types: types, JDK: 25, DeclareAll: true}
}

func printed(t testing.TB, recording []byte, format render.Format, depth int) string {
	t.Helper()
	var out strings.Builder
	_, err := render.Events(&out, readtest.Bytes(t, recording), &render.Options{Format: format, StackDepth: depth})
	must(t, err)
	return out.String()
}

func lines(t testing.TB, recording []byte) string {
	t.Helper()
	return printed(t, recording, render.JSONLines, math.MaxInt)
}

// saved returns the path of a file that holds the recording.
func saved(t testing.TB, recording []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "events.jfr")
	must(t, os.WriteFile(path, recording, 0o666))
	return path
}
