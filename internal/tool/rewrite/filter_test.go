package rewrite

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/testing/craft"
	"github.com/jfrkit/jfrkit/internal/testing/faulty"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/internal/tool/check"
)

// parseFilter makes a filter of flags as the JDK's jfr scrub takes them, so that one list serves both tools.
func parseFilter(t testing.TB, args ...string) *Filter {
	t.Helper()
	f := new(Filter)
	for ; len(args) > 0; args = args[1:] {
		verb, subject, _ := strings.Cut(strings.TrimPrefix(args[0], "--"), "-")
		if verb == "secrets" {
			f.Secrets = true
			continue
		}
		args = args[1:]
		switch verb {
		case "include":
			testenv.Must(t, f.Include(Subject(subject), args[0]))
		case "exclude":
			testenv.Must(t, f.Exclude(Subject(subject), args[0]))
		case "from":
			testenv.Must(t, f.Window.From.Set(args[0]))
		case "to":
			testenv.Must(t, f.Window.To.Set(args[0]))
		default:
			t.Fatalf("unknown flag --%s", verb)
		}
	}
	return f
}

func TestFlagsMeanWhatTheyDoInTheJDK(t *testing.T) {
	recording := rewritten(t, nil, load(t, "multichunk-jdk17"))
	for _, flags := range []string{
		"--exclude-events Tick,GC*",
		"--include-events jdk.GC*,odd.* --include-events *Pause*,Tick --exclude-events *Level?",
		"--include-categories GC,Profiling --exclude-categories Phases",
		"--exclude-categories JVM",
		"--include-threads worker*,main",
		"--exclude-threads w?rker*",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			in, out := filepath.Join(dir, "in.jfr"), filepath.Join(dir, "out.jfr")
			if err := os.WriteFile(in, recording, 0o666); err != nil {
				t.Fatal(err)
			}
			testenv.JFR(t, 25, slices.Concat([]string{"scrub"}, strings.Fields(flags), []string{in, out})...)
			want := view.Ours(t, testenv.ReadFile(t, out))
			if len(want) == 0 || len(want) == 645 {
				t.Fatalf("the JDK keeps %d events, which shows nothing", len(want))
			}
			wantSame(t, want, view.Ours(t, rewritten(t, parseFilter(t, strings.Fields(flags)...), recording)))
		})
	}
}

func TestDroppedEventsTakeTheirConstants(t *testing.T) {
	c := faulty.Chunk{
		Classes: []string{"101 event test.Login " + faulty.Times + " eventThread:*java.lang.Thread user:java.lang.String class:*java.lang.Class"},
		Events:  [][]byte{faulty.Event(faulty.Tick, 2000, 0, 1), faulty.Event(101, 500_001_000, 1000, 2, []byte{wire.StringPooled, 9}, 3)},
	}.With(nil, faulty.One(faulty.Thread, 1, "kept", 7), faulty.One(faulty.String, 9, "hidden user")).
		With(nil, faulty.One(faulty.Thread, 2, "hidden thread", 8), faulty.One(faulty.Class, 3, 4), faulty.One(faulty.Symbol, 4, "hidden class")).
		With(nil, faulty.One(faulty.Thread, 1, "hidden duplicate", 7))
	for _, flags := range []string{"--exclude-events Login", "--include-threads kept", "--exclude-threads hid*", "--to 400ms"} {
		out := rewritten(t, parseFilter(t, strings.Fields(flags)...), faulty.Join(c))
		if events := view.Ours(t, out); len(events) != 1 || !strings.Contains(events[0], "kept") || bytes.Contains(out, []byte("hidden")) {
			t.Errorf("%s: events %q in %q", flags, events, out)
		}
	}
	if out := rewritten(t, parseFilter(t, "--from", "400ms"), faulty.Join(c)); bytes.Count(out, []byte("hidden")) != 3 || bytes.Contains(out, []byte("kept")) {
		t.Errorf("--from leaves %q", out)
	}
}

func TestFilterThatMatchesNothing(t *testing.T) {
	filter := parseFilter(t, "--include-events", "Tock,Tick", "--include-categories", "Nope")
	var out bytes.Buffer
	totals, err := rewriteTo(&out, filter, load(t, "multichunk-jdk17"))
	if want := (Totals{Chunks: 1, Dropped: 645}); err != nil || !reflect.DeepEqual(totals, want) {
		t.Errorf("got %+v, %v; want %+v", totals, err, want)
	}
	wantSame(t, []string{"--include-events Tock", "--include-categories Nope"}, filter.Unmatched())
	wantClean(t, out.Bytes(), check.All)
}

// holds reports whether b has the ASCII text in any of the format's encodings, all of which keep its bytes together.
func holds(b []byte, text string) bool { return bytes.Contains(b, []byte(text)) }

