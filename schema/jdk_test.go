package schema_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrtest"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

func typesByName(t *testing.T, recording []byte) map[string]*schema.Type {
	t.Helper()
	r, err := jfrreader.FromBytes(recording, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	types := make(map[string]*schema.Type)
	for chunk, err := range r.Chunks() {
		if err != nil {
			t.Fatal(err)
		}
		for _, typ := range chunk.Types() {
			types[typ.Name] = typ
		}
	}
	return types
}

func TestGCEventsHaveTheMetadataOfJDK25(t *testing.T) {
	recording, err := os.ReadFile(testenv.Recording("jdk25-g1-steady.jfr.gz"))
	if err != nil {
		t.Fatal(err)
	}
	jdk := typesByName(t, recording)
	ours := typesByName(t, jfrtest.Record(t, func(w *jfrwriter.Writer) {
		jfrtest.Commit[schema.EventGCPhaseParallel](t, w)
		jfrtest.Commit[schema.EventGCPhasePause](t, w)
		jfrtest.Commit[schema.EventGCPhasePauseLevel1](t, w)
		jfrtest.Commit[schema.EventGCPhasePauseLevel2](t, w)
		jfrtest.Commit[schema.EventGCPhasePauseLevel3](t, w)
		jfrtest.Commit[schema.EventGCPhasePauseLevel4](t, w)
		jfrtest.Commit[schema.EventGarbageCollection](t, w)
	}))

	// Each type is compared on its own, so references count by name.
	byName := cmp.FilterPath(
		func(p cmp.Path) bool { return len(p) > 1 },
		cmp.Comparer(func(a, b *schema.Type) bool { return a.Name == b.Name }))
	events := 0
	for name, typ := range ours {
		if typ.IsEvent() {
			events++
		}
		if strings.HasPrefix(name, "jdk.jfr.") || strings.HasPrefix(name, "jdk.settings.") {
			// In the JDK these are Java classes, with annotations of their own.
			continue
		}
		if diff := cmp.Diff(jdk[name], typ, byName); diff != "" {
			t.Errorf("%s (-JDK +ours):\n%s", name, diff)
		}
	}
	if events != 7 {
		t.Errorf("compared %d event types, want 7", events)
	}
}
