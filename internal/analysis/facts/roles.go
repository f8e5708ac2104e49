package facts

import (
	"math"
	"strconv"
	"strings"

	"github.com/jfrkit/jfrkit/internal/format/wire"
	"github.com/jfrkit/jfrkit/internal/query/group"
	"github.com/jfrkit/jfrkit/internal/query/table"
	"github.com/jfrkit/jfrkit/internal/query/value"
)

// The terms that the profiles need besides those of package group.
const (
	activityTerm  = "$activity"
	rootTerm      = "$root"
	peerTerm      = "$peer"
	awaitedTerm   = "$awaited"
	allocatedTerm = "$allocated"
)

// What a stack trace can show a thread to be doing, as [Site.Role].
const (
	Throwing         = "throwing"
	DefiningClass    = "defining a class"
	ReadingStacks    = "reading stacks"
	AllocatingBuffer = "allocating a direct buffer"
	Compressing      = "compressing"
	AwaitingWork     = "awaiting work"
	Recording        = "recording"
	Calling          = "calling a server"
)

// landmarks are beginnings of a class and method, as the JVM spells them. The innermost on a stack decides.
var landmarks = []struct{ prefix, role string }{
	{"java/lang/Throwable.", Throwing},
	{"java/lang/ClassLoader.defineClass", DefiningClass},
	{"java/lang/reflect/Proxy$ProxyBuilder.", DefiningClass},
	{"java/lang/Thread.getAllStackTraces", ReadingStacks},
	{"java/lang/Thread.dumpThreads", ReadingStacks},
	{"sun/management/ThreadImpl.", ReadingStacks},
	{"java/nio/ByteBuffer.allocateDirect", AllocatingBuffer},
	{"java/util/zip/Deflater.", Compressing},
	{"java/util/zip/Inflater.", Compressing},
	{"jdk/jfr/internal/", Recording},

	// Threads that share a queue, a listening socket or a selector line up at its lock while there is nothing to do.
	{"java/util/concurrent/ThreadPoolExecutor.getTask", AwaitingWork},
	{"java/util/concurrent/LinkedBlockingQueue.take", AwaitingWork},
	{"java/util/concurrent/LinkedBlockingQueue.poll", AwaitingWork},
	{"java/util/concurrent/ArrayBlockingQueue.take", AwaitingWork},
	{"java/util/concurrent/ArrayBlockingQueue.poll", AwaitingWork},
	{"sun/nio/ch/ServerSocketChannelImpl.accept", AwaitingWork},
	{"sun/nio/ch/ServerSocketChannelImpl.blockingAccept", AwaitingWork},
	{"java/net/ServerSocket.accept", AwaitingWork},
	{"java/net/DatagramSocket.receive", AwaitingWork},
	{"sun/nio/ch/SelectorImpl.lockAndDoSelect", AwaitingWork},

	// Clients that send a request, and read its answer on the same thread.
	{"sun/net/www/http/HttpClient.", Calling},
	{"org/apache/http/impl/execchain/", Calling},
	{"org/apache/hc/client5/", Calling},
	{"okhttp3/internal/http/", Calling},
	{"com/mongodb/internal/operation/", Calling},
	{"redis/clients/jedis/Connection.executeCommand", Calling},
	{"sun/rmi/server/UnicastRef.invoke", Calling},
	{"org/apache/derby/client/am/", Calling},
}

func roleOf(class, method string) string {
	name := strings.ReplaceAll(class, ".", "/") + "." + method
	for _, l := range landmarks {
		if strings.HasPrefix(name, l.prefix) {
			return l.role
		}
	}
	if strings.Contains(name, "/jdbc") && !strings.Contains(name, "/server/") {
		return Calling
	}
	return ""
}

func bindActivity(s *group.Scope, t *wire.Type) *group.Reading {
	// What a sample is doing shows near the top of its stack. What a wait is for may not, but waits are few.
	depth := 12
	if t.Duration != nil && !strings.HasSuffix(t.Name, "Sample") {
		depth = math.MaxInt
	}
	stack, roles := value.Compile(t, "stackTrace"), make(map[int]string) // by the position of a method
	return group.TextOf(stack, func(p int) string {
		for frame := range s.Frames(s.Stack(s.Get(stack, p)), depth) {
			role, known := roles[frame.Method.Pos]
			if !known {
				class := s.Member(s.Member(frame.Method, "type"), "name")
				role = roleOf(s.ShortText(class), s.ShortText(s.Member(frame.Method, "name")))
				roles[frame.Method.Pos] = role
			}
			if role != "" {
				return role
			}
		}
		return ""
	})
}

// bindPeer names the file or the other end of a socket. It leaves out a port that the system chose, as a client's is.
func bindPeer(s *group.Scope, t *wire.Type) *group.Reading {
	const firstEphemeralPort = 32768
	name, host, port := value.Compile(t, "path", "address"), value.Compile(t, "host"), value.Compile(t, "port")
	return group.TextOf(name, func(p int) string {
		peer := s.ShortText(s.Get(host, p))
		if peer == "" {
			peer = s.ShortText(s.Get(name, p))
		}
		if n := s.Int(s.Get(port, p)); n > 0 && n < firstEphemeralPort {
			peer += ":" + strconv.FormatInt(n, 10)
		}
		return peer
	}, host, port)
}

// bindAwaited tells the I/O that holds up work. A read from a socket, a pipe or a device may just be waiting for some.
func (s *subject) bindAwaited(scope *group.Scope, t *wire.Type) *group.Reading {
	path := value.Compile(t, "path")
	return &group.Reading{Column: table.Column{Kind: table.Bool}, Cell: func(p int) table.Cell {
		switch t.Modern {
		case "jdk.SocketRead":
			return table.BoolCell(s.requests.awaited[p])
		case "jdk.FileRead":
			file := scope.ShortText(scope.Get(path, p))
			return table.BoolCell(file != "" && !strings.HasPrefix(file, "/dev/"))
		}
		return table.BoolCell(true)
	}}
}

func bindAllocated(s *group.Scope, t *wire.Type) *group.Reading {
	when := value.Compile(t, "allocationTime")
	if when == nil {
		return nil
	}
	return &group.Reading{Column: table.Column{Kind: table.Int}, Cell: func(p int) table.Cell {
		return table.IntCell(value.Nanos(s.Time(s.Get(when, p))))
	}}
}
