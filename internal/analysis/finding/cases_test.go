package finding

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
	"github.com/jfrkit/jfrkit/jfrtest"
)

const mib = 1 << 20

func event(name string, second float64, values string, args ...any) string {
	if !strings.Contains(name, ".") {
		name = "jdk." + name
	}
	return fmt.Sprintf(`{"type":%q,"values":{"startTime":"%v",%s}}`+"\n", name, time.Duration(second*1e9), fmt.Sprintf(values, args...))
}

func each(n int, line func(i int) string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(line(i))
	}
	return b.String()
}

// machine is a minute of a JVM with 4 CPUs and a heap of 1 GiB, under the given loads.
func machine(own, all float64) string {
	return event("CPUInformation", 0, `"hwThreads":4`) + event("GCHeapConfiguration", 0, `"maxSize":%d`, 1024*mib) +
		each(61, func(i int) string { return event("CPULoad", float64(i), `"jvmUser":%v,"machineTotal":%v`, own, all) })
}

func collection(id int, second float64, name, cause string, pause time.Duration, before, after int) string {
	return event("GarbageCollection", second, `"duration":"%v","gcId":%d,"name":%q,"cause":%q`, pause, id, name, cause) +
		event("GCPhasePause", second, `"duration":"%v","gcId":%d,"name":"GC Pause"`, pause, id) +
		event("GCHeapSummary", second, `"gcId":%d,"when":"Before GC","heapUsed":%d`, id, before*mib) +
		event("GCHeapSummary", second+pause.Seconds(), `"gcId":%d,"when":"After GC","heapUsed":%d`, id, after*mib)
}

// liveSet has short collections at even intervals in a minute, which leave that many MiB.
func liveSet(name string, left ...int) string {
	return each(len(left), func(i int) string {
		return collection(i, 59*float64(i+1)/float64(len(left)), name, "G1 Evacuation Pause", time.Millisecond, left[i]+100, left[i])
	})
}

func gauge(name, field string, value func(second int) int) string {
	return each(61, func(i int) string { return event(name, float64(i), `%q:%d`, field, value(i)) })
}

// waits has one thread wait for half of each second.
func waits(name, values string, stack ...string) string {
	frames, _ := json.Marshal(append(stack, "app.Api.handle:7"))
	return each(60, func(i int) string {
		return event(name, float64(i)+0.1, `"duration":"500ms","eventThread":"worker","stackTrace":%s,%s`, frames, values)
	})
}

func requests(thread string, d time.Duration) string {
	return each(60, func(i int) string {
		return event("app.Request", float64(i), `"duration":"%v","eventThread":%q`, d, thread)
	})
}

func oldObjects(classes int) string {
	return each(60, func(i int) string {
		return event("OldObjectSample", 60, `"allocationTime":"%ds","object":{"type":"app.Kind%d"}`, i, i%classes)
	})
}

func outOfMemoryError(stack ...string) string {
	frames, _ := json.Marshal(append([]string{"java.lang.Throwable.<init>:1", "java.lang.OutOfMemoryError.<init>:1"}, stack...))
	return event("JavaExceptionThrow", 5, `"thrownClass":"java.lang.OutOfMemoryError","stackTrace":%s`, frames)
}

