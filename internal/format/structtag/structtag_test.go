package structtag

import (
	"fmt"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	type common struct {
		_    struct{} `jfr:"test.Common"`
		GCID uint32   `jfr:"gcId,required,marker=a.B"`
	}
	type event struct {
		URLPath string `jfr:",pool=test.Path"`
		common
		_ struct{} `jfr:"test.Event,marker=jdk.jfr.Experimental"`
		time.Time
		ID      int64 `jfr:",bytes,hertz"`
		Skipped int   `jfr:"-"`
		hidden  int
	}
	s, err := Parse(reflect.TypeOf(event{hidden: 1}))
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(s.Name, s.Markers)
	for _, f := range s.Fields {
		got += fmt.Sprintln(f.Name, f.Named, f.Required, f.Units, f.Pool, f.Markers)
	}
	const want = `test.Event [jdk.jfr.Experimental]
urlPath false false [] test.Path []
gcId true true []  [a.B]
time false false []  []
id false false [bytes hertz]  []
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got, want := s.Fields[1].Offset, reflect.TypeFor[string]().Size(); got != want {
		t.Errorf("the embedded field is at offset %d, want %d", got, want)
	}
}

func TestParseErrors(t *testing.T) {
	for want, v := range map[string]any{
		"not a struct":       1,
		"embeds the pointer": struct{ *Field }{},
		"no exported field":  struct{ netip.Addr }{},
		"is not exported": struct {
			a int `jfr:"a"`
		}{},
		`unknown tag option "pooled"`: struct {
			A string `jfr:",pooled"`
		}{},
		`"pool=" lacks the name of a type`: struct {
			A string `jfr:",pool="`
		}{},
		`both named "a"`: struct {
			A int
			B int `jfr:"a"`
		}{},
		"no option but marker": struct {
			_ struct{} `jfr:"test.Event,bytes"`
		}{},
	} {
		if _, err := Parse(reflect.TypeOf(v)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}

func TestLowerCamel(t *testing.T) {
	for name, want := range map[string]string{
		"A": "a", "ID": "id", "URLPath": "urlPath", "IDs": "ids", "CPUsBusy": "cpusBusy", "APIs": "apis",
		"IPv4": "ipv4", "IPv6Peer": "ipv6Peer", "IDIsValid": "idIsValid", "GCUse": "gcUse", "OSUser": "osUser", "Ägare": "ägare",
		"RTTMs": "rttMs", "CPUNs": "cpuNs", "IDAsString": "idAsString", "URIsSeen": "urisSeen",
	} {
		if got := lowerCamel(name); got != want {
			t.Errorf("%s becomes %s, want %s", name, got, want)
		}
	}
}
