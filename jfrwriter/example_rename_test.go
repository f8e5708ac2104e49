package jfrwriter_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"regexp"

	"github.com/jfrkit/jfrkit/jfrreader"
	"github.com/jfrkit/jfrkit/jfrwriter"
	"github.com/jfrkit/jfrkit/schema"
)

// This renames java.util to acme.tools: in classes, packages, descriptors, messages and event types.
func ExampleCopier() {
	pkg := regexp.MustCompile(`(^|[^\w./]|L)java([./])util\b`) // L begins a class in a descriptor
	rename := func(s string) string { return pkg.ReplaceAllString(s, "${1}acme${2}tools") }

	var out bytes.Buffer
	r, openErr := jfrreader.Open("../testdata/recordings/jdk25-zgc-steady.jfr.gz", nil)
	w, err := jfrwriter.NewWriter(&out, nil)
	if err := errors.Join(openErr, err); err != nil {
		log.Fatal(err)
	}
	c := w.NewCopier(&jfrwriter.Edits{Text: rename, Type: func(t *schema.Type) { t.Name = rename(t.Name) }})
	for e, err := range r.Events() {
		if err != nil {
			log.Fatal(err)
		}
		if err := c.Copy(e, nil); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(errors.Join(r.Close(), w.Close()), pkg.Match(out.Bytes()), bytes.Contains(out.Bytes(), []byte("acme/tools/HashMap")))
	// Output: <nil> false true
}
