package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
)

// Whatever a recording calls its types, fields, threads, classes and methods, each form of output shows it as text.
func TestRecordedTextStaysText(t *testing.T) {
	const hostile = "=HOSTILE()\x1b[2J\r\n<b>|[a](b);\u009b\u202e"
	quoted, err := json.Marshal(hostile)
	testenv.Must(t, err)
	standIn := strings.Repeat("Z", len(hostile)) // for the names that the writer would refuse
	common := fmt.Sprintf(`"duration":"1s","eventThread":%s,"stackTrace":[{"method":{"type":{"name":%[1]s},"name":%[1]s}}]`, quoted)
	text := fmt.Sprintf(`{"type":"jdk.JavaMonitorEnter","values":{%s,"monitorClass":{"name":%s}}}
		{"type":"jdk.JVMInformation","values":{"jvmArguments":%[2]s}}
		{"type":"jdk.ActiveSetting","values":{"id":"jdk.JavaMonitorEnter","name":"threshold","value":%[2]s}}
		{"type":%[3]q,"values":{%[3]q:%[2]s,"list":[%[2]s]}}`, common, quoted, standIn)
	path := t.TempDir() + "/hostile.jfr"
	testenv.Must(t, os.WriteFile(path, bytes.ReplaceAll(jfrtest.RecordText(t, text), []byte(standIn), []byte(hostile)), 0o666))

	steering := regexp.MustCompile("[\x00-\x09\x0b-\x1f\u007f-\u009f\u202e]")
	markup := regexp.MustCompile(`(^|[^\\])(<b>|\[a\]|\|\\\[a)`)
	for _, command := range []string{
		"view all-views", "view all-events", "view types", "view jvm-information", "view contention-by-site", "view =*", "view active-settings",
		"top lock --by site,class,thread,stackTrace", "top lock --by thread --every 1s", "top =* --by eventType,list", "analyze",
	} {
		for _, form := range []string{"--cell-height=3", "--width=300", "--json", "--csv", "--markdown"} {
			if form == "--csv" && strings.Contains(command, "all-") || command == "analyze" && (form == "--csv" || form == "--width=300") {
				continue
			} else if command == "analyze" && form == "--cell-height=3" {
				form = "--from=0s" // plain text
			}
			var notes bytes.Buffer
			cmd := exec.Command(program, append(strings.Fields(command), form, path)...)
			cmd.Stderr = &notes
			out, err := cmd.Output()
			fail := func(problem string) { t.Errorf("%s %s: %s:\n%q\n%q", command, form, problem, out, &notes) }
			switch {
			case err != nil || !bytes.Contains(out, []byte("HOSTILE")):
				fail(fmt.Sprint("the text is missing, with error ", err))
			case steering.Match(notes.Bytes()) || steering.Match(out):
				fail("a character could steer a terminal")
			case form == "--json" && !json.Valid(out):
				fail("invalid JSON")
			case form == "--markdown" && markup.Match(out):
				fail("it has markup")
			case form == "--csv":
				rows, err := csv.NewReader(bytes.NewReader(out)).ReadAll()
				testenv.Must(t, err)
				for _, row := range rows {
					if strings.Contains("\x00"+strings.Join(row, "\x00"), "\x00=") {
						fail("a cell is a formula")
					}
				}
			}
		}
	}
}
