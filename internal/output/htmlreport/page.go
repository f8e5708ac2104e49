// Package htmlreport writes the HTML views of jfrdump. Each is one file that works
// offline: it holds its data, style and script, and its policy forbids every request.
//
// All diagnosis and its wording come from the packages explain, diff and finding. The script only sums and draws.
package htmlreport

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"

	"github.com/jfrkit/jfrkit/internal/base/display"
	"github.com/jfrkit/jfrkit/internal/gc/explain"
)

//go:embed assets/*.html assets/*.css assets/*.js
var assets embed.FS

var templateFuncs = template.FuncMap{
	"comma":     func(n int) string { return humanize.Comma(int64(n)) },
	"duration":  display.Duration,
	"percent":   display.Percent,
	"text":      legible,
	"sentences": func(all []string) string { return legibleAll(all, " ") },
	"prose":     prose,
	"branches":  branches,
	"treeNote":  func() string { return explain.TreeNote },
	"width":     func(share float64) string { return fmt.Sprintf("%.1f%%", share*100) },
}

// A layout names the assets of a page, besides page.html and page.css.
type layout struct {
	script            string
	templates, styles []string
}

var (
	reportLayout     = layout{"report.js", []string{"report.html", "overview.html", "pause.html", "lanes.html"}, []string{"overview.css", "pause.css"}}
	analysisLayout   = layout{"analysis.js", []string{"analysis.html", "overview.html", "code.html", "pause.html", "lanes.html"}, []string{"findings.css", "overview.css", "code.css", "pause.css"}}
	comparisonLayout = layout{"compare.js", []string{"compare.html", "lanes.html"}, []string{"pause.css", "compare.css"}}
	flameGraphLayout = layout{"flamegraph.js", []string{"flamegraph.html", "code.html"}, []string{"code.css"}}
)

// content is what a page's template shows.
type content struct {
	Title string
	View  any

	// Compressed data that the script unpacks only when it is needed.
	Details, Profiles [][]byte
}

// A page is content with the style, script and security policy that every view needs.
type page struct {
	content
	Policy string
	Style  template.CSS
	Script template.JS
	Data   []byte
}

// write writes a page, whose templates are given c, and whose script is given data.
func (l layout) write(w io.Writer, c content, data any) error {
	files := []string{"assets/page.html"}
	for _, name := range l.templates {
		files = append(files, "assets/"+name)
	}
	t, err := template.New("page.html").Funcs(templateFuncs).ParseFS(assets, files...)
	if err != nil {
		return err
	}
	var style string
	for _, name := range append([]string{"page.css"}, l.styles...) {
		sheet, err := asset(name)
		if err != nil {
			return err
		}
		style += sheet
	}
	script, err := bundle(l.script, make(map[string]bool))
	if err != nil {
		return err
	}
	packed, err := pack(data)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(w)
	err = t.Execute(buffered, page{
		content: c, Data: packed, Style: template.CSS(style), Script: template.JS(script),
		Policy: fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
			hashSource(script), hashSource(style)),
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// asset returns an embedded file with LF line ends. A browser turns CRLF into LF before it
// checks a hash in the page's policy, so a checkout with CRLF would get its script blocked.
func asset(name string) (string, error) {
	text, err := assets.ReadFile("assets/" + name)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

var importLine = regexp.MustCompile(`(?m)^import \{.*\} from "\./(.+)";\n`)

// bundle joins a module and those it imports into one, since a page has no files to import.
// They then share a scope, so their top-level names must differ.
func bundle(name string, done map[string]bool) (string, error) {
	if done[name] {
		return "", nil
	}
	done[name] = true
	source, err := asset(name)
	if err != nil {
		return "", err
	}
	var joined strings.Builder
	for _, match := range importLine.FindAllStringSubmatch(source, -1) {
		imported, err := bundle(match[1], done)
		if err != nil {
			return "", err
		}
		joined.WriteString(imported)
	}
	return joined.String() + importLine.ReplaceAllString(source, "") + "\n", nil
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// pack returns v as compressed JSON.
func pack(v any) ([]byte, error) {
	var packed bytes.Buffer
	zw := gzip.NewWriter(&packed)
	if err := json.NewEncoder(zw).Encode(v); err != nil {
		return nil, err
	}
	err := zw.Close()
	return packed.Bytes(), err
}
