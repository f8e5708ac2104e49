// Package jdk has the types that JDK 17, 21 and 25 declare in their recordings: every event with
// its fields, units, labels, categories and settings, but without the JDK's descriptions.
//
// Pass an event type to jfrwriter's Declare to write such events. The types take some
// 200 KiB, which only a program that uses this package carries. They are read-only.
package jdk

import (
	"fmt"

	"github.com/jfrkit/jfrkit/internal/format/jdktypes"
	"github.com/jfrkit/jfrkit/schema"
)

// Type returns the type that has the given name, such as "jdk.JavaMonitorEnter", in a release: 17, 21 or 25.
func Type(release int, name string) (*schema.Type, error) {
	types, err := Types(release)
	if err != nil {
		return nil, err
	}
	for _, t := range types {
		if t.Name == name {
			return t, nil
		}
	}
	return nil, fmt.Errorf("jdk: JDK %d has no type %q", release, name)
}

// Types returns all the types of a release: events, what they refer to, and annotations.
func Types(release int) ([]*schema.Type, error) {
	meta, err := jdktypes.Metadata(release)
	if err != nil {
		return nil, fmt.Errorf("jdk: %w", err)
	}
	return meta.DescribeAll(), nil
}
