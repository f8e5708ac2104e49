package jfrwriter

import (
	"runtime"
	"strings"
	"sync"

	"github.com/jfrkit/jfrkit/schema"
)

const (
	maxFrames       = 64 // as in the JVM
	maxCachedStacks = 4096
)

// A callStack has room for one frame too many, which tells that it is truncated.
type callStack [maxFrames + 1]uintptr

// stacks keeps resolved stacks, since resolving costs many times as much as unwinding.
var stacks struct {
	sync.RWMutex
	byCalls map[callStack]*schema.StackTrace
}

// Callers returns the calling goroutine's stack, of at most 64 frames.
// It leaves out skip frames: with 0, the first is the caller of Callers.
// A frame's class is the package's import path, and its type is "Native".
//
// Calls from one place share the result, which must not be changed.
func Callers(skip int) *schema.StackTrace {
	var calls callStack
	n := runtime.Callers(max(skip, 0)+2, calls[:])

	stacks.RLock()
	stack := stacks.byCalls[calls]
	stacks.RUnlock()
	if stack != nil {
		return stack
	}

	stack = resolve(calls, n)
	stacks.Lock()
	defer stacks.Unlock()
	if stacks.byCalls == nil || len(stacks.byCalls) >= maxCachedStacks {
		stacks.byCalls = make(map[callStack]*schema.StackTrace)
	}
	stacks.byCalls[calls] = stack
	return stack
}

func resolve(calls callStack, n int) *schema.StackTrace {
	stack := new(schema.StackTrace)
	frames := runtime.CallersFrames(calls[:n])
	for more := n > 0; more; {
		if len(stack.Frames) == maxFrames {
			stack.Truncated = true
			break
		}
		var f runtime.Frame
		f, more = frames.Next()
		pkg, function := splitFunction(f.Function)
		stack.Frames = append(stack.Frames, schema.Frame{
			Class: pkg, Method: function, Descriptor: "()V", Type: "Native", Line: int32(f.Line),
		})
	}
	return stack
}

// splitFunction splits a name such as "net/http.(*conn).serve" after the import path.
func splitFunction(name string) (pkg, function string) {
	dir := strings.LastIndexByte(name, '/') + 1
	base, function, ok := strings.Cut(name[dir:], ".")
	if !ok {
		return "", name
	}
	// The linker escapes dots in the last element of the path.
	return name[:dir] + strings.ReplaceAll(base, "%2e", "."), function
}