func TestCases(t *testing.T) {
	const lock, condition = `"parkedClass":"java.util.concurrent.locks.ReentrantLock$NonfairSync"`, `"parkedClass":"java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject"`
	idle, rising := machine(0.1, 0.1), liveSet("G1Full", 100, 150, 200, 250, 300, 350)
	throttled := func(slices int) string {
		return each(3, func(i int) string {
			return event("ContainerCPUThrottling", float64(30*i), `"cpuElapsedSlices":%d,"cpuThrottledSlices":%d,"cpuThrottledTime":"%dms"`, 9000+300*i, 5000+slices*i, 70000+100*slices*i)
		})
	}
	container := event("ContainerConfiguration", 0, `"memoryLimit":%d`, 2048*mib)
	for name, c := range map[string]struct {
		text string
		want answer
	}{
		"leak": {idle + rising, warning("memory-leak", "none", "from 100 to 350 MiB", "in 2m13s")},
		"leak of a class of its own": {idle + rising + oldObjects(1) + each(9, func(i int) string {
			return event("ObjectAllocationInNewTLAB", 1, `"objectClass":"app.Kind%d","tlabSize":%d,"stackTrace":["app.Maker%[1]d.make:3"]`, i, 1000+i)
		}), warning("memory-leak", "app.Maker0.make")},
		"cache that has filled":      {idle + liveSet("G1Full", 100, 150, 200, 250, 300, 350, 400, 401, 400, 401), answer{}},
		"live set that wanders":      {idle + liveSet("G1Full", 100, 160, 120, 180, 170), answer{}},
		"rise over young pauses":     {idle + liveSet("G1New", 100, 150, 200, 250, 300, 350), note("memory-leak", "none", "no old collection")},
		"rise that is far from full": {idle + event("GCHeapConfiguration", 1, `"maxSize":%d`, 1<<40) + rising, note("memory-leak", "none", "too far off")},
		"rise of many kinds":         {idle + rising + oldObjects(20), note("memory-leak", "none", "many kinds")},
		"rise while classes load":    {idle + rising + gauge("ClassLoadingStatistics", "loadedClassCount", func(s int) int { return 1000 + 200*s }), note("memory-leak", "none", "loading classes")},
		"full but calm heap":         {idle + liveSet("G1Full", 900, 901, 900, 901, 900), note("heap-too-small", "none", "costs little")},

		"one long pause": {idle + collection(1, 5, "G1Full", "G1 Compaction Pause", time.Second, 900, 100), warning("gc-pauses", "none", "full-gc")},
		"one bad minute in an hour": {idle + event("CPULoad", 3600, `"jvmUser":0`) + each(200, func(i int) string {
			return collection(i, 600+float64(i)/4, "G1New", "G1 Evacuation Pause", 150*time.Millisecond, 200, 100)
		}), warning("gc-pauses", "none", "50% of the worst minute")},
		"one call of System.gc": {collection(1, 0, "G1Full", "System.gc()", 100*time.Millisecond, 200, 100) + event("CPULoad", 3, `"jvmUser":0`), note("system-gc", "none")},

		"throttled container":      {idle + throttled(150), warning("cpu-starved", "none", "50% of its periods", "30.0 s")},
		"container throttled once": {idle + throttled(0), answer{}},
		"crowded host":             {machine(0.2, 1), warning("cpu-starved", "none", "other processes took 80%")},
		"asleep on a crowded host": {machine(0.01, 1), note("cpu-starved", "none")},
		"busy JVM":                 {machine(0.98, 1), answer{}},

		"container nearly full":   {idle + container + gauge("ResidentSetSize", "size", func(int) int { return 2000 * mib }), warning("low-memory", "none", "the container's limit is 2.0 GiB")},
		"container full of cache": {idle + container + gauge("ContainerMemoryUsage", "memoryUsage", func(int) int { return 2047 * mib }), answer{}},
		"heap beyond the limit":   {idle + event("ContainerConfiguration", 0, `"memoryLimit":%d`, 512*mib), note("low-memory", "none", "may grow to 1.0 GiB")},
		"swapping":                {idle + container + gauge("SwapSpace", "freeSize", func(s int) int { return (1000 - 10*s) * mib }), note("low-memory", "none", "600 MiB")},
		"native leak":             {idle + event("PhysicalMemory", 0, `"totalSize":%d`, 8<<30) + gauge("ResidentSetSize", "size", func(s int) int { return (100 + 40*s) * mib }), warning("native-memory", "none", "outside the heap")},
		"heap that grows between collections": {idle + container + event("GCHeapConfiguration", 1, `"maxSize":%d`, 1900*mib) +
			gauge("ResidentSetSize", "size", func(s int) int { return (100 + 28*s) * mib }) + event("GCHeapSummary", 1, `"heapSpace":{"committedSize":%d}`, 128*mib) +
			event("ObjectAllocationInNewTLAB", 30, `"tlabSize":%d`, 1800*mib), answer{}},
		"heap being touched": {idle + container + gauge("ResidentSetSize", "size", func(s int) int { return (100 + 15*s) * mib }), answer{}},
		"direct buffers": {idle + liveSet("G1New", 10, 10, 10) + each(13, func(i int) string {
			return event("DirectBufferStatistics", float64(5*i), `"maxCapacity":%d,"memoryUsed":%d`, 1024*mib, 30*i*mib)
		}), warning("native-memory", "none", "Direct buffers", "6.0 MiB/s")},
		"tracked native memory": {idle + container + each(13, func(i int) string {
			return event("NativeMemoryUsage", float64(5*i), `"type":"Other","committed":%d`, 30*i*mib) + event("NativeMemoryUsage", float64(5*i), `"type":"Java Heap","committed":%d`, 60*i*mib)
		}), warning("native-memory", "none", `"Other"`)},
		"metaspace ran out": {idle + event("MetaspaceOOM", 5, `"stackTrace":["app.Scripts.load:4"]`) + liveSet("G1New", 10), answer{first: "warning metaspace", says: []string{"ran out"}}},
		"exit on OOM":       {idle + event("DumpReason", 60, `"reason":"Out of Memory"`) + liveSet("G1New", 10), warning("out-of-memory", "none", "60.0 s into")},

		"no room for a buffer":     {idle + liveSet("G1New", 10) + outOfMemoryError("java.nio.Bits.reserveMemory:1", "app.Pool.grow:4"), warning("out-of-memory", "app.Pool.grow")},
		"error kept ready":         {idle + liveSet("G1New", 10) + outOfMemoryError("app.Errors.<clinit>:4"), answer{}},
		"application's own error":  {idle + liveSet("G1New", 10) + outOfMemoryError("app.Pool.grow:4"), note("out-of-memory", "app.Pool.grow", "kept ready")},
		"error made by reflection": {idle + liveSet("G1New", 10) + outOfMemoryError("java.lang.reflect.Constructor.newInstance:1", "app.Beans.make:4"), note("out-of-memory", "app.Beans.make")},

		"lock":                  {idle + waits("ThreadPark", lock), warning("lock-contention", "app.Api.handle", "30.0 s", "60 waits")},
		"lock on full CPUs":     {machine(0.98, 1) + waits("ThreadPark", lock), note("lock-contention", "app.Api.handle", "CPUs were all busy")},
		"idle pool":             {idle + waits("ThreadPark", condition), answer{}},
		"acceptors in line":     {idle + waits("ThreadPark", lock, "sun.nio.ch.ServerSocketChannelImpl.accept:1"), answer{}},
		"slow disk":             {idle + waits("FileForce", `"path":"wal"`), warning("slow-io", "app.Api.handle", "wal")},
		"standard input":        {idle + waits("FileRead", `"bytesRead":1`), note("slow-io", "app.Api.handle", "do not tell")},
		"slow database":         {idle + waits("SocketRead", `"host":"db","port":5432`, "org.postgresql.jdbc.PgStatement.execute:1"), warning("slow-io", "execute", "db:5432")},
		"read within a request": {idle + waits("SocketRead", `"host":"bank"`) + requests("worker", 700*time.Millisecond), warning("slow-io", "app.Api.handle")},
		"read between requests": {idle + waits("SocketRead", `"host":"bank"`) + requests("worker", 50*time.Millisecond), note("slow-io", "app.Api.handle", "do not tell")},
		"read beside a request": {idle + waits("SocketRead", `"host":"bank"`) + requests("other", 700*time.Millisecond), note("slow-io", "app.Api.handle", "do not tell")},

		"exceptions counted only": {idle + gauge("ExceptionStatistics", "throwables", func(s int) int { return 20000 * s }), warning("exceptions", "none", "20,000 exceptions a second")},
		"exceptions long ago":     {idle + gauge("ExceptionStatistics", "throwables", func(s int) int { return 1e9 + s }), answer{}},
		"threads pile up":         {idle + gauge("JavaThreadStatistics", "activeCount", func(s int) int { return 20 + 5*s }), warning("thread-growth", "none", "from 20 to 320")},
		"pool that has filled":    {idle + gauge("JavaThreadStatistics", "activeCount", func(s int) int { return min(20+5*s, 220) }), answer{}},
		"a thread for each task":  {idle + gauge("JavaThreadStatistics", "accumulatedCount", func(s int) int { return 900 * s }), warning("thread-growth", "none", "900 threads a second")},
		"requests in stops": {idle + collection(1, 5, "G1New", "G1 Evacuation Pause", 150*time.Millisecond, 200, 100) + event("app.Request", 4.95, `"duration":"200ms"`) +
			each(99, func(i int) string { return event("app.Request", 10+float64(i)/2, `"duration":"1ms"`) }),
			warning("slow-requests", "none", "100 events of app.Request: median 1.00 ms", "slowest 1 spent 75%")},

		"full code cache": {idle + event("CodeCacheFull", 5, `"fullCount":1`), warning("code-cache", "none", "once")},
		"stuck trap": {idle + each(300, func(i int) string {
			return event("Deoptimization", float64(i)/5, `"method":"app.Rules.apply","reason":"unstable_if","stackTrace":["app.Rules.apply:9"]`)
		}), note("deoptimization", "app.Rules.apply", "300 times")},
		"warm-up traps": {idle + each(3000, func(i int) string {
			return event("Deoptimization", 1, `"method":"app.C%d.m","reason":"unstable_if","stackTrace":["app.Rules.apply:9"]`, i%100)
		}), answer{}},
		"too many GC threads": {idle + event("GCConfiguration", 0, `"parallelGCThreads":16`), note("jvm-options", "none", "is 16, but the JVM has 4 CPUs")},
		"heap just too large": {idle + event("GCConfiguration", 0, `"parallelGCThreads":4`) + event("GCHeapConfiguration", 1, `"maxSize":%d`, 33<<30), note("jvm-options", "none", "compressed pointers")},
		"lost events":         {idle + event("DataLoss", 5, `"amount":%d`, 3*mib), note("recording", "none", "3.0 MiB")},
		"the recorder's stop": {idle + event("ExecuteVMOperation", 59.4, `"duration":"600ms","operation":"JFROldObject","safepoint":true`), warning("recording", "none", "JFROldObject")},
	} {
		t.Run(name, func(t *testing.T) {
			r := analyze(t, readtest.Bytes(t, jfrtest.RecordText(t, c.text)), Scope{})
			c.want.check(t, r)
			if c.want.first == "" && len(r.Findings) > 0 {
				t.Errorf("want not even a note, got: %s", r.Findings[0].Summary)
			}
		})
	}
}

