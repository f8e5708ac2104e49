package value_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/value"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
)

func TestSites(t *testing.T) {
	const (
		throwable = "java.lang.Throwable.<init> java.lang.Exception.<init> "
		hidden    = `{"method":{"type":"a.Proxy","name":"run","hidden":true}}`
		native    = `{"method":{"type":"libjvm","name":"work","descriptor":"()L;"}}`
		servlet   = `{"method":{"type":{"name":"javax/servlet/Filter","classLoader":{"type":"a.WebLoader"}},"name":"apply"}}`
		platform  = `{"method":{"type":{"name":"javax/sql/Rows","classLoader":{"type":"jdk.internal.loader.ClassLoaders$PlatformClassLoader"}},"name":"next"}}`
	)
	for _, test := range []struct{ name, frames, thrown, app, want string }{
		{"past the JDK", "jdk.internal.misc.Unsafe.allocate java.lang.String.concat a.Rows.format a.Main.run", "", "", "a.Rows.format() a.Main.run()"},
		{"only the JDK", "java.lang.Thread.run", "", "", ""},
		{"hidden and native frames", native + " " + hidden + " a.Main$$Lambda$3.run a.Main.run", "", "", "a.Main.run()"},
		{"by the loader", platform + " " + servlet, "", "", "javax.servlet.Filter.apply()"},
		{"prefixes", "org.lib.Json.write a.Rows.format org.lib.Web.serve a.Main.run", "", "a.", "a.Rows.format() a.Main.run()"},
		{"prefixes in the JDK", "java.lang.String.concat java.util.List.add", "", "java.util", "java.util.List.add()"},
		{"an exception's constructors", throwable + "a.Problem.<init> a.Oops.<init> a.Oops.<init> a.Parser.parse", "a.Oops", "", "a.Parser.parse()"},
		{"without its class", "java.lang.Throwable.fillInStackTrace " + throwable + "a.ParseException.<init> a.Parser.parse", "", "", "a.Parser.parse()"},
		{"a constructor that throws", throwable + "a.Oops.<init> a.Order.<init> a.Shop.buy", "a.Oops", "", "a.Order.<init>() a.Shop.buy()"},
		{"other constructors", "a.Order.<init> a.ParseException.<init>", "", "", "a.Order.<init>() a.ParseException.<init>()"},
	} {
		frames := strings.Fields(test.frames)
		for i, frame := range frames {
			if frame[0] != '{' {
				frames[i] = `"` + frame + `"`
			}
		}
		text := `{"type":"jdk.ExecutionSample","values":{"stackTrace":[` + strings.Join(frames, ",") + `]}}`
		if !json.Valid([]byte(text)) {
			t.Fatalf("%s: %s", test.name, text)
		}
		got := []string{"no event"}
		testenv.Must(t, pass.Run(readtest.Bytes(t, jfrtest.RecordText(t, text)), pass.InOrder(func(c *pass.Chunk) error {
			r := value.NewReader(c.Chunk)
			for e := range c.Events() {
				got = nil
				for _, f := range value.NewSites(r, strings.Fields(test.app)).Find(r.Stack(r.Member(e.Value(), "stackTrace")), test.thrown, make([]value.Frame, 2)) {
					got = append(got, r.Name(f.Method))
				}
			}
			return nil
		})))
		if got := strings.Join(got, " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
