package value

import (
	"math"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/javaname"
)

// Sites finds the application's frames in the stack traces of one chunk. A site is the innermost of them:
// the place that the application's author can change, where the top frame is mostly in the JDK.
type Sites struct {
	r        *Reader
	prefixes []string
	methods  map[int]methodRole // by position

	overHides bool // Datadog's profiler marks methods as hidden that are not
}

type methodRole struct {
	application bool
	constructs  string // the class, if the method is a constructor
}

// NewSites returns a finder for which the application is the classes whose
// names begin with one of the prefixes or, without any, all that is not the JDK's.
func NewSites(r *Reader, prefixes []string) *Sites {
	byDatadog := slices.ContainsFunc(r.Meta.Types, func(t *wire.Type) bool { return t.Name == "datadog.ExecutionSample" })
	return &Sites{r, prefixes, make(map[int]methodRole), byDatadog}
}

// Find returns the first frames of the application in s, as many as there is room for.
// If the stack is that of an exception being made, thrown may name its class.
func (f *Sites) Find(s Stack, thrown string, room []Frame) []Frame {
	found := room[:0]
	makingException := false
	for frame := range f.r.Frames(s, math.MaxInt) {
		role := f.role(frame.Method)
		switch class := role.constructs; {
		case class == "java.lang.Throwable" || class == "java.lang.Error" || class == "java.lang.Exception":
			makingException = true
			continue
		case makingException && class != "" && class == thrown:
			found = found[:0] // the frames so far were the constructors of its superclasses, whatever their names
			continue
		case makingException && namedLikeException(class):
			continue
		case class == "":
			makingException = false
		}
		if role.application && len(found) < len(room) {
			found = append(found, frame)
		}
		if len(found) == len(room) && !makingException {
			break
		}
	}
	return found
}

// IsApplication reports whether a method can be a site.
func (f *Sites) IsApplication(method wire.Value) bool { return f.role(method).application }

func namedLikeException(class string) bool {
	return strings.HasSuffix(class, "Exception") || strings.HasSuffix(class, "Error") || strings.HasSuffix(class, "Throwable")
}

func (f *Sites) role(method wire.Value) methodRole {
	role, known := f.methods[method.Pos]
	if !known && method.Field != nil {
		r := f.r
		class := r.Member(method, "type")
		name := javaname.Class(r.ShortText(r.Member(class, "name")))
		if r.ShortText(r.Member(method, "name")) == "<init>" {
			role.constructs = name
		}
		isJava := !Method{Class: name, Descriptor: r.ShortText(r.Member(method, "descriptor"))}.IsNative()
		// Profilers do not mark the classes that the JVM makes for lambdas.
		hidden := r.Bool(r.Member(method, "hidden")) && !f.overHides || strings.Contains(name, "$$Lambda")
		role.application = isJava && !hidden && f.isApplication(name, r.Member(class, "classLoader"))
		f.methods[method.Pos] = role
	}
	return role
}

var (
	// onlyJDK are packages that are the JDK's whichever loader has them, as with the code that it generates for reflection.
	onlyJDK = []string{"java.", "jdk.internal.", "jdk.proxy", "sun.reflect.", "com.sun.proxy."}

	// mostlyJDK are packages that also hold libraries such as javax.servlet, and programs such as javac.
	mostlyJDK = []string{"javax.", "jdk.", "sun.", "com.sun.", "org.w3c.dom.", "org.xml.sax."}
)

func (f *Sites) isApplication(class string, loader wire.Value) bool {
	within := func(prefixes []string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(class, prefix) })
	}
	switch {
	case len(f.prefixes) > 0:
		return within(f.prefixes)
	case within(onlyJDK):
		return false
	case within(mostlyJDK):
		// The boot loader has no class, and profilers record no loader.
		kind := f.r.ShortText(f.r.Member(f.r.Member(loader, "type"), "name"))
		return kind != "" && !strings.HasSuffix(kind, "$PlatformClassLoader") && !strings.HasSuffix(kind, "$ExtClassLoader")
	}
	return true
}
