// Extract has each named release of the JDK make a recording, and writes its types to jdkN.jfr.
// It leaves out the descriptions, which are the JDK's own text, and the time zone of this machine.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/declare"
	"github.com/jfrkit/jfrkit/internal/format/encode"
	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/schema"
)

func main() {
	for _, release := range os.Args[1:] {
		if err := extract(release); err != nil {
			log.Fatalf("JDK %s: %v", release, err)
		}
	}
}

func extract(release string) error {
	recording, err := record(release)
	if err != nil {
		return err
	}
	piece, err := wire.ScanBytes(recording, len(recording)).Next(nil)
	if err != nil {
		return err
	}
	var chunk wire.Chunk
	if !chunk.Load(piece, new(wire.MetadataCache)) {
		return errors.New("its recording is damaged")
	}
	metadata, err := tidy(chunk.Meta)
	if err != nil {
		return err
	}
	header := wire.Header{StartNanos: 1, DurationNanos: 1, TicksPerSecond: 1e9, Flags: wire.FlagFinal}
	return os.WriteFile("jdk"+release+".jfr", new(encode.Chunk).Finish(header, metadata), 0o666)
}

func record(release string) ([]byte, error) {
	variable := "JDK" + release + "_HOME"
	if os.Getenv(variable) == "" {
		return nil, fmt.Errorf("set $%s", variable)
	}
	dir, err := os.MkdirTemp("", "jdktypes")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	java := exec.Command(filepath.Join(os.Getenv(variable), "bin", "java"), "-XX:StartFlightRecording=filename=types.jfr", "-version")
	java.Dir = dir
	if out, err := java.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, out)
	}
	return os.ReadFile(filepath.Join(dir, "types.jfr"))
}

// tidy returns a metadata record of the types without their descriptions. The JVM's order, and its
// IDs for all but events, vary from run to run, so those are replaced.
func tidy(meta *wire.Metadata) ([]byte, error) {
	types := meta.DescribeAll()
	isDescription := func(a schema.Annotation) bool { return a.Name == declare.Description }
	for _, t := range types {
		t.Annotations = slices.DeleteFunc(t.Annotations, isDescription)
		for i := range t.Fields {
			t.Fields[i].Annotations = slices.DeleteFunc(t.Fields[i].Annotations, isDescription)
		}
		for i := range t.Settings {
			t.Settings[i].Annotations = slices.DeleteFunc(t.Settings[i].Annotations, isDescription)
		}
		slices.SortFunc(t.Settings, func(a, b schema.Setting) int { return strings.Compare(a.Name, b.Name) })
	}
	linked, err := declare.LinkAll(types)
	if err != nil {
		return nil, err
	}
	classes := make([]declare.Class, len(types))
	for i, t := range meta.Types {
		if classes[i] = linked.Class(types[i]); t.Event {
			classes[i] = classes[i].WithID(t.ID)
		}
	}
	slices.SortFunc(classes, func(a, b declare.Class) int { return strings.Compare(a.Type.Name, b.Type.Name) })
	return declare.Record(classes, nil), nil
}
