package gostruct

import (
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// A namespace hands out Go names, each once. It counts how often each was asked for.
type namespace map[string]int

func (n namespace) unique(name string) string {
	for n[name]++; n[name] > 1; n[name]++ {
		name += "_" + strconv.Itoa(n[name])
	}
	return name
}

// typeName returns the last part of a dotted name or, if that is taken, all its parts.
func (n namespace) typeName(dotted string) string {
	if name := exported(dotted[strings.LastIndexByte(dotted, '.')+1:]); n[name] == 0 {
		return n.unique(name)
	}
	return n.unique(exported(dotted))
}

var (
	word        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\p{Lu}*[\p{Ll}\p{Lo}\p{Nd}]+|\p{Lu}+`) })
	initialisms = strings.Fields("BCI CPU GC HTTP ID IO IP JDK JIT JNI JVM OS PID TLAB URI URL VM")
)

// exported turns a name such as gcId or bytes-read into GCID or BytesRead.
func exported(name string) string {
	var b strings.Builder
	for _, w := range word().FindAllString(name, -1) {
		if upper := strings.ToUpper(w); slices.Contains(initialisms, upper) {
			w = upper
		}
		letters := []rune(w)
		letters[0] = unicode.ToUpper(letters[0])
		b.WriteString(string(letters))
	}
	if !token.IsExported(b.String()) {
		return "X" + b.String()
	}
	return b.String()
}
