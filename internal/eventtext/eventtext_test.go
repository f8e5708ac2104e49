package eventtext_test

import (
	"bytes"
	"compress/gzip"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/jfrkit/jfrkit/internal/eventtext"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/output/render"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

func TestValues(t *testing.T) {
	for _, test := range []struct{ typ, values, want string }{
		{"jdk.CPULoad", `{}`, `{"startTime":"2025-01-01T12:00Z","jvmUser":0.0,"jvmSystem":0.0,"machineTotal":0.0}`},
		{"CPULoad", `{"startTime":"1m 30s","jvmUser":null,"jvmSystem":1}`, `"jdk.CPULoad","values":{"startTime":"2025-01-01T12:01:30Z","jvmUser":null,"jvmSystem":1.0`},
		{"jdk.CPULoad", `{"startTime":"2031-02-28T23:59:59.5+05:30"}`, `"2031-02-28T23:59:59.500+05:30"`},
		{"jdk.CPULoad", `{"startTime":"2031-02-28 23:59:59Z"}`, `"2031-02-28T23:59:59Z"`},
		{"jdk.ThreadPark", `{"timeout":"N/A","until":"N/A","address":"0xff"}`, `"timeout":"PT-2562047788015215H-30M-8S","until":"-999999999-01-01T00:00+18:00","address":255`},
		{"jdk.ThreadPark", `{"duration":"PT-0.5S","timeout":"forever","until":"+292278994-08-17T07:12:55.807Z"}`,
			`"PT-0.5S","eventThread":null,"stackTrace":null,"parkedClass":null,"timeout":"PT2562047788015215H30M7.999999999S","until":"+292278994-08-17T07:12:55.807Z"`},
		{"jdk.ThreadPark", `{"address":18446744073709551615,"parkedClass":"int[][]"}`, `"name":"[[I"`},
		{"jdk.ThreadPark", `{"address":-1}`, `"address":18446744073709551615`},
		{"jdk.GCPhasePause", `{"gcId":1e3,"name":"a\ud800\/\n😀"}`, `"gcId":1000,"name":"a\ud800/\n\ud83d\ude00"`},
		{"jdk.ThreadStart", `{"eventThread":"a","thread":"b","parentThread":"a"}`,
			`"parentThread":{"osName":"a","osThreadId":44355907,"javaName":"a","javaThreadId":44355907,`},
		{"jdk.ThreadStart", `{"thread":{"javaName":"a"}}`, `"osThreadId":0,"javaName":"a","javaThreadId":44355907,`},
		{"jdk.Compilation", `{"method":"a.B.c(Map<String, List<Long>> m, int... rest)"}`, `"descriptor":"(LMap;[I)V"`},
		{"jdk.SystemGC", `{"stackTrace":["\tat java.base/java.lang.Thread.run(Thread.java:840)"]}`, `"name":"run","descriptor":"()V","modifiers":0,"hidden":false},"lineNumber":840`},
		{"jdk.SystemGC", `{"stackTrace":["app//a.B.c(Native Method)"]}`, `"name":"a/B"`},
		{"jdk.ClassLoad", `{"loadedClass":"com.acme.A$B","definingClassLoader":"app"}`,
			`"name":"com/acme/A$B","package":{"name":"com/acme","module":null,"exported":true},"modifiers":0,"hidden":false},"definingClassLoader":{"type":null,"name":"app"}`},
		{"jdk.Compilation", `{"method":"a.B.<init>(long[], java.lang.String)"}`, `"name":"<init>","descriptor":"([JLjava/lang/String;)V"`},
		{"jdk.SystemGC", `{"stackTrace":{"truncated":true,"frames":["a.B.c(I)J:3",{"method":{"type":"E","name":"d"},"type":"Native"}]}}`,
			`"descriptor":"(I)J","modifiers":0,"hidden":false},"lineNumber":3,"bytecodeIndex":0,"type":"Interpreted"},{"method":{"type":{"classLoader":{"type":null,"name":"app"},"name":"E","package":null,"modifiers":0,"hidden":false},"name":"d","descriptor":"()V"`},
		{"jdk.GCHeapSummary", `{"when":"After GC","heapSpace":{"committedSize":5}}`, `"when":"After GC","heapSpace":{"start":0,"committedEnd":0,"committedSize":5,`},
	} {
		recording, notes := converted(t, `{"values":`+test.values+`,"type":"`+test.typ+`"}`, jdk25)
		if got := lines(t, recording); !strings.Contains(got, test.want) || notes != "" {
			t.Errorf("%s %s:\n got %s%s\nwant %s", test.typ, test.values, got, notes, test.want)
		}
	}
}

func TestMistakes(t *testing.T) {
	park := func(values string) string { return `{"type":"jdk.ThreadPark","values":{` + values + `}}` }
	for text, want := range map[string]string{
		park(`"parkedClas":"A"`):                        `line 3: jdk.ThreadPark has no field "parkedClas"; the nearest is "parkedClass"`,
		park("\n\n" + `"eventThread":{"javaname":"A"}`): `line 5: field eventThread: java.lang.Thread has no field "javaname"; the nearest is "javaName"`,
		park(`"duration":20`):                           `line 3: field duration: it is 20; want a length of time such as "20ms"`,
		park(`"startTime":"2025-01-01T12:00:00"`):       `field startTime: it is "2025-01-01T12:00:00"; want a time since the start`,
		park(`"startTime":"2025-02-29T12:00Z"`):         `want a time since the start`,
		park(`"startTime":"9999-01-01T12:00Z"`):         `is out of range`,
		park(`"until":"1.5ms"`):                         `field until: it is "1.5ms", but is recorded in steps of 1ms`,
		park(`"address":1.5`):                           `field address: it is 1.5; want a whole number`,
		park(`"address":1e19`):                          `did a tool such as jq before 1.7 round it?`,
		park(`"address":"12"`):                          `it is "12"; want a whole number`,
		park(`"stackTrace":["a.B.c:1","nonsense"]`):     `field stackTrace[1]: it is "nonsense"; want a method such as`,
		park(`"stackTrace":[{"lineNumber":1}]`):         `field stackTrace[0]: it has no "method"`,
		park(`"stackTrace":[null]`):                     `field stackTrace[0]: it is null; want a name, or an object`,
		park(`"stackTrace":["a.B.c(int x y)"]`):         `want a method such as`,
		park(`"parkedClass":{}`):                        `field parkedClass: it has no "name"`,
		park(`"stackTrace":["a.B.c(Q)V"]`):              `line 3: field stackTrace[0]: it is "a.B.c(Q)V"; want a method`,
		park(`"stackTrace":"a.B.c"`):                    `want an array of frames`,
		park(`"address":1,"address":2`):                 `line 3: "address" is given twice`,
		park(`"parkedClass":"caf` + "\xe9" + `"`):       `line 3: a string is not UTF-8`,
		park(`"address":1,`):                            `line 3: this is not JSON`,

		`{"type":"jdk.GCPhasePause","values":{"gcId":4294967296}}`:  `field gcId: 4294967296 is out of range for the type int`,
		`{"type":"jdk.CPULoad","values":{"jvmUser":1e39}}`:          `1e39 is out of range for a float`,
		`{"type":"jdk.ActiveSetting","values":{"id":"jdk.CPULod"}}`: `field id: there is no event type "jdk.CPULod"; the nearest is "jdk.CPULoad"`,
		`{"type":"jdk.JavaMonitorEntr"}`:                            `line 3: there is no event type "jdk.JavaMonitorEntr"; the nearest is "jdk.JavaMonitorEnter"`,
		`{"type":"javamonitorenter"}`:                               `the nearest is "jdk.JavaMonitorEnter"`,
		`{"type":"my-event"}`:                                       `line 3: the type name "my-event" is not made of Java identifiers`,
		`{"type":"jdk.CPULoad","value":{}}`:                         `an event has no key "value"; the nearest is "values"`,
		`{"values":{}}`:                                             `line 3: the event has no "type"`,
		`{"type":"jdk.CPULoad","values":{}` + "\n" + ledger:         `line 4, in the event that begins on line 3: this is not JSON`,
		`{"type":"jdk.CPULoad"`:                                     `line 3: the text ends before the JSON does`,
		`42`:                                                        `line 3: want an event`,
		`]`:                                                         `line 3: this is not JSON`,
		`{"type":"a.B","values":{"x":1}}{"type":"a.B","values":{"x":"y"}}`: `field x: it is 1; want a string`,
		`{"type":"jdk.GCHeapSummary","values":{"heapSpace":"big"}}`:        `want an object with fields of jdk.types.VirtualSpace, which has start,`,
	} {
		if _, _, err := convert([]byte(ledger+"\n\n"+text), jdk25); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\n got %v\nwant %s", text, err, want)
		}
	}
	for text, want := range map[string]string{
		"": "there is no event", `{"recording":{"events":[]}}`: "there is no event", wire.Magic + "....": "it is a JFR recording", "%PDF-1": "a PDF document",
		`{"type":"jdk.ThreadEnd","values":{"thread":{"virtual":true}}}`: "but JDK 21 or 25 has it",
	} {
		if _, _, err := convert([]byte(text), eventtext.Options{JDK: 17}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestFormsOfOneTextGiveTheSameBytes(t *testing.T) {
	const other = `{"type":"test.Café","values":{"name":"naïve 😀"}}`
	want, _ := converted(t, ledger+"\n"+other+"\n", jdk25)
	windows := ledger + "\r\n\r\n" + other + "\r\n"
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(windows)
		must(t, err)
		return text
	}
	var compressed bytes.Buffer
	z := gzip.NewWriter(&compressed)
	_, err := z.Write([]byte(utf16(unicode.LittleEndian)))
	must(t, err)
	must(t, z.Close())

	for name, text := range map[string]string{
		"again": ledger + "\n" + other + "\n", "CRLF": windows, "UTF-8 mark": "\ufeff" + windows,
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian), "gzip": compressed.String(),
		"array":     "[" + ledger + "," + other + "]",
		"documents": `{"recording":{"events":[` + ledger + `]}}{"recording":{"events":[` + other + `]}}`,
	} {
		if got, _ := converted(t, text, jdk25); !bytes.Equal(got, want) {
			t.Errorf("%s gives other bytes", name)
		}
	}
}

func sortedLines(t *testing.T, recording []byte) []string {
	return slices.Sorted(strings.Lines(lines(t, recording)))
}

func TestPrintedTextComesBack(t *testing.T) {
	read := func(name string) []byte { return testenv.Unpacked(t, testenv.Recording(name)) }
	for name, original := range map[string][]byte{
		"every kind of value": read("types-jdk25.jfr.gz"),
		"two releases":        slices.Concat(read("jdk11-g1-steady.jfr.gz"), read("types-jdk25.jfr.gz")),
	} {
		recording, notes := converted(t, printed(t, original, render.JSON, math.MaxInt), typesOf(t, original))
		want, got := sortedLines(t, original), sortedLines(t, recording)
		if len(want) != len(got) || strings.Contains(notes, "several JVMs") != (name == "two releases") {
			t.Fatalf("%s: got %d events, want %d; notes: %s", name, len(got), len(want), notes)
		}
		for i := range want {
			if got[i] != want[i] {
				t.Fatalf("%s:\n got %.2000s\nwant %.2000s", name, got[i], want[i])
			}
		}
	}
}

func TestLineAddedToPrintedText(t *testing.T) {
	original := testenv.Unpacked(t, testenv.Recording("jdk11-g1-steady.jfr.gz"))
	// JDK 11 has no SystemGC, and its threads lack a field that the built-in ones have.
	const added = `{"type":"jdk.SystemGC","values":{"startTime":"1ms","eventThread":"main","stackTrace":["a.B.c:1"]}}`
	recording, _ := converted(t, lines(t, original)+added, typesOf(t, original))

	start := wire.ParseHeader(original).StartNanos
	if h := wire.ParseHeader(recording); h.StartNanos != start || h.Size != int64(len(recording)) {
		t.Errorf("got %+v, want one chunk that starts at %d", h, start)
	}
	_, line, _ := strings.Cut(lines(t, recording), `"jdk.SystemGC"`)
	line, _, _ = strings.Cut(line, "\n")
	at := time.Unix(0, start).Add(time.Millisecond).UTC().Format("15:04:05.000")
	if !strings.Contains(line, at) || !strings.Contains(line, `"javaThreadId":1,"group":{"parent":{"parent":null,"name":"system"},"name":"main"}},`) {
		t.Errorf("want the recording's main thread at %s, got %s", at, line)
	}
}

func TestInference(t *testing.T) {
	const text = `
		{"type":"shop.Order","values":{"n":1,"took":"20ms","at":"2025-01-01T13:00Z","note":"5s","box":{"w":1}}}
		{"type":"shop.Order","values":{"n":1.5,"duration":"1s","eventThread":"w","note":"late","paid":true,"box":null,"ids":[18446744073709551615]}}`
	recording, notes := converted(t, text, jdk25)
	const note = "shop.Order is not a known type, so its fields are inferred from the values: startTime (timestamp), duration (timespan), " +
		"eventThread (Thread), n (double), took (timespan), at (timestamp), note (String), box (Order$box), paid (boolean), ids (long[]); " +
		"the JDK's jfr print fails on arrays, though with --json it shows most"
	if notes != note {
		t.Errorf("got the note %s\nwant %s", notes, note)
	}
	got := lines(t, recording)
	for _, want := range []string{
		`"n":1.0,"took":"PT0.02S","at":"2025-01-01T13:00Z","note":"5s","box":{"w":1},"paid":false,"ids":[]`,
		`"note":"late","box":null,"paid":true,"ids":[18446744073709551615]`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}

	renamed := strings.Replace(lines(t, first(converted(t, ledger, jdk25))), "jdk.JavaMonitorEnter", "shop.Lock", 1)
	recording, notes = converted(t, renamed, jdk25)
	if got := lines(t, recording); got != renamed || !strings.Contains(notes, "monitorClass (Class)") {
		t.Errorf("got %s%s\nwant %s", got, notes, renamed)
	}
	if _, notes := converted(t, `{"type":"a.B","values":{"db.time":"5ms","laps":["1s"]}}`, jdk25); !strings.Contains(notes, "db.time (String), laps (String[])") {
		t.Errorf("got the note %q", notes)
	}
	if _, notes := converted(t, `{"type":"jdk.VirtualThreadPinned"}`, eventtext.Options{JDK: 17}); !strings.Contains(notes, "JDK 17 has no jdk.VirtualThreadPinned") {
		t.Errorf("got the note %q", notes)
	}
}

func first[T any](v T, _ string) T { return v }

func TestWarnsOfSettingsByNumber(t *testing.T) {
	const setting = `{"type":"jdk.ActiveSetting","values":{"id":11}}`
	_, builtIn := converted(t, setting, jdk25)
	_, recorded := converted(t, setting, typesOf(t, testenv.Unpacked(t, testenv.Recording("jdk25-zgc-steady.jfr.gz"))))
	if !strings.Contains(builtIn, "those of other types") || recorded != "" {
		t.Errorf("got the notes %q and %q", builtIn, recorded)
	}
}

func TestWarnsOfCutStacks(t *testing.T) {
	original := testenv.Unpacked(t, testenv.Recording("jdk25-g1-threads.jfr.gz"))
	for depth, cut := range map[int]bool{0: true, 2: true, 5: true, math.MaxInt: false} {
		_, notes := converted(t, printed(t, original, render.JSONLines, depth), jdk25)
		if strings.Contains(notes, "--stack-depth all") != cut {
			t.Errorf("at depth %d the notes are %q", depth, notes)
		}
	}
	if _, notes := converted(t, `{"type":"jdk.SystemGC","values":{"stackTrace":["a.B.c","a.B.d","a.B.e","a.B.f","a.B.g"]}}`, jdk25); notes != "" {
		t.Errorf("five frames by hand get the note %q", notes)
	}
}

// FuzzText checks that any text is refused or gives a recording that can be read whole.
func FuzzText(f *testing.F) {
	f.Add([]byte(ledger))
	f.Add([]byte(`[{"type":"a.B","values":{"x":[{"y":null},{"y":{"z":"PT1M"}}],"startTime":"2025-01-01T00:00Z"}}]`))
	f.Add([]byte(`{"type":"ActiveSetting","values":{"id":"a.B","name":"\ud800"}}{"type":"a.B"}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if recording, _, err := convert(text, jdk25); err == nil && lines(t, recording) == "" {
			t.Error("the recording has no event")
		}
	})
}
