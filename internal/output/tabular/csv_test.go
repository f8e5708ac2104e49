package tabular

import (
	"encoding/csv"
	"reflect"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

func checkCSV(t *testing.T, tab *table.Table, forTerminal bool, want [][]string) {
	t.Helper()
	text := string(appendCSV(nil, tab, true, forTerminal))
	got, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestCSVHasRawFigures(t *testing.T) {
	checkCSV(t, everyKind(), false, [][]string{
		{"bool", "int", "uint", "float", "infinite", "time", "list"},
		{"true", "-9223372036854775808", "18446744073709551615", "0.123456789", "-1e999", "1970-01-01T00:00:01.000005Z", `["a",null]`},
		make([]string, 7),
	})
}

func TestCSVOfHostileText(t *testing.T) {
	for text, want := range map[string]string{
		"":           "",
		hostile:      hostile,
		"a\xff":      "a\uFFFD",
		"=1+1":       "'=1+1",
		"-1":         "'-1",
		"\u200b @a":  "'\u200b @a",
		"＋1":         "'＋1",
		"\tindented": "'\tindented",
	} {
		checkCSV(t, holding(text), false, [][]string{{want}, {want}})
	}
}

func TestCSVForATerminal(t *testing.T) {
	checkCSV(t, holding("\x1b[2J\n"), true, [][]string{{`\x1b[2J\n`}, {`\x1b[2J\n`}})
}

func TestCSVKeepsARowOfOneNull(t *testing.T) {
	tab := &table.Table{Columns: []table.Column{{Name: "n", Kind: table.Int}}}
	tab.Add()
	checkCSV(t, tab, false, [][]string{{"n"}, {""}})
}