func TestSecretsAreNamedButNeverShown(t *testing.T) {
	setting := func(name, key, value string) string { return event(name, 0, `"key":%q,"value":%q`, key, value) }
	text := machine(0, 0) + setting("InitialEnvironmentVariable", "AWS_SECRET_ACCESS_KEY", "hush1") + setting("InitialEnvironmentVariable", "DB", "postgres://app:hush2@db/x") +
		setting("InitialEnvironmentVariable", "PWD", "/srv") + setting("InitialSystemProperty", "token.file", "/run/token") + setting("InitialSystemProperty", "admin.password", "") +
		event("JVMInformation", 0, `"jvmArguments":"-Xmx1g -Dapi.key=hush3","javaArguments":"app.Main --password hush4 hush5password=x"`)
	r := analyze(t, readtest.Bytes(t, jfrtest.RecordText(t, text)), Scope{})
	note("secrets", "none", "AWS_SECRET_ACCESS_KEY", "variable DB", "api.key", "--password").check(t, r)
	all, err := json.Marshal(r)
	testenv.Must(t, err)
	for _, unwanted := range []string{"hush", "PWD", "token.file", "admin.password"} {
		if strings.Contains(string(all), unwanted) {
			t.Errorf("%q is in %s", unwanted, all)
		}
	}
}

