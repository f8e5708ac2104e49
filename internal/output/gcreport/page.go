package gcreport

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
	"github.com/jfrkit/jfrkit/timeline"
)

//go:embed assets/*.html assets/*.css assets/*.js
var assets embed.FS

var templateFuncs = template.FuncMap{
	"comma":    func(n int) string { return humanize.Comma(int64(n)) },
	"duration": display.Duration,
	"percent":  display.Percent,
	"text":     legible,
	"jvms":     describeJVMs,
	"branches": branches,
	"treeNote": func() string { return explain.TreeNote },
	"width":    func(share float64) string { return fmt.Sprintf("%.1f%%", share*100) },
}

// content is what a page's template shows.
type content struct {
	Title string
	View  any
	Packs [][]byte // compressed data that the script unpacks only when it is needed
}

// A page is content with the style, script and security policy that every view needs.
type page struct {
	content
	Policy string
	Style  template.CSS
	Script template.JS
	Data   []byte
}

// writePage writes the page made of assets/NAME.html, which is given c, and assets/NAME.js, which is given data.
func writePage(w io.Writer, name string, c content, data any) error {
	t, err := template.New("page.html").Funcs(templateFuncs).ParseFS(assets, "assets/page.html", "assets/"+name+".html")
	if err != nil {
		return err
	}
	style, err := asset("page.css")
	if err != nil {
		return err
	}
	script, err := bundle(name+".js", make(map[string]bool))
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

// describeJVMs names the distinct JVMs.
func describeJVMs(jvms []*timeline.JVM) string {
	names := explain.DescribeAll(jvms)
	for i, name := range names {
		names[i] = legible(name)
	}
	return strings.Join(names, "; ")
}

// deepestIndent is the last depth that the style sheet indents.
const deepestIndent = 4

// A branch is a row of the phase breakdown.
type branch struct {
	explain.Branch
	Title   string
	Role    role
	Indent  int
	Derived bool
}

func branches(rows []explain.Branch, outermost role, derived bool) []branch {
	list := make([]branch, len(rows))
	roles := nesting{outermost}
	for i, b := range rows {
		list[i] = branch{b, legible(explain.Title(b.Name, b.Round)), roles.roleOf(b.Name, b.Round, b.Depth), min(b.Depth, deepestIndent), derived}
		if derived {
			list[i].Role = derivedRole(b.Name)
		}
	}
	return list
}
