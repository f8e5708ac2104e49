package main

import (
	"errors"
	"io"
	"os"

	"github.com/grafana/jfr-parser/parser"
)

// readWithPeer does the stacks job with jfr-parser. Its checksum is too low,
// because it keeps only the first of a chunk's pools of stack traces.
func readWithPeer(name string) (t tally, err error) {
	recording, err := os.ReadFile(name)
	if err != nil {
		return t, err
	}
	p := parser.NewParser(recording, parser.Options{})
	for {
		id, err := p.ParseEvent()
		if errors.Is(err, io.EOF) {
			return t, nil
		} else if err != nil {
			return t, err
		}
		if id != p.TypeMap.T_ALLOC_IN_NEW_TLAB {
			continue
		}
		e := &p.ObjectAllocationInNewTLAB
		t.events++
		t.checksum += int64(e.AllocationSize)
		if stack := p.GetStacktrace(e.StackTrace); stack != nil && len(stack.Frames) > 0 {
			if method := p.GetMethod(stack.Frames[0].Method); method != nil {
				t.checksum += javaLength(p.GetSymbolString(method.Name))
			}
		}
	}
}