func TestWindowCutsWhatIsJudged(t *testing.T) {
	recording := jfrtest.RecordText(t, machine(0.1, 0.1)+collection(1, 5, "G1Full", "G1 Compaction Pause", 2*time.Second, 900, 100))
	for from, want := range map[string]answer{"6s": warning("gc-pauses", "none", "1.00 of 54.0 s"), "8s": {}} {
		var scope Scope
		testenv.Must(t, scope.Window.From.Set(from))
		want.check(t, analyze(t, readtest.Bytes(t, recording), scope))
	}
}

func TestWhatCouldNotBeCheckedIsSaid(t *testing.T) {
	off := event("ActiveSetting", 0, `"id":"jdk.JavaMonitorEnter","name":"enabled","value":"false"`) + event("ActiveSetting", 0, `"id":"jdk.FileRead","name":"enabled","value":"true"`)
	jvm := analyze(t, readtest.Bytes(t, jfrtest.RecordText(t, machine(0, 0)+off)), Scope{}).JVMs[0]
	if !slices.Contains(jvm.Checked, "slow-io") || !slices.ContainsFunc(jvm.Unchecked, func(u Unchecked) bool { return u.ID == "lock-contention" }) ||
		!strings.Contains(jvm.Verdict(0), "most checks could not be made") {
		t.Errorf("got %+v: %s", jvm, jvm.Verdict(0))
	}
}
