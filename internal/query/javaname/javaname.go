// Package javaname turns the JVM's names of classes and methods into those of Java source.
// Profilers record native frames too, so any text is accepted.
package javaname

import (
	"regexp"
	"strings"
	"sync"
)

var primitives = map[byte]string{
	'Z': "boolean", 'B': "byte", 'C': "char", 'S': "short", 'I': "int", 'J': "long", 'F': "float", 'D': "double",
}

// Class turns "java/lang/String" into "java.lang.String", and "[B" into "byte[]".
func Class(name string) string {
	if strings.HasPrefix(name, "[") {
		if class, rest, ok := cutType(name); ok && rest == "" {
			return class
		}
	}
	return strings.ReplaceAll(name, "/", ".")
}

// Method returns a name such as "java.lang.String.indexOf(String, int)".
// A descriptor that is not a method's adds nothing.
func Method(class, name, descriptor string) string {
	if class != "" {
		name = Class(class) + "." + name
	}
	rest, ok := strings.CutPrefix(descriptor, "(")
	var params []string
	for ok && !strings.HasPrefix(rest, ")") {
		var param string
		param, rest, ok = cutType(rest)
		params = append(params, param[strings.LastIndexByte(param, '.')+1:])
	}
	if !ok {
		return name
	}
	return name + "(" + strings.Join(params, ", ") + ")"
}

// cutType decodes the type that begins a descriptor.
func cutType(descriptor string) (name, rest string, ok bool) {
	element := strings.TrimLeft(descriptor, "[")
	switch {
	case element == "":
		return "", "", false
	case element[0] == 'L':
		name, rest, ok = strings.Cut(element[1:], ";")
		name = strings.ReplaceAll(name, "/", ".")
	default:
		name, ok = primitives[element[0]]
		rest = element[1:]
	}
	return name + strings.Repeat("[]", len(descriptor)-len(element)), rest, ok
}

// InternalClass undoes [Class]. A name that is in the JVM's form already stays as it is.
func InternalClass(name string) string {
	switch {
	case strings.HasSuffix(name, "[]"):
		return typeDescriptor(name)
	case strings.Contains(name, "/"):
		return name
	}
	return strings.ReplaceAll(name, ".", "/")
}

var typeArguments = regexp.MustCompile(`<[^<>]*>`)

// parameter is compiled on first use: that takes a millisecond, and every reader imports this package.
var parameter = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*([\pL_$][\pL\pN_$]*(?:\.[\pL_$][\pL\pN_$]*)*(?:\[\])*)(?:\s+[\pL_$][\pL\pN_$]*)?\s*$`)
})

// Descriptor turns parameters such as "int, java.util.List<String> names" into the descriptor
// of a method that takes those and returns nothing. It returns "" if they are not parameters.
func Descriptor(parameters string) string {
	const deepestArguments = 8
	for range deepestArguments {
		parameters = typeArguments.ReplaceAllString(parameters, "")
	}
	if strings.TrimSpace(parameters) == "" {
		return "()V"
	}
	descriptor := "("
	for text := range strings.SplitSeq(strings.ReplaceAll(parameters, "...", "[]"), ",") {
		parts := parameter().FindStringSubmatch(text)
		if parts == nil {
			return ""
		}
		descriptor += typeDescriptor(parts[1])
	}
	return descriptor + ")V"
}

func typeDescriptor(name string) string {
	element := strings.TrimRight(name, "[]")
	dimensions := strings.Repeat("[", strings.Count(name[len(element):], "["))
	for code, primitive := range primitives {
		if primitive == element {
			return dimensions + string(code)
		}
	}
	return dimensions + "L" + strings.ReplaceAll(element, ".", "/") + ";"
}
