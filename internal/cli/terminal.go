package cli

import (
	"os"
	"strconv"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// Width returns the number of columns that output should fit:
// $COLUMNS, else the terminal's width, else 100.
func Width() int {
	if n, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && n > 0 {
		return n
	}
	if n, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && n > 0 {
		return n
	}
	return 100
}

// IsTerminal reports whether the named output is standard output, and that is a terminal.
func IsTerminal(output string) bool { return output == "-" && term.IsTerminal(int(os.Stdout.Fd())) }

// A Progress is a progress bar on standard error. It shows only on a
// terminal, and only once the work has taken long enough to wonder about.
type Progress struct {
	label   string
	total   int64
	inBytes bool
	showAt  time.Time // zero if not on a terminal
	bar     *progressbar.ProgressBar
}

// NewProgress returns a bar for total units of work, or a spinner if total is -1.
func NewProgress(label string, total int64, inBytes bool) *Progress {
	p := &Progress{label: label, total: total, inBytes: inBytes}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		p.showAt = time.Now().Add(300 * time.Millisecond)
	}
	return p
}

// Set records how much of the work is done.
func (p *Progress) Set(done int64) {
	if p.showAt.IsZero() || time.Now().Before(p.showAt) {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(p.total,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription(p.label),
			progressbar.OptionShowBytes(p.inBytes),
			progressbar.OptionUseIECUnits(true),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	if p.total >= 0 {
		done = min(done, p.total)
	}
	_ = p.bar.Set64(done) // a broken bar must not stop the work
}

// Clear makes room for a line of text. The bar returns below it.
func (p *Progress) Clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// Done removes the bar.
func (p *Progress) Done() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