func TestSecretsInOddPlaces(t *testing.T) {
	const text = ":java.lang.String"
	c := faulty.Chunk{
		Classes: []string{
			"101 event com.oracle.jdk.InitialEnvironmentVariable " + faulty.Times + " value" + text,
			"102 event jdk.JVMInformation " + faulty.Times + " jvmName" + text + " jvmArguments" + text + " future:*jdk.types.Symbol list:[]java.lang.String",
			"103 event jdk.ActiveSetting " + faulty.Times + " id:long name" + text + " value" + text,
		},
		Events: [][]byte{
			faulty.Event(101, 2000, 0, "secret of format 1.0"),
			faulty.Event(102, 2000, 0, "Some VM", []byte{wire.StringPooled, 9}, 4, 1, "secret in a list"),
			faulty.Event(103, 2000, 0, 100, "include", "secret of a profiler"),
			faulty.Event(103, 2000, 0, 100, "enabled", "true"),
			faulty.Event(faulty.Tick, 2000, 0, 0, "secret in spare bytes"),
			faulty.Event(77, 2000, "secret of an undeclared type"),
		},
	}.With(nil, faulty.One(faulty.String, 9, "secret in a pool"), faulty.One(faulty.Symbol, 4, "secret symbol"))
	out := rewritten(t, parseFilter(t, "--secrets"), append(faulty.Join(c), "secret after the end"...))
	if holds(out, "secret") {
		t.Errorf("a secret is left in %q", out)
	}
	const times = `"startTime":"2023-11-14T22:13:20.000001Z"`
	wantSame(t, []string{
		`jdk.ActiveSetting {"duration":"PT0S","name":"enabled",` + times + `,"value":"true"}`,
		`jdk.JVMInformation {"duration":"PT0S","future":"","jvmArguments":"","jvmName":"Some VM","list":"",` + times + `}`,
		`test.Tick {"duration":"PT0S","eventThread":null,` + times + `}`,
	}, view.Ours(t, out))
}

func TestSecretsFromTheHeap(t *testing.T) {
	const text = ":java.lang.String"
	c := faulty.Chunk{
		Classes: []string{
			"30 jdk.types.OldObject address:long description" + text + " referrer:*jdk.types.OldObject",
			"31 jdk.types.OldObjectGcRoot description" + text + " system:*jdk.types.Symbol type:*jdk.types.Symbol",
			"101 event jdk.OldObjectSample " + faulty.Times + " object:*jdk.types.OldObject root:*jdk.types.OldObjectGcRoot",
			"102 event jdk.Deserialization " + faulty.Times + " filterStatus" + text + " exceptionMessage" + text,
			"103 event jdk.VirtualThreadSubmitFailed " + faulty.Times + " exceptionMessage" + text,
		},
		Events: [][]byte{faulty.Event(101, 2000, 0, 1, 1), faulty.Event(102, 2000, 0, "REJECTED", "secret input"), faulty.Event(103, 2000, 0, "secret task")},
	}.With(nil, faulty.Pool{Type: 30, Entries: [][]byte{craft.Values(1, 16, "Thread Name: secret", 2), craft.Values(2, 32, "Thread Group: secret", 0)}},
		faulty.One(31, 1, "Thread Name: secret", 4, 4), faulty.One(faulty.Symbol, 4, "Threads"))
	out := rewritten(t, parseFilter(t, "--secrets"), faulty.Join(c))
	if holds(out, "secret") {
		t.Errorf("a secret is left in %q", out)
	}
	events := strings.Join(view.Ours(t, out), "\n")
	for _, want := range []string{`"filterStatus":"REJECTED"`, `"referrer":{"address":32,"description":""`, `"system":"Threads","type":"Threads"`} {
		if !strings.Contains(events, want) {
			t.Errorf("no %s in\n%s", want, events)
		}
	}
}

// TestSecretsOfRealJVMs plants a secret wherever a JVM takes configuration.
func TestSecretsOfRealJVMs(t *testing.T) {
	const secret = "Hunter2Hunter2Hunter2"
	for _, version := range []int{17, 25} {
		dir := t.TempDir()
		for name, content := range map[string]string{
			"flags": "ErrorFile=" + secret + "-file\n",
			"Main.java": `public class Main { public static void main(String[] args) throws Exception {
				new ProcessBuilder(ProcessHandle.current().info().command().get(), "-Dchild=" + args[0], "-version").start().waitFor();
				java.security.Security.setProperty("planted", args[0]);
			} }`,
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		output := secret + "-destination.jfr"
		java := exec.CommandContext(t.Context(), testenv.JDK(t, version, "java"), "-XX:TieredStopAtLevel=1",
			"-Dpassword="+secret, "-XX:Flags=flags", "-XX:HeapDumpPath="+secret+"-dump", "-cp", secret+".jar",
			"-XX:StartFlightRecording=settings=profile,jdk.SecurityPropertyModification#enabled=true,name="+secret+",filename="+output+
				// Paths that the JVM opens are not covered, and a slow write would record the destination's.
				",jdk.FileRead#enabled=false,jdk.FileWrite#enabled=false,jdk.FileForce#enabled=false",
			"Main.java", secret+"-argument")
		java.Dir, java.Env = dir, append(os.Environ(), "TOKEN="+secret, "JAVA_TOOL_OPTIONS=-Dtool="+secret)
		if out, err := java.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		recording := testenv.ReadFile(t, filepath.Join(dir, output))
		if n := bytes.Count(recording, []byte(secret)); n < 10 {
			t.Fatalf("JDK %d recorded the secret only %d times", version, n)
		}
		out := rewritten(t, parseFilter(t, "--secrets"), recording)
		if i := bytes.Index(out, []byte(secret)); i >= 0 {
			t.Errorf("JDK %d: the secret is left in %q", version, out[max(i-100, 0):i+len(secret)])
		}
		printed, err := faulty.Print(t, version, out, "--events", "JVMInformation")
		if err != nil || !holds(printed, `jvmArguments = ""`) || !holds(printed, "OpenJDK") {
			t.Errorf("JDK %d prints %s, %v", version, printed, err)
		}
	}
}
