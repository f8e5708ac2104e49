package eventtext_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/eventtext"
	"github.com/jfrkit/jfrkit/internal/format/jdktypes"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

// sample returns a value for f that is not zero, in the brief form where there is one.
func sample(f *wire.Field, depth int) any {
	f = value.Unwrap(f)
	switch t := f.Type; {
	case f.Array:
		return []any{sample(f.Inner, depth)}
	case t.Modern == value.StackTraceType:
		return []string{"com.acme.Ledger.post(int, byte[]):42"}
	case t.Modern == value.MethodType:
		return "com.acme.Ledger.post"
	case value.Named(t):
		return "com.acme.Name"
	case t.Kind == wire.Struct && depth > 3:
		return nil
	case t.Kind == wire.Struct:
		return sampleFields(t, depth+1)
	case f.Owner.Name == "jdk.ActiveSetting" && f.Name == "id":
		return "jdk.CPULoad"
	case f.Time != wire.NotTime:
		return "3s"
	case t.Kind == wire.String, t.Kind == wire.Char:
		return "x"
	case t.Kind == wire.Bool:
		return true
	}
	return 7
}

func sampleFields(t *wire.Type, depth int) map[string]any {
	values := make(map[string]any)
	for i := range t.Fields {
		if v := sample(&t.Fields[i], depth); v != nil {
			values[t.Fields[i].Name] = v
		}
	}
	return values
}

func TestEachJDKReadsEveryOneOfItsTypes(t *testing.T) {
	for _, release := range jdktypes.Releases {
		t.Run(fmt.Sprint(release), func(t *testing.T) {
			t.Parallel()
			meta, err := jdktypes.Metadata(release)
			must(t, err)
			var text strings.Builder
			want := make(map[string]int)
			for _, typ := range meta.Types {
				if typ.Event {
					want[typ.Name] = 2
					fmt.Fprintf(&text, "{\"type\":%q}\n", typ.Name)
					must(t, json.NewEncoder(&text).Encode(map[string]any{"type": typ.Name, "values": sampleFields(typ, 0)}))
				}
			}
			recording, notes := converted(t, text.String(), eventtext.Options{JDK: release, DeclareAll: true})
			if len(want) < 170 || notes != "" {
				t.Fatalf("%d types; notes: %s", len(want), notes)
			}
			path := saved(t, recording)

			var document struct {
				Recording struct{ Events []struct{ Type string } }
			}
			must(t, json.Unmarshal(testenv.JFR(t, release, "print", "--json", path), &document))
			inJSON, inText := make(map[string]int), make(map[string]int)
			for _, e := range document.Recording.Events {
				inJSON[e.Type]++
			}
			for _, m := range regexp.MustCompile(`(?m)^(\S+) \{$`).FindAllSubmatch(testenv.JFR(t, release, "print", path), -1) {
				inText[string(m[1])]++
			}
			if diff := cmp.Diff(want, inJSON) + cmp.Diff(want, inText); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestJDKViewsALineWrittenByHand(t *testing.T) {
	const setting = `{"type":"jdk.ActiveSetting","values":{"id":"jdk.JavaMonitorEnter","name":"enabled","value":"true"}}`
	const leak = `{"type":"jdk.OldObjectSample","values":{"stackTrace":["java.util.HashMap.put","com.acme.Cache.keep"]}}`
	recording, _ := converted(t, ledger+setting+leak, jdk25)
	path := saved(t, recording)
	for view, want := range map[string]string{
		"contention-by-site":   `com\.acme\.Ledger\.post\(\) +1 +20\.0 ms +20\.0 ms`,
		"contention-by-thread": `worker-1 +1 +20\.0 ms`,
		"memory-leaks-by-site": `com\.acme\.Cache\.keep`,
		"active-settings":      `Java Monitor Blocked +true`,
	} {
		if out := testenv.JFR(t, 25, "view", "--width", "140", view, path); !regexp.MustCompile(want).Match(out) {
			t.Errorf("%s lacks %s:\n%s", view, want, out)
		}
	}
}
