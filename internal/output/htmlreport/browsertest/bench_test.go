package browsertest

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
)

var benchmarked = flag.String("recording", list, "the recording whose pages are measured")

// BenchmarkPage measures the time until a page has drawn all its charts, and until the full one has drawn a new selection.
// The full page opens on the allocation, which is the largest profile of the benchmark's recordings.
func BenchmarkPage(b *testing.B) {
	full := analysis(b, *benchmarked)
	for name, path := range map[string]string{"OpenReport": report(b, *benchmarked), "OpenFull": full} {
		b.Run(name, func(b *testing.B) {
			p := open(b, path, "")
			for b.Loop() {
				p.do(chromedp.Navigate("about:blank"), chromedp.Navigate("file://"+filepath.ToSlash(path)+"#profile=alloc"))
				p.ready()
			}
			b.ReportMetric(float64(len(read(b, path)))/1e6, "MB")
		})
	}
	b.Run("Select", func(b *testing.B) {
		p := open(b, full, "#profile=alloc")
		for i := 0; b.Loop(); i++ { // all of the time and half of it, by turns
			p.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(`document.querySelector("#code [data-zoom=%s]").click()`, []string{"in", "out"}[i%2])))
		}
	})
}
