// Package jdktypes holds the types that each long-term release of the JDK declares.
//
// They are kept as recordings without events, so that every tool reads them as it reads any other file.
// To make them again, set $JDK17_HOME, $JDK21_HOME and $JDK25_HOME and run go generate.
package jdktypes

import (
	_ "embed"
	"fmt"
	"sync"

	"github.com/jfrkit/jfrkit/internal/format/wire"
)

//go:generate go run ./extract 17 21 25

// The linker leaves these out of a program that calls nothing here.
var (
	//go:embed jdk17.jfr
	jdk17 string
	//go:embed jdk21.jfr
	jdk21 string
	//go:embed jdk25.jfr
	jdk25 string
)

// Releases lists the releases whose types are built in.
var Releases = []int{17, 21, 25}

// Latest is the last of Releases.
const Latest = 25

// Recording returns a recording that declares the types of a release.
func Recording(release int) ([]byte, error) {
	switch release {
	case 17:
		return []byte(jdk17), nil
	case 21:
		return []byte(jdk21), nil
	case 25:
		return []byte(jdk25), nil
	}
	return nil, fmt.Errorf("the types of JDK %d are not built in: want 17, 21 or 25", release)
}

var compiled sync.Map // by release

// Metadata returns the types of a release. It gives the same value each time.
func Metadata(release int) (*wire.Metadata, error) {
	meta, ok := compiled.Load(release)
	if !ok {
		recording, err := Recording(release)
		if err != nil {
			return nil, err
		}
		meta, _ = compiled.LoadOrStore(release, wire.ParseMetadata(recording[wire.ParseHeader(recording).MetadataOffset:]))
	}
	return meta.(*wire.Metadata), nil
}
