package eventtext

import (
	"fmt"
	"slices"
)

// A stackCensus looks for signs that the printed stacks in a text were cut, of which printing leaves no mark.
type stackCensus struct {
	all   int
	depth int // the greatest
	loose int // the stacks of that depth that end in the midst of a thread's calls
}

// defaultDepth is where "jfrdump print" and "jfr print" cut.
const defaultDepth = 5

// entryPoints are the methods in which threads begin.
var entryPoints = []string{"main", "run", "enter", "premain", "<clinit>"}

func (s *stackCensus) add(stack *node) {
	frames := stack.member("frames")
	if frames == nil {
		return
	}
	s.all++
	depth := len(frames.children)
	if depth > s.depth {
		s.depth, s.loose = depth, 0
	}
	if depth < s.depth {
		return
	}
	if depth == 0 || !slices.Contains(entryPoints, methodName(&frames.children[depth-1])) {
		s.loose++
	}
}

func methodName(frame *node) string {
	if method := frame.member("method"); method != nil && method.member("name") != nil {
		return method.member("name").text
	}
	return ""
}

// warning returns what to tell the user, or "". Whole stacks vary in depth, up to the JVM's own limit of 64
// or more. So at any depth but the default, it takes many stacks that end at just that depth.
func (s *stackCensus) warning() string {
	const jvmLimit, fewest = 64, 10
	piledUp := s.depth < jvmLimit && s.loose >= max(s.all/4, fewest)
	if s.loose == 0 || s.depth != defaultDepth && !piledUp {
		return ""
	}
	return fmt.Sprintf("the stacks look cut, since none has more than %d frames: print them with --stack-depth all", s.depth)
}
