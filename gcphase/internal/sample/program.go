package sample

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jfrkit/jfrkit/schema"
)

// A method is a node in the call graph of an imagined web shop.
type method struct {
	name       string // class.method
	descriptor string
	self       int    // percentage of its time spent in the method itself
	calls      string // method names; one that is repeated is called more often
	allocates  string
}

const (
	object = "Ljava/lang/Object;"
	text   = "Ljava/lang/String;"
	call   = "(Lcom/example/shop/http/Exchange;)V"
)

var methods = []method{
	{"java/lang/Thread.run", "()V", 0, "runWorker", ""},
	{"java/util/concurrent/ThreadPoolExecutor.runWorker", "(Ljava/util/concurrent/ThreadPoolExecutor$Worker;)V", 0, "serve", ""},
	{"com/example/shop/http/Connection.serve", "()V", 1, "parseHeaders doFilter doFilter doFilter doFilter doFilter flush", "com/example/shop/http/Exchange"},
	{"com/example/shop/http/RequestParser.parseHeaders", "(Ljava/nio/ByteBuffer;)Ljava/util/Map;", 30, "substring put decodeUTF8", ""},
	{"com/example/shop/http/Connection.flush", "()V", 10, "deflate deflate getBytes", ""},
	{"com/example/shop/http/FilterChain.doFilter", call, 1, "doFilter doFilter doFilter authenticate dispatch dispatch", ""},
	{"com/example/shop/auth/TokenFilter.authenticate", call, 2, "implCompress get dispatch dispatch dispatch", "com/example/shop/auth/Session"},
	{"com/example/shop/http/Router.dispatch", call, 2, "match search search search checkout checkout", ""},
	{"com/example/shop/catalog/CatalogService.search", "(" + text + "I)Ljava/util/List;", 3, "collect collect sort query lookup writeValue", "java/util/ArrayList"},
	{"com/example/shop/order/OrderService.checkout", "(Lcom/example/shop/order/Cart;)J", 3, "price price query writeValue format", "com/example/shop/order/Order"},
	{"com/example/shop/order/PriceRules.price", "(Lcom/example/shop/order/Line;)Ljava/math/BigDecimal;", 15, "price multiply lookup", ""},
	{"com/example/shop/cache/Cache.lookup", "(" + object + ")" + object, 10, "get get query", "com/example/shop/cache/Entry"},
	{"com/example/shop/db/Repository.query", "(" + text + "[" + object + ")Ljava/util/List;", 5, "readRow readRow append", ""},
	{"com/example/shop/db/RowReader.readRow", "(Ljava/nio/ByteBuffer;)[" + object, 25, "decodeUTF8 valueOf add", "[" + object},
	{"com/example/shop/json/JsonWriter.writeValue", "(" + object + ")V", 8, "writeObject writeObject writeObject escape append", ""},
	{"com/example/shop/json/JsonWriter.writeObject", "(Ljava/util/Map;)V", 3, "writeValue", "java/util/HashMap$EntryIterator"},
	{"com/example/shop/json/JsonWriter.escape", "(" + text + ")V", 60, "append", ""},
	{"com/example/shop/catalog/Ranker.score", "(Lcom/example/shop/catalog/Product;)D", 70, "get match", ""},
	{"java/util/stream/ReferencePipeline.collect", "(Ljava/util/stream/Collector;)" + object, 3, "forEachRemaining", "java/util/stream/ReduceOps$3"},
	{"java/util/ArrayList$ArrayListSpliterator.forEachRemaining", "(Ljava/util/function/Consumer;)V", 8, "score score add", ""},
	{"java/util/TimSort.sort", "([" + object + "IILjava/util/Comparator;[" + object + "II)V", 35, "score", "java/util/TimSort"},
	{"java/util/regex/Matcher.match", "(II)Z", 100, "", ""},
	{"java/util/Formatter.format", "(" + text + "[" + object + ")Ljava/util/Formatter;", 30, "match append", "java/util/Formatter$FormatSpecifier"},
	{"java/util/HashMap.get", "(" + object + ")" + object, 5, "getNode", ""},
	{"java/util/HashMap.getNode", "(" + object + ")Ljava/util/HashMap$Node;", 60, "hashCode equals", ""},
	{"java/util/HashMap.put", "(" + object + object + ")" + object, 50, "hashCode resize", "java/util/HashMap$Node"},
	{"java/util/HashMap.resize", "()[Ljava/util/HashMap$Node;", 100, "", "[Ljava/util/HashMap$Node;"},
	{"java/util/ArrayList.add", "(" + object + ")Z", 60, "grow", ""},
	{"java/util/ArrayList.grow", "(I)[" + object, 100, "", "[" + object},
	{"java/util/Arrays.copyOfRange", "([BII)[B", 100, "", "[B"},
	{"java/util/zip/Deflater.deflate", "([BIII)I", 100, "", ""},
	{"java/lang/StringBuilder.append", "(" + text + ")Ljava/lang/StringBuilder;", 65, "copyOfRange", ""},
	{"java/lang/String.substring", "(II)" + text, 40, "copyOfRange", "java/lang/String"},
	{"java/lang/String.decodeUTF8", "([BII)" + text, 70, "copyOfRange", "java/lang/String"},
	{"java/lang/String.getBytes", "(Ljava/nio/charset/Charset;)[B", 100, "", "[B"},
	{"java/lang/String.hashCode", "()I", 100, "", ""},
	{"java/lang/String.equals", "(" + object + ")Z", 100, "", ""},
	{"java/lang/Long.valueOf", "(J)Ljava/lang/Long;", 100, "", "java/lang/Long"},
	{"java/math/BigDecimal.multiply", "(Ljava/math/BigDecimal;)Ljava/math/BigDecimal;", 100, "", "java/math/BigDecimal"},
	{"sun/security/provider/SHA2.implCompress", "([BI)V", 100, "", ""},

	// No walk reaches these, which only appear in the fixed stacks of site.go.
	{"com/example/shop/order/AuditTrail.remember", "(Lcom/example/shop/order/Order;)V", 100, "", "com/example/shop/order/AuditRecord"},
	{"com/example/shop/order/Outbox.enqueue", "(Lcom/example/shop/order/Order;)V", 100, "", "com/example/shop/order/Outbox$Node"},
	{"com/example/shop/admin/Janitor.cleanUp", call, 100, "", ""},
}

