package jfrwriter

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/structtag"
	"github.com/jfrkit/jfrkit/internal/format/wire"
)

const (
	labelAnnotation       = "jdk.jfr.Label"
	descriptionAnnotation = "jdk.jfr.Description"
	categoryAnnotation    = "jdk.jfr.Category"
	timestampAnnotation   = "jdk.jfr.Timestamp"
	timespanAnnotation    = "jdk.jfr.Timespan"
	dataAmountAnnotation  = "jdk.jfr.DataAmount"
	unsignedAnnotation    = "jdk.jfr.Unsigned"
	contentTypeAnnotation = "jdk.jfr.ContentType"
)

// knownAnnotations describes the JDK's annotation types. Any other is a plain marker.
var knownAnnotations = map[string]struct {
	hasValue bool
	kind     string // an annotation on the annotation; the JDK formats only a ContentType as a unit
}{
	labelAnnotation:         {hasValue: true},
	descriptionAnnotation:   {hasValue: true},
	categoryAnnotation:      {hasValue: true},
	timestampAnnotation:     {hasValue: true, kind: contentTypeAnnotation},
	timespanAnnotation:      {hasValue: true, kind: contentTypeAnnotation},
	dataAmountAnnotation:    {hasValue: true, kind: contentTypeAnnotation},
	unsignedAnnotation:      {kind: contentTypeAnnotation},
	"jdk.jfr.Percentage":    {kind: contentTypeAnnotation},
	"jdk.jfr.Frequency":     {kind: contentTypeAnnotation},
	"jdk.jfr.MemoryAddress": {kind: contentTypeAnnotation},
	"jdk.types.GcId":        {kind: "jdk.jfr.Relational"},
}

// A note is an annotation with its value, if it takes one.
type note struct{ name, value string }

var unitNotes = map[string]note{
	"bytes":   {dataAmountAnnotation, "BYTES"},
	"bits":    {dataAmountAnnotation, "BITS"},
	"percent": {name: "jdk.jfr.Percentage"},
	"hertz":   {name: "jdk.jfr.Frequency"},
	"address": {name: "jdk.jfr.MemoryAddress"},
	"ticks":   {timespanAnnotation, "TICKS"},
	"ns":      {timespanAnnotation, "NANOSECONDS"},
	"us":      {timespanAnnotation, "MICROSECONDS"},
	"ms":      {timespanAnnotation, "MILLISECONDS"},
	"s":       {timespanAnnotation, "SECONDS"},
}

// textNotes returns the annotations that tag gives in words.
func textNotes(tag reflect.StructTag) []note {
	var notes []note
	for _, n := range []note{{categoryAnnotation, "category"}, {labelAnnotation, "label"}, {descriptionAnnotation, "description"}} {
		if n.value = tag.Get(n.value); n.value != "" {
			notes = append(notes, n)
		}
	}
	return notes
}

func markerNotes(names []string) ([]note, error) {
	var notes []note
	for _, name := range names {
		if err := checkTypeName(name); err != nil {
			return nil, err
		}
		if knownAnnotations[name].hasValue {
			return nil, fmt.Errorf("%s takes a value, so it cannot be a marker", name)
		}
		notes = append(notes, note{name: name})
	}
	return notes, nil
}

// annotate adds notes to e, each name once, and declares their types.
func (c *compiler) annotate(e *wire.Element, notes ...note) {
	seen := make(map[string]bool)
	for _, n := range notes {
		if seen[n.name] {
			continue
		}
		seen[n.name] = true
		c.declareAnnotation(n.name)
		attrs := []string{"class", typeRef(n.name)}
		switch {
		case n.name == categoryAnnotation:
			for i, level := range strings.Split(n.value, ",") {
				attrs = append(attrs, "value-"+strconv.Itoa(i), strings.TrimSpace(level))
			}
		case knownAnnotations[n.name].hasValue:
			attrs = append(attrs, "value", n.value)
		}
		e.Children = append(e.Children, element("annotation", attrs...))
	}
}

// annotateType adds the annotations of a struct's blank field to its class.
func (c *compiler) annotateType(class *wire.Element, s *structtag.Struct) error {
	markers, err := markerNotes(s.Markers)
	c.annotate(class, append(textNotes(s.Tag), markers...)...)
	return err
}

func (c *compiler) declareAnnotation(name string) {
	class := classElement(name, "superType", "java.lang.annotation.Annotation")
	known := knownAnnotations[name]
	if known.hasValue {
		class.Children = append(class.Children, fieldElement("value", valueType{name: stringType, array: name == categoryAnnotation}))
	}
	if known.kind != "" {
		c.annotate(&class, note{name: known.kind})
	}
	c.declare(class)
}

// knownSettings describes the JDK's settings, each of which has a type jdk.settings.Class.
var knownSettings = map[string]struct {
	class, label, description string
	timespan                  bool
}{
	"enabled":    {"Enabled", "Enabled", "Record event", false},
	"threshold":  {"Threshold", "Threshold", "Record event with duration above or equal to threshold", true},
	"stackTrace": {"StackTrace", "Stack Trace", "Record stack traces", false},
	"period":     {"Period", "Period", "Record event at interval", false},
	"cutoff":     {"Cutoff", "Cutoff", "Limit running time of event", true},
	"throttle":   {"Throttle", "Throttle", "Throttles the emission rate for an event", false},
}

// addSettings adds the settings of a tag such as "threshold=0 ns,enabled=false" to an event's class.
func (c *compiler) addSettings(class *wire.Element, list string) error {
	if list == "" {
		return nil
	}
	for item := range strings.SplitSeq(list, ",") {
		name, value, hasValue := strings.Cut(item, "=")
		known, ok := knownSettings[name]
		if !ok || !hasValue {
			return fmt.Errorf("the setting %q is not NAME=DEFAULT for one of enabled, threshold, stackTrace, period, cutoff and throttle", item)
		}
		notes := []note{{labelAnnotation, known.label}, {descriptionAnnotation, known.description}}
		if known.timespan {
			notes = append(notes, unitNotes["ns"])
		}
		typeName := "jdk.settings." + known.class
		settingType := classElement(typeName, "superType", "jdk.jfr.SettingControl")
		c.annotate(&settingType, notes...)
		c.declare(settingType)

		class.Children = append(class.Children, element("setting", "name", name, "class", typeRef(typeName), "defaultValue", value))
	}
	return nil
}
