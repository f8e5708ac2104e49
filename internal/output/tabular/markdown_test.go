package tabular

import (
	"io"
	"testing"
)

func TestMarkdown(t *testing.T) {
	const want = `| Phase | Count | Total | Range |
|:--|--:|--:|--:|
| Evacuate Collection Set | 1,200 | 24.0 ms | 10 to 12 |
| &emsp;日本 | \- | 840 ns | 1 to 2 |
| Other |  |  |  |
`
	if got := written(t, func(w io.Writer) error { return WriteMarkdown(w, phases()) }); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestMarkdownOfHostileText(t *testing.T) {
	const line = `| \\x1b\[2J\\n"a",\|\\\\u009b\\u202e |` + "\n"
	if got, want := written(t, func(w io.Writer) error { return WriteMarkdown(w, holding(hostile)) }), line+"|:--|\n"+line; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestEscapeMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"4.46 ms":           "4.46 ms",
		"-35% to +44%":      "-35% to +44%",
		"a|b":               `a\|b`,
		"<b>x</b>":          `\<b\>x\</b\>`,
		"![x](y)":           `\!\[x\](y)`,
		"`a` *b* _c_ $d$":   "\\`a\\` \\*b\\* \\_c\\_ \\$d\\$",
		`\| &amp;`:          `\\\| \&amp;`,
		"a\n\x1b":           `a\\n\\x1b`,
		"    - item":        `\- item`,
		"12. item":          `12\. item`,
		"@team #12":         `@&#8203;team \#&#8203;12`,
		"x://www.a.example": "x:&#8203;//w&#8203;ww.a.example",
	} {
		if got := EscapeMarkdown(text); got != want {
			t.Errorf("EscapeMarkdown(%q) = %q, want %q", text, got, want)
		}
	}
}
