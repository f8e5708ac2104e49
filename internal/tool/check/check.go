// Package check predicts which readers of JFR files will refuse or misread a
// recording, and why. It applies rules for the JDK and for JDK Mission Control,
// and runs github.com/grafana/jfr-parser for real.
package check

import (
	"fmt"
	"slices"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/jfrreader"
)

// An Effect is what a consumer makes of a recording.
type Effect string

// The effects, from best to worst.
const (
	Reads    Effect = "reads"
	Misreads Effect = "misreads" // without any error
	Refuses  Effect = "refuses"  // with an error, perhaps after some events
)

// A Finding is one reason for consumers to refuse or misread a recording.
type Finding struct {
	Rule      string    `json:"rule"`
	Effect    Effect    `json:"effect"`
	Consumers Consumers `json:"consumers"`
	Offset    int64     `json:"offset"`  // of the first place, in the unpacked recording
	Message   string    `json:"message"` // about the first place
	Places    int       `json:"places"`
}

// A Checker examines the chunks of one recording, in order.
type Checker struct {
	consumers Consumers
	findings  []Finding

	metadata *wire.Metadata // of the previous chunk
	survey   survey
	jdk      jdkState
	jmc      jmcState
	parser   parserProcess
}

// New returns a checker that reports only on the given consumers.
func New(consumers Consumers) *Checker {
	return &Checker{consumers: consumers, findings: []Finding{}, jmc: jmcState{starts: make(map[int64]bool)}}
}

// Bytes checks a recording in memory.
func Bytes(recording []byte, consumers Consumers) (*Report, error) {
	k := New(consumers)
	r, err := jfrreader.FromBytes(recording, &jfrreader.Options{OnDamage: func(e *jfrreader.FormatError) error {
		k.Damage(e)
		return nil
	}})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return k.Read(r)
}

// Read checks every chunk of r, which must pass its damage to [Checker.Damage].
func (k *Checker) Read(r *jfrreader.Reader) (*Report, error) {
	defer k.parser.stop()
	if err := pass.Run(r, pass.InOrder(func(c *pass.Chunk) error { return k.checkChunk(c.Chunk) })); err != nil {
		return nil, err
	}
	return newReport(k.consumers, k.findings), nil
}

func (k *Checker) checkChunk(c *wire.Chunk) error {
	if c.Old {
		// The other rules would judge our conversion of the chunk, which no other reader sees.
		k.report(rule{"old-format", Refuses, All &^ JMC}, c.Offset, "the chunk is of format 0.9; jfrdump repair converts it")
		return nil
	}
	k.survey.take(c, k.jdk.reusesMetadata(c))
	k.checkFormat(c)
	k.checkJDK(c)
	k.checkJMC(c)
	if k.consumers&JFRParser != 0 {
		if err := k.checkJFRParser(c); err != nil {
			return fmt.Errorf("running jfr-parser: %w", err)
		}
	}
	k.metadata = c.Meta
	return nil
}

// A rule is a fault and what it does to some consumers.
type rule struct {
	name      string
	effect    Effect
	consumers Consumers
}

// report records a finding, or another place for one that has been made.
func (k *Checker) report(r rule, offset int64, format string, args ...any) {
	k.reportPlaces(r, offset, 1, fmt.Sprintf(format, args...))
}

func (k *Checker) reportPlaces(r rule, offset int64, places int, message string) {
	r.consumers &= k.consumers
	if r.consumers == 0 || places == 0 {
		return
	}
	i := slices.IndexFunc(k.findings, func(f Finding) bool { return rule{f.Rule, f.Effect, f.Consumers} == r })
	if i < 0 {
		k.findings = append(k.findings, Finding{r.name, r.effect, r.consumers, offset, message, places})
	} else {
		k.findings[i].Places += places
	}
}

// reportEvents records a finding for the events of c that have the trait, if any do.
func (k *Checker) reportEvents(r rule, c *wire.Chunk, t trait, predicate string) {
	if h := k.survey.hits[t]; h.events > 0 {
		k.reportPlaces(r, c.Offset+int64(h.first.Start), h.events, "an event of type "+h.first.Type.Name+" "+predicate)
	}
}
