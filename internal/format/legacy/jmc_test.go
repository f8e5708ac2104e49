package legacy_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/format/jdktypes"
	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/internal/tool/rewrite"
	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/schema"
)

var printouts = map[string]string{"legacy/8u40.jfr": "legacy/8u40.jmc.txt.gz", "public/8u60.jfr": "legacy/8u60.jmc.txt.gz"}

func shared(t *testing.T, name string) string { return testenv.Shared(t, "recordings/"+name) }

// TestEqualsJMC compares every value of every event with what JDK Mission Control prints.
func TestEqualsJMC(t *testing.T) {
	for recording, printout := range printouts {
		var got []string
		for c, err := range readtest.File(t, shared(t, recording)).Chunks() {
			testenv.Must(t, err)
			for e, err := range c.Events() {
				testenv.Must(t, err)
				got = append(got, asInJMC(e, c.Types()))
			}
		}
		slices.Sort(got)
		want := readPrintout(t, shared(t, printout))
		if len(want) < 400 {
			t.Fatalf("%s has only %d events", printout, len(want))
		}
		checkEqual(t, got, want)
	}
}

var (
	eventPattern = regexp.MustCompile(`(?ms)^<event name="([^"]*)" path="([^"]*)">\n(.*?)^</event>`)
	valuePattern = regexp.MustCompile(`(?ms)^  <(\S+) name="[^"]*">(.*?)</[\w()]+>$|^     <frame (.*?)/>$`)
)

// jmcFillers removes what JMC shows where the file has nothing.
var jmcFillers = strings.NewReplacer("(default package).", "", "Unknown Thread Name", "null")

// readPrintout returns the events, sorted, each as lines of its values.
func readPrintout(t *testing.T, path string) (events []string) {
	z, err := gzip.NewReader(bytes.NewReader(testenv.ReadFile(t, path)))
	testenv.Must(t, err)
	text, err := io.ReadAll(z)
	testenv.Must(t, err)
	for _, e := range eventPattern.FindAllStringSubmatch(string(text), -1) {
		lines := []string{e[2], e[1]}
		for _, v := range valuePattern.FindAllStringSubmatch(e[3], -1) {
			if v[3] != "" {
				lines = append(lines, v[3])
			} else if v[1] != "stackTrace" {
				lines = append(lines, v[1]+"="+jmcFillers.Replace(v[2]))
			}
		}
		events = append(events, strings.Join(lines, "\n"))
	}
	slices.Sort(events)
	return events
}

// jmcFields has the names that JMC prints in place of JDK 25's.
var jmcFields = map[string]string{
	"jdk.ExecutionSample.sampledThread": "eventThread", "jdk.ThreadAllocationStatistics.thread": "eventThread",
	"jdk.ThreadEnd.thread": "javalangthread", "jdk.ActiveSetting.id": "settingFor",
}

func asInJMC(e jfrreader.Event, types []*schema.Type) string {
	lines := []string{e.Name(), e.Type().Annotations.Label()}
	if e.Type().Field("duration") != nil {
		lines = append(lines, fmt.Sprintf("startTime=%d epochns", e.Start().UnixNano()))
	}
	lines = append(lines, fmt.Sprintf("(endTime)=%d epochns", e.Start().Add(e.Duration()).UnixNano()))
	for f, v := range e.Value().Fields() {
		switch name := cmp.Or(jmcFields[e.Name()+"."+f.Name], f.Name); name {
		case "startTime", "duration":
		case "stackTrace":
			lines = append(lines, framesAsInJMC(v)...)
		case "settingFor":
			events := slices.DeleteFunc(slices.Clone(types), func(t *schema.Type) bool { return !t.IsEvent() })
			lines = append(lines, name+"="+events[v.Int()-2].Annotations.Label()) // they are numbered from 2
		default:
			lines = append(lines, name+"="+valueAsInJMC(f, v))
		}
	}
	return strings.Join(lines, "\n")
}

func valueAsInJMC(f *schema.Field, v jfrreader.Value) string {
	has := func(annotation string) bool {
		_, ok := f.Annotations.Lookup("jdk.jfr." + annotation)
		return ok
	}
	switch {
	case v.Kind() == jfrreader.KindNull:
		return "null"
	case f.Type.Name == "java.lang.Thread":
		return v.Field("osName").String()
	case f.Type.Name == "java.lang.Class":
		return javaName(v.Field("name").String())
	case has("Timestamp"):
		return fmt.Sprintf("%d epochms", v.Time().UnixMilli())
	case has("Timespan") && v.Duration() == time.Duration(-1<<63):
		return "-9223372036854775808 ms"
	case has("Timespan"):
		return fmt.Sprintf("%d ms", v.Duration().Milliseconds())
	case has("DataAmount"):
		return v.String() + " B"
	case f.Type.Name == "float":
		text := strconv.FormatFloat(v.Float(), 'f', -1, 64)
		if v.Float() != 0 && v.Float() < 1e-3 { // as Java writes it
			text = strings.Replace(strconv.FormatFloat(v.Float(), 'E', -1, 64), "E-0", "E-", 1)
		} else if !strings.Contains(text, ".") {
			text += ".0"
		}
		return text
	}
	return v.String()
}

