package assemble

import (
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/query/pass"
	"github.com/jfrkit/jfrkit/timeline"
)

// readSettings finds out which of the events that matter most the chunk was set to record.
func (d *description) readSettings(c *pass.Chunk) {
	settings := map[string]timeline.Setting{
		parallelEvent: timeline.Unsupported, "jdk.GCPhasePause": timeline.Unsupported, "jdk.GarbageCollection": timeline.Unsupported,
		safepointEvent: timeline.Unsupported, operationEvent: timeline.Unsupported,
	}
	hasSpans := false
	for _, t := range c.Meta.Types {
		if _, wanted := settings[t.Modern]; wanted && t.Event {
			recorded := c.Counts[t.Index].Records > 0
			settings[t.Modern] = settingOf(t.Modern, c.Settings, recorded)
			hasSpans = hasSpans || recorded && t.Modern == parallelEvent
		}
	}
	if c.DeclaresGC {
		d.parallelEvents = settings[parallelEvent]
	}
	d.pauseEvents = slices.MaxFunc([]timeline.Setting{settings["jdk.GCPhasePause"], settings["jdk.GarbageCollection"]}, byCompleteness)
	if hasSpans {
		d.pauseEvents = timeline.On // as those show a pause too
	}
	d.stopEvents = slices.MinFunc([]timeline.Setting{settings[safepointEvent], settings[operationEvent]}, byCompleteness)
}

// settingOf says how a chunk that declares an event type was set to record it.
func settingOf(eventType string, settings pass.Settings, recorded bool) timeline.Setting {
	was := func(name string, match func(string) bool) bool {
		return slices.ContainsFunc(settings.Values(eventType, name), func(s pass.Setting) bool { return match(s.Value) })
	}
	switchedOn := was("enabled", func(text string) bool { return text == "true" })
	switch {
	case switchedOn && was("threshold", func(text string) bool { return strings.ContainsAny(text, "123456789") }):
		return timeline.Thresholded
	case switchedOn || recorded:
		return timeline.On
	case was("enabled", func(text string) bool { return text == "false" }):
		return timeline.Off
	}
	return ""
}

// byCompleteness orders settings by how many events they let through.
func byCompleteness(a, b timeline.Setting) int {
	order := []timeline.Setting{timeline.Unsupported, timeline.Off, "", timeline.Thresholded, timeline.On}
	return slices.Index(order, a) - slices.Index(order, b)
}

// moreTelling returns the one of two chunks' settings that better explains what a file has and lacks.
func moreTelling(a, b timeline.Setting) timeline.Setting {
	order := []timeline.Setting{timeline.Unsupported, "", timeline.Off, timeline.On, timeline.Thresholded}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}
