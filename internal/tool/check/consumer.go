package check

import (
	"encoding/json"
	"errors"
	"iter"
	"strings"
)

// Consumers is a set of programs that read recordings.
type Consumers uint8

// The consumers, and sets of them.
const (
	JDK11 Consumers = 1 << iota
	JDK17
	JDK21
	JDK25
	JMC
	JFRParser

	JDK = JDK11 | since17
	All = JDK | JMC | JFRParser

	since17 = JDK17 | JDK21 | JDK25
)

var consumerNames = map[Consumers]string{
	JDK11: "jdk11", JDK17: "jdk17", JDK21: "jdk21", JDK25: "jdk25", JMC: "jmc", JFRParser: "jfr-parser",
	JDK: "jdk", All: "all",
}

func (set Consumers) each() iter.Seq[Consumers] {
	return func(yield func(Consumers) bool) {
		for c := JDK11; c <= JFRParser; c <<= 1 {
			if set&c != 0 && !yield(c) {
				return
			}
		}
	}
}

func (set Consumers) names() (names []string) {
	for c := range set.each() {
		names = append(names, consumerNames[c])
	}
	return names
}

func (set Consumers) String() string { return strings.Join(set.names(), ",") }

// MarshalJSON writes the set as an array of names.
func (set Consumers) MarshalJSON() ([]byte, error) { return json.Marshal(set.names()) }

// Set adds the consumers in a comma-separated list.
func (set *Consumers) Set(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		var named Consumers
		for c, known := range consumerNames {
			if strings.EqualFold(strings.TrimSpace(name), known) {
				named = c
			}
		}
		if named == 0 {
			return errors.New("want some of " + All.String() + ", or jdk, or all")
		}
		*set |= named
	}
	return nil
}
