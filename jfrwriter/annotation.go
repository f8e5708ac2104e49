package jfrwriter

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/format/structtag"
	"github.com/jfrkit/jfrkit/schema"
)

var unitNotes = map[string]schema.Annotation{
	"bytes":   declare.Note(declare.DataAmount, "BYTES"),
	"bits":    declare.Note(declare.DataAmount, "BITS"),
	"percent": declare.Note(declare.Percentage),
	"hertz":   declare.Note(declare.Frequency),
	"address": declare.Note(declare.Address),
	"ticks":   declare.Note(declare.Timespan, "TICKS"),
	"ns":      declare.Note(declare.Timespan, "NANOSECONDS"),
	"us":      declare.Note(declare.Timespan, "MICROSECONDS"),
	"ms":      declare.Note(declare.Timespan, "MILLISECONDS"),
	"s":       declare.Note(declare.Timespan, "SECONDS"),
}

// textNotes returns the annotations that tag gives in words.
func textNotes(tag reflect.StructTag) (notes schema.Annotations) {
	if category := tag.Get("category"); category != "" {
		levels := strings.Split(category, ",")
		for i := range levels {
			levels[i] = strings.TrimSpace(levels[i])
		}
		notes = append(notes, declare.Note(declare.Category, levels...))
	}
	if label := tag.Get("label"); label != "" {
		notes = append(notes, declare.Note(declare.Label, label))
	}
	if description := tag.Get("description"); description != "" {
		notes = append(notes, declare.Note(declare.Description, description))
	}
	return notes
}

var annotationsWithValue = []string{declare.Label, declare.Description, declare.Category, declare.Timestamp, declare.Timespan, declare.DataAmount}

func markerNotes(names []string) (notes schema.Annotations, err error) {
	for _, name := range names {
		if err := declare.CheckName(name); err != nil {
			return nil, err
		}
		if slices.Contains(annotationsWithValue, name) {
			return nil, fmt.Errorf("%s takes a value, so it cannot be a marker", name)
		}
		notes = append(notes, declare.Note(name))
	}
	return notes, nil
}

// joinNotes joins the lists, with each name once.
func joinNotes(lists ...schema.Annotations) (joined schema.Annotations) {
	for _, note := range slices.Concat(lists...) {
		if _, present := joined.Lookup(note.Name); !present {
			joined = append(joined, note)
		}
	}
	return joined
}

// annotateType gives t the annotations of a struct's blank field.
func annotateType(t *schema.Type, s *structtag.Struct) error {
	markers, err := markerNotes(s.Markers)
	t.Annotations = joinNotes(textNotes(s.Tag), markers)
	return err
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

// addSettings gives an event the settings of a tag such as "threshold=0 ns,enabled=false".
func addSettings(event *schema.Type, list string) error {
	if list == "" {
		return nil
	}
	for item := range strings.SplitSeq(list, ",") {
		name, value, hasValue := strings.Cut(item, "=")
		known, ok := knownSettings[name]
		if !ok || !hasValue {
			return fmt.Errorf("the setting %q is not NAME=DEFAULT for one of enabled, threshold, stackTrace, period, cutoff and throttle", item)
		}
		t := &schema.Type{
			Name: "jdk.settings." + known.class, Super: "jdk.jfr.SettingControl",
			Annotations: schema.Annotations{declare.Note(declare.Label, known.label), declare.Note(declare.Description, known.description)},
		}
		if known.timespan {
			t.Annotations = append(t.Annotations, unitNotes["ns"])
		}
		event.Settings = append(event.Settings, schema.Setting{Name: name, Type: t, Default: value})
	}
	return nil
}
