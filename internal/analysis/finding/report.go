package finding

import (
	"slices"
	"strings"
	"time"

	"github.com/jfrkit/jfrkit/internal/analysis/facts"
	"github.com/jfrkit/jfrkit/internal/query/filter"
	"github.com/jfrkit/jfrkit/timeline"
)

// A Report is the answer about one recording.
type Report struct {
	Findings []*Finding `json:"findings"` // those of each JVM together, the most costly first
	JVMs     []*JVM     `json:"jvms"`
	Gates    []Outcome  `json:"gates"`
}

// A Scope is what was asked for, so that a finding's command can ask about the same.
type Scope struct {
	facts.Options
	File string
}

// Judge runs every check on each JVM. It leaves out those that the window misses, unless it misses all.
func Judge(all []*facts.Facts, scope *Scope, gates []Gate) *Report {
	r := &Report{Findings: []*Finding{}, Gates: []Outcome{}}
	several := len(all) > 1
	if inWindow := slices.DeleteFunc(slices.Clone(all), func(f *facts.Facts) bool { return f.Recorded == 0 }); len(inWindow) > 0 {
		all = inWindow
	}
	for i, f := range all {
		j, window := &jvm{Facts: f}, scope.Window
		if several { // no other command tells JVMs apart, except by their time
			window = windowAround(f.Period)
		}
		about := j.describe()
		for _, found := range j.runChecks(about) {
			found.JVM, found.Command = i, scope.command(found, window)
			found.Sites, found.Symptoms = append([]Site{}, found.Sites...), append([]Symptom{}, found.Symptoms...)
			if found.Severity == Warning {
				about.Warnings++
			}
			r.Findings = append(r.Findings, found)
		}
		for _, g := range gates {
			r.Gates = append(r.Gates, g.test(j, about, i))
		}
		r.JVMs = append(r.JVMs, about)
	}
	return r
}

// runChecks returns the findings in their final order, and notes which checks could be made.
func (j *jvm) runChecks(about *JVM) []*Finding {
	var found []*Finding
	for _, c := range checks {
		switch {
		case c.applies != nil && !c.applies(j):
		case j.Recorded == 0 || c.needs != nil && !j.Types.WasOn(c.needs...):
			about.Unchecked = append(about.Unchecked, Unchecked{c.id, append([]string{}, c.needs...)})
		case c.with != nil && !j.Types.WasOn(c.with...):
			about.Unchecked = append(about.Unchecked, Unchecked{c.id, c.with})
		default:
			about.Checked = append(about.Checked, c.id)
			about.judged = about.judged || c.needs != nil && c != jvmOptions
			if f := c.run(j); f != nil {
				f.ID, j.warned = c.id, j.warned || f.Severity == Warning
				found = append(found, f)
			}
		}
	}
	return rank(found)
}

func windowAround(p timeline.Period) filter.Window {
	return filter.Between(p.Start.Truncate(time.Millisecond), p.End.Truncate(time.Millisecond).Add(time.Millisecond))
}

// command completes the words of a finding's command with the scope and the file.
func (s *Scope) command(f *Finding, window filter.Window) string {
	if !f.during.Start.IsZero() {
		window = windowAround(f.during)
	}
	name, _, _ := strings.Cut(f.Command, " ")
	line := []string{"jfrdump", f.Command}
	if from := window.From.String(); from != "" && name != "scrub" {
		line = append(line, "--from", from)
	}
	if to := window.To.String(); to != "" && name != "scrub" {
		line = append(line, "--to", to)
	}
	return strings.Join(append(line, s.Tail(name)), " ")
}

// Tail returns the words that end a line with the named command: those after its window.
func (s *Scope) Tail(name string) string {
	var line []string
	if s.App != nil && name == "top" {
		line = append(line, "--app", quoted(strings.Join(s.App, ",")))
	}
	if strings.HasPrefix(s.File, "-") && s.File != "-" {
		line = append(line, "--")
	}
	line = append(line, quoted(s.File))
	if name == "scrub" {
		line = append(line, "scrubbed.jfr")
	}
	return strings.Join(line, " ")
}

// quoted returns a word as a POSIX shell needs it.
func quoted(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/@%="
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
