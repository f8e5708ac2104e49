package tabular

import (
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/jfrkit/jfrkit/internal/query/table"
)

type document struct {
	Columns []struct{ Name, Unit string }
	Rows    [][]any
}

func throughJSON(t *testing.T, tab *table.Table) (doc document, text string) {
	t.Helper()
	text = written(t, func(w io.Writer) error { return writeAs(JSON, w, tab) })
	d := json.NewDecoder(strings.NewReader(text))
	d.UseNumber()
	d.DisallowUnknownFields()
	if err := d.Decode(&doc); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return doc, text
}

func TestJSONHasRawFigures(t *testing.T) {
	tab := everyKind()
	doc, _ := throughJSON(t, tab)
	for i, column := range tab.Columns {
		if got := doc.Columns[i]; got.Name != column.Name || got.Unit != string(column.Unit) {
			t.Errorf("got %+v for %+v", got, column)
		}
	}
	want := [][]any{{
		true, json.Number("-9223372036854775808"), json.Number("18446744073709551615"), json.Number("0.123456789"),
		nil, "1970-01-01T00:00:01.000005Z", []any{"a", nil},
	}, make([]any, 7)}
	if !reflect.DeepEqual(doc.Rows, want) {
		t.Errorf("got %v, want %v", doc.Rows, want)
	}
}

func TestJSONOfAnEmptyTable(t *testing.T) {
	if _, got := throughJSON(t, &table.Table{}); got != "{\"columns\":[],\"rows\":[\n]}\n" {
		t.Errorf("got %q", got)
	}
}

func TestJSONOfHostileText(t *testing.T) {
	doc, text := throughJSON(t, holding(hostile+"\xff"))
	if want := hostile + "\uFFFD"; doc.Columns[0].Name != want || doc.Rows[0][0] != want {
		t.Errorf("got %q, want %q", doc, want)
	}
	if !utf8.ValidString(text) || strings.ContainsAny(text, "\x1b\u009b\u202e") {
		t.Errorf("%q could steer a terminal", text)
	}
}
