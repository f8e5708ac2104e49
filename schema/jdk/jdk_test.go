package jdk_test

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
	"github.com/jfrkit/jfrkit/schema/jdk"
)

const description = "jdk.jfr.Description"

// outline lists the annotations and fields of t, but for descriptions.
func outline(t *schema.Type) (lines []string) {
	add := func(owner string, list schema.Annotations) {
		list = slices.DeleteFunc(slices.Clone(list), func(a schema.Annotation) bool { return a.Name == description })
		lines = append(lines, fmt.Sprint(owner, list))
	}
	add(t.Super, t.Annotations)
	for _, f := range t.Fields {
		add(fmt.Sprint(f.Name, " ", f.Type.Name, f.Array, f.Pooled), f.Annotations)
	}
	return lines
}

func TestTypesAreThoseOfRealRecordings(t *testing.T) {
	for release, name := range map[int]string{17: "jdk17-g1-mixed", 21: "kill9-jdk21", 25: "jdk25-g1-steady"} {
		recording := testenv.Unpacked(t, testenv.Recording(name+".jfr.gz"))
		compared := 0
		for _, want := range readtest.Types(t, recording) {
			if !strings.HasPrefix(want.Name, "jdk.") {
				continue
			}
			got, err := jdk.Type(release, want.Name)
			testenv.Must(t, err)
			if diff := cmp.Diff(outline(want), outline(got)); diff != "" {
				t.Errorf("JDK %d: %s (-recorded +built in):\n%s", release, want.Name, diff)
			}
			compared++
		}
		if compared < 200 {
			t.Errorf("JDK %d: compared only %d types", release, compared)
		}
	}
}

func TestNoDescriptions(t *testing.T) {
	for _, release := range []int{17, 21, 25} {
		types, err := jdk.Types(release)
		testenv.Must(t, err)
		for _, typ := range types {
			all := slices.Clone(typ.Annotations)
			for _, f := range typ.Fields {
				all = append(all, f.Annotations...)
			}
			for _, s := range typ.Settings {
				all = append(all, s.Annotations...)
			}
			if all.Description() != "" {
				t.Errorf("JDK %d: %s has a description", release, typ.Name)
			}
		}
	}
}

func TestUnknown(t *testing.T) {
	if _, err := jdk.Type(11, "jdk.CPULoad"); err == nil || !strings.Contains(err.Error(), "want 17, 21 or 25") {
		t.Errorf("got %v", err)
	}
	if _, err := jdk.Type(17, "jdk.VirtualThreadPinned"); err == nil || !strings.Contains(err.Error(), "JDK 17 has no type") {
		t.Errorf("got %v", err)
	}
}

func ExampleType() {
	w, err := jfrwriter.Create(os.DevNull, nil)
	if err != nil {
		log.Fatal(err)
	}
	t, err := jdk.Type(21, "jdk.ThreadSleep")
	if err != nil {
		log.Fatal(err)
	}
	sleeps, err := w.Declare(t, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sleeps.Commit(nil, jfrwriter.Fields{"time": time.Second, "eventThread": schema.Thread{JavaName: "main"}}))
	fmt.Println(sleeps.Commit(nil, jfrwriter.Fields{"time": "long"}))
	fmt.Println(w.Close())
	// Output:
	// <nil>
	// jfrwriter: commit jdk.ThreadSleep: field time: a string does not fit a timespan
	// <nil>
}
