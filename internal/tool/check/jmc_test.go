package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/faulty"
)

// The expected results in this file are from JMC's source: TypeManager, ChunkMetadata, ValueReaders and RepositoryBuilder.

func rulesForJMC(t *testing.T, chunks ...faulty.Chunk) string {
	t.Helper()
	var rules []string
	for _, f := range mustCheck(t, faulty.Join(chunks...), JMC).Findings {
		rules = append(rules, fmt.Sprint(f.Rule, " ", f.Effect))
	}
	return strings.Join(rules, ", ")
}

var moreClasses = []string{
	"8 byte", "13 annotation jdk.jfr.Label value:java.lang.String", "14 annotation jdk.jfr.DataAmount value:java.lang.String", "15 annotation jdk.jfr.Unsigned",
	"30 test.Empty", "31 test.Holder empty:test.Empty", "32 test.Orphan parent:*test.Missing", "33 test.Count n:*long",
}

// withField returns a chunk with one event, whose last field takes one byte.
func withField(field string, value byte) faulty.Chunk {
	return faulty.Single(faulty.Times+" "+field, 2000, 300, []byte{value}).With(moreClasses)
}

func TestJMCOnFields(t *testing.T) {
	for _, test := range []struct {
		field string
		value byte
		want  string
	}{
		{"n:int", 0, ""}, // the faults of moreClasses lie in types that no event uses
		{"n:*test.Empty", 0, "fieldless-type refuses"},
		{"n:*test.Holder", 0, "fieldless-type refuses"},
		{"n:*test.Orphan", 0, "undeclared-type refuses"},
		{"n:*test.Count", 0, "pooled-number refuses"},
		{"n:int@test.Unknown", 0, "undeclared-type refuses"},
		{"n:int@jdk.jfr.Timespan", 0, "annotation-member refuses"},
		{"n:int@jdk.jfr.Label", 0, "annotation-member refuses"},
		{"n:int@jdk.jfr.DataAmount", 0, ""},
		{"n:byte", 127, ""},
		{"n:byte", 253, "byte-sign misreads"},
		{"n:byte@jdk.jfr.Unsigned", 200, "byte-sign misreads"},
	} {
		if got := rulesForJMC(t, withField(test.field, test.value)); got != test.want {
			t.Errorf("%s = %d: got %q, want %q", test.field, test.value, got, test.want)
		}
	}
}

func TestJMCRenamesTypes(t *testing.T) {
	const renamed = "renamed-type misreads"
	for _, test := range [][3]string{
		{"n:int", "m:int", renamed},
		{"n:int", "n:boolean", renamed},
		{"n:long", "n:long@jdk.jfr.DataAmount=BYTES", renamed},
		{"n:*java.lang.Thread", "n:*java.lang.Class", renamed},
		{"n:test.Inner", "n:test.Other", renamed},
		{"n:test.Inner", "n:test.Alike", ""},
		{"n:int", "n:long@jdk.jfr.Unsigned", ""},
		{"n:long@jdk.jfr.Timespan=MILLISECONDS", "n:long@jdk.jfr.Timespan=TICKS", ""},
		{"n:java.lang.String", "n:*jdk.types.Symbol", ""},
	} {
		structs := []string{"40 test.Inner a:int", "41 test.Other b:int", "42 test.Alike a:long"}
		first, second := withField(test[0], 0).With(structs), withField(test[1], 0).With(structs)
		first.Events, second.Delay = nil, 1 // a declaration is enough to take the name
		if got := rulesForJMC(t, first, second); got != test[2] {
			t.Errorf("%s, then %s: got %q, want %q", test[0], test[1], got, test[2])
		}
		first.Events, second.Events = second.Events, nil
		if got := rulesForJMC(t, first, second); got != "" {
			t.Errorf("%s, then %s without events: got %q", test[0], test[1], got)
		}
	}
}
