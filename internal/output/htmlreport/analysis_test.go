package htmlreport

import (
	"encoding/binary"
	"fmt"
	"html"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/analysis/finding"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/internal/query/flame"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/internal/query/profile"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrtest"
)

// allText returns a page with all that is packed in it.
func allText(t *testing.T, page string) string {
	t.Helper()
	return html.UnescapeString(page) + fmt.Sprint(unpack[any](t, page, `id="data"`), unpack[any](t, page, `class="pack"`), unpack[any](t, page, `class="profile"`))
}

// Whatever is private has "hush" in it, and the code has "Code".
const private = `
{"type":"jdk.JVMInformation","values":{"jvmName":"VM","jvmArguments":"-Dhush.password=hush -Xlog:gc:/hush/gc.log","javaArguments":"Main --token hush"}}
{"type":"jdk.InitialSystemProperty","values":{"key":"hush.secret","value":"hush"}}
{"type":"jdk.InitialEnvironmentVariable","values":{"key":"HUSH_TOKEN","value":"hush"}}
{"type":"jdk.SocketWrite","values":{"duration":"3s","host":"hush.example","address":"hush","port":80,"eventThread":"hush-1","stackTrace":["app.Code.send:1"]}}
{"type":"jdk.FileWrite","values":{"duration":"3s","path":"/hush/file","stackTrace":["app.Code.save:2"]}}
{"type":"jdk.JavaExceptionThrow","values":{"message":"hush","thrownClass":"app.CodeException","stackTrace":["app.Code.fail:3"]}}
{"type":"jdk.ExecuteVMOperation","values":{"startTime":"1s","duration":"900ms","operation":"ThreadDump","safepoint":true,"caller":"RMI hush","safepointId":1}}
{"type":"jdk.ZAllocationStall","values":{"startTime":"2s","duration":"50ms","eventThread":"hush-2","stackTrace":["app.Code.fill:4"]}}
{"type":"jdk.SystemGC","values":{"startTime":"2499ms","duration":"102ms","stackTrace":["java.lang.System.gc","app.Code.tidy:5"]}}
{"type":"jdk.GCPhasePause","values":{"startTime":"2500ms","duration":"100ms","gcId":1,"name":"GC Pause"}}
{"type":"jdk.GarbageCollection","values":{"startTime":"2500ms","duration":"100ms","gcId":1,"name":"G1Full","cause":"System.gc()"}}
{"type":"jdk.ExecutionSample","values":{"sampledThread":"hush-3","stackTrace":[{"method":{"type":"","name":"/hush/libCode.so","descriptor":"()L;"}}]}}
{"type":"app.CodeRequest","values":{"duration":"5ms","url":"https://hush.example/"}}
`

func TestAPageHoldsNothingPrivate(t *testing.T) {
	recording := jfrtest.RecordText(t, private)
	scope := finding.Scope{File: "/hush/app.jfr"}
	full := NewAnalysis("app.jfr", scope)
	all, err := facts.Gather(readtest.Bytes(t, recording), &scope.Options, full.Visitor())
	testenv.Must(t, err)
	var page strings.Builder
	testenv.Must(t, full.Write(&page, all))
	text := allText(t, page.String())
	if i := strings.Index(strings.ToLower(text), "hush"); i >= 0 {
		t.Errorf("the full page has %q", text[max(i-100, 0):i+20])
	}
	for _, want := range []string{"slow-io", "vm-operation", "in 4 settings", "app.Code.send", "app.Code.fill:4", "app.Code.tidy:5", "app.CodeException", "libCode.so", "app.CodeRequest"} {
		if !strings.Contains(text, want) {
			t.Errorf("the full page lacks %q", want)
		}
	}
	var told strings.Builder
	for _, f := range finding.Judge(all, &scope, nil).Findings {
		told.WriteString(f.Summary)
	}
	if n := strings.Count(strings.ToLower(told.String()), "hush"); n < 5 {
		t.Errorf("writing the page has changed what the terminal is told: %s", &told)
	}

	r := New("app.jfr", new(filter.Window))
	jvms, err := r.Visitor().Walk(readtest.Bytes(t, recording), new(filter.Window))
	testenv.Must(t, err)
	page.Reset()
	testenv.Must(t, r.Write(&page, jvms))
	if text = allText(t, page.String()); strings.Contains(strings.ToLower(text), "hush") || strings.Contains(text, "app.Code") || !strings.Contains(text, "allocation stall") {
		t.Error("the report names code or something private, or lacks the stall")
	}
}

func TestALeaksRootNamesNoThread(t *testing.T) {
	f := facts.Facts{Profiles: facts.Profiles{OldObjects: facts.Sites{Rows: []facts.Site{{Role: "Stack Variable (Thread Name: RMI (3) > hush) > a.B.list"}}}}}
	if got := f.Discreet().OldObjects.Rows[0].Role; got != "Stack Variable > a.B.list" {
		t.Errorf("the path is %q", got)
	}
}

func TestGraphsThatAreTooLargeSayWhatWasMerged(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	var text strings.Builder
	for range 20_000 { // with names that do not compress
		name := make([]byte, 180)
		_, _ = random.Read(name)
		fmt.Fprintf(&text, `{"type":"jdk.ExecutionSample","values":{"stackTrace":["a.B.m%x","a.Main.run"]}}`+"\n", name)
	}
	b := flame.NewBuilder(flame.Options{Options: profile.Options{StackDepth: math.MaxInt}, Limits: timedLimits})
	testenv.Must(t, pass.Run(readtest.Bytes(t, jfrtest.RecordText(t, text.String())), b.Consumer()))
	g := b.Graph()
	packs, err := packGraphs([]*flame.Graph{g}, true)
	testenv.Must(t, err)
	notes := strings.Join(graphNotes(g, true), " ")
	if size := len(packs[0]); size > mostGraphBytes || size < mostGraphBytes/3 || g.Total().Count != 20_000 || !strings.Contains(notes, "end in (merged)") || !strings.Contains(notes, "In the tables") {
		t.Errorf("%d samples take %d bytes, with the notes %q", g.Total().Count, size, notes)
	}
}

func TestAChunkThatCannotBeReadIsALoss(t *testing.T) {
	whole := testenv.Unpacked(t, testenv.Recording("multichunk-jdk17.jfr.gz"))
	after := func(chunk int) int { return chunk + int(binary.BigEndian.Uint64(whole[chunk+8:])) }
	second, third := after(0), after(after(0))
	for name, test := range map[string]struct {
		recording []byte
		losses    string
	}{
		"whole":      {whole, ""},
		"the last":   {whole[:third+1000], "lost"},
		"the middle": {slices.Concat(whole[:second], make([]byte, 1000), whole[third:]), "lost"},
	} {
		r := New("", new(filter.Window))
		reader, err := jfrreader.NewReader(strings.NewReader(string(test.recording)), &jfrreader.Options{OnDamage: func(e *jfrreader.FormatError) error {
			r.Damage.Report(e.Chunk, wire.Damage{Offset: e.Offset, Lost: e.Lost, Err: e.Err})
			return nil
		}})
		testenv.Must(t, err)
		jvms, err := r.Visitor().Walk(reader, new(filter.Window))
		testenv.Must(t, err)
		d, err := r.draft(jvms)
		testenv.Must(t, err)
		var losses string
		for _, l := range d.data.Losses {
			losses += string(l.Kind)
		}
		if losses != test.losses || d.data.Damaged != (name != "whole") {
			t.Errorf("%s: the axis is %+v", name, d.data.axis)
		}
	}
}