// stackDepth is where the JDK truncates a stack by default.
const stackDepth = 64

// A path is a stack, and what its innermost method allocates, if anything.
type path struct {
	stack     *schema.StackTrace
	allocates *schema.Class
}

// A program finds methods by their names without the class.
type program map[string]int

func newProgram() program {
	p := make(program)
	for i, m := range methods {
		_, name, _ := strings.Cut(m.name, ".")
		p[name] = i
	}
	return p
}

// walk follows calls from the thread's start until a method turns out to be running itself.
func (p program) walk(r *rand.Rand) path {
	var frames []schema.Frame
	for i := 0; ; {
		m := methods[i]
		callees := strings.Fields(m.calls)
		running := r.IntN(100) < m.self
		site := len(callees) + r.IntN(3)
		if !running {
			site = r.IntN(len(callees))
		}
		frames = append(frames, frame(i, site, len(frames)))
		if !running {
			i = p[callees[site]]
			continue
		}
		return newPath(frames, m)
	}
}

// newPath returns the path of frames, outermost first, that end in a method.
func newPath(frames []schema.Frame, innermost method) path {
	slices.Reverse(frames)
	p := path{stack: &schema.StackTrace{Frames: frames[:min(len(frames), stackDepth)], Truncated: len(frames) > stackDepth}}
	if innermost.allocates != "" {
		p.allocates = &schema.Class{Name: innermost.allocates}
	}
	return p
}

// frame returns the frame of a method at one of its call sites.
func frame(method, site, depth int) schema.Frame {
	m := methods[method]
	f := schema.Frame{Descriptor: m.descriptor, Type: "JIT compiled", Line: int32(40 + 23*method + 3*site), BytecodeIndex: int32(4 + 11*site)}
	f.Class, f.Method, _ = strings.Cut(m.name, ".")
	switch {
	case depth < 2:
		f.Type = "Interpreted" // entered once, and never left
	case strings.HasPrefix(f.Class, "java/lang/"):
		f.Type = "Inlined"
	}
	return f
}