func javaName(name string) string {
	element := strings.TrimLeft(name, "[")
	brackets := strings.Repeat("[]", len(name)-len(element))
	if brackets != "" {
		primitives := map[string]string{"B": "byte", "C": "char", "I": "int", "J": "long", "F": "float", "D": "double", "S": "short", "Z": "boolean"}
		element = cmp.Or(primitives[element], strings.TrimSuffix(element[1:], ";"))
	}
	return strings.ReplaceAll(element, "/", ".") + brackets
}

func framesAsInJMC(stack jfrreader.Value) (lines []string) {
	for frame := range stack.Field("frames").Elems() {
		method := frame.Field("method")
		class := javaName(method.Field("type").Field("name").String())
		if rest, ok := strings.CutPrefix(class, "oracle.jrockit.jfr."); ok && strings.Contains(rest, ".") {
			continue // JMC drops it
		}
		var modifiers []string
		for _, m := range []struct {
			bit  int64
			word string
		}{{1, "public"}, {4, "protected"}, {2, "private"}, {8, "static"}, {16, "final"}, {128, "transient"}, {64, "volatile"}, {32, "synchronized"}, {256, "native"}} {
			if method.Field("modifiers").Int()&m.bit != 0 {
				modifiers = append(modifiers, m.word)
			}
		}
		lines = append(lines, fmt.Sprintf(`method="%s#%s%s" modifier="%s" line="%d" type="%s"`, class, method.Field("name"), method.Field("descriptor"),
			strings.Join(modifiers, " "), frame.Field("lineNumber").Int(), strings.ReplaceAll(strings.ToUpper(frame.Field("type").String()), " ", "_")))
	}
	return lines
}

// TestNamesAreTodays checks all that JDK 8 declares, with or without events.
func TestNamesAreTodays(t *testing.T) {
	today := make(map[string]*schema.Type)
	for _, release := range []int{17, 25} {
		meta, err := jdktypes.Metadata(release)
		testenv.Must(t, err)
		for _, typ := range meta.DescribeAll() {
			today[typ.Name] = typ
		}
	}
	var gone []string
	for _, typ := range readtest.Types(t, testenv.ReadFile(t, shared(t, "public/8u60.jfr"))) {
		if today[typ.Name] == nil {
			gone = append(gone, typ.Name)
			continue
		}
		if typ.IsEvent() {
			checkEqual(t, typ.Annotations.Category(), today[typ.Name].Annotations.Category())
		}
		for _, f := range typ.Fields {
			if now := today[typ.Name].Field(f.Name); now == nil {
				gone = append(gone, typ.Name+"."+f.Name)
			} else if f.Type.Name != now.Type.Name && (isStruct(f.Type) || isStruct(now.Type)) {
				t.Errorf("%s.%s is a %s, and today a %s", typ.Name, f.Name, f.Type.Name, now.Type.Name)
			}
		}
	}
	slices.Sort(gone)
	checkEqual(t, gone, []string{
		"jdk.ActiveRecording.compress", "jdk.CodeCacheStatistics.commitedTopAddress", "jdk.CodeSweeperConfiguration.fractionCount",
		"jdk.DataLoss.eventThread", "jdk.ExceptionStatistics.eventThread", "jdk.ExecutionSampling",
		"jdk.SweepCodeCache.markedCount", "jdk.SweepCodeCache.sweepFractionIndex",
	})
}

func isStruct(t *schema.Type) bool { return len(t.Fields) > 0 && !t.Simple }

func TestJDKReadsTheRepairedFiles(t *testing.T) {
	for name, events := range map[string]int{"legacy/8u40.jfr": 792, "public/8u60.jfr": 476, "legacy/transitions_R28.2.jfr": 2911} {
		var out bytes.Buffer
		rw := rewrite.New(&out, nil)
		testenv.Must(t, rw.Add(readtest.File(t, shared(t, name))))
		_, err := rw.Finish()
		path := filepath.Join(t.TempDir(), "repaired.jfr")
		testenv.Must(t, cmp.Or(err, os.WriteFile(path, out.Bytes(), 0o666)))

		checkEqual(t, bytes.Count(testenv.JFR(t, 25, "print", "--json", "--stack-depth", "0", path), []byte(`"values": {`)), events)
		if printouts[name] != "" { // JRockit has arrays, which the JDK cannot print as text
			checkEqual(t, bytes.Count(testenv.JFR(t, 25, "print", path), []byte("\n}\n")), events)
		}
	}
}

func TestSecretsOfOldJVMsAreScrubbed(t *testing.T) {
	for name, secrets := range map[string][]string{
		"legacy/8u40.jfr":              {"-Dapplication.home", "My Recording"},
		"legacy/transitions_R28.2.jfr": {"java.class.path", "PATH", "-Dfile.encoding"},
	} {
		write := func(filter *rewrite.Filter) string {
			var out strings.Builder
			testenv.Must(t, rewrite.New(&out, filter).Add(readtest.File(t, shared(t, name))))
			return out.String()
		}
		whole, scrubbed := write(nil), write(&rewrite.Filter{Secrets: true})
		for _, secret := range secrets {
			if !strings.Contains(whole, secret) || strings.Contains(scrubbed, secret) {
				t.Errorf("%s: %q is not there at first, or is still there", name, secret)
			}
		}
	}
}
