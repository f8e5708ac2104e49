package finding

import (
	"cmp"
	"flag"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jfrkit/jfrkit/internal/testing/readtest"
	"github.com/jfrkit/jfrkit/internal/testing/testenv"
)

var planted = flag.Bool("planted", false, "record the planted problems anew, which takes six minutes of an idle machine")

// TestPlanted runs real JVMs, so its answers hold only where nothing else competes for the CPUs.
func TestPlanted(t *testing.T) {
	if !*planted {
		t.Skip("needs -planted")
	}
	const g1, parallel, serial, zgc, shenandoah = "-XX:+UseG1GC ", "-XX:+UseParallelGC ", "-XX:+UseSerialGC ", "-XX:+UseZGC ", "-XX:+UseShenandoahGC "
	dir, source := t.TempDir(), filepath.Join(testenv.Root(), "testdata", "workloads", "Planted.java")
	testenv.Run(t, testenv.JDK(t, 17, "javac"), "-d", dir, source)
	for _, c := range []struct {
		run      string // the problem, and the seconds
		jdk      int
		flags    string
		settings string
		want     answer
	}{
		{"healthy 8", 17, parallel + "-Xmx256m", "", answer{}},
		{"healthy 8", 25, shenandoah + "-Xmx256m", "profile", answer{}},
		{"idle-pool 8", 21, g1 + "-Xmx256m", "profile", answer{}},
		{"cache 12", 25, zgc + "-Xmx256m", "", answer{}},
		{"busy 6", 25, g1, "", note("hot-method", "Solver.run")},
		{"regex 6", 17, g1, "profile", note("hot-method", "Search.matches")},
		{"leak 14", 17, g1 + "-Xmx160m", "profile,path-to-gc-roots=true", warning("memory-leak", "Audit.keep", "Audit.TRAIL")},
		{"leak 14", 25, shenandoah + "-Xmx256m", "profile", warning("memory-leak", "none")},
		{"tight-heap 8", 17, parallel + "-Xmx125m -Xmn20m", "", warning("heap-too-small", "")},
		{"tight-heap 8", 21, zgc + "-XX:+ZGenerational -Xmx128m", "", warning("heap-too-small", "", "allocation-stall")},
		{"promotion 8", 17, serial + "-Xmx256m -Xmn16m", "", warning("premature-promotion", "Outbox.add")},
		{"allocation 6", 17, parallel + "-Xmx64m", "", warning("allocation-rate", "Totals.box")},
		{"allocation 6", 25, zgc + "-Xmx64m", "", answer{first: "warning allocation-stall", site: "Totals.box"}},
		{"humongous 6", 17, g1 + "-Xmx128m", "", warning("humongous", "Images.scale")},
		{"classes 8", 21, parallel + "-Xmx256m -XX:MaxMetaspaceSize=32m", "", warning("metaspace", "Scripts.compile")},
		{"class-leak 12", 17, g1 + "-Xmx256m -XX:MaxMetaspaceSize=64m", "profile", warning("metaspace", "Scripts.compile", "pile up")},
		{"metaspace-full 8", 21, g1 + "-Xmx256m -XX:MaxMetaspaceSize=32m", "", answer{first: "warning metaspace", site: "Scripts.compile", says: []string{"ran out"}}},
		{"out-of-memory 6", 25, serial + "-Xmx64m", "default,jdk.AllocationRequiringGC#enabled=true", warning("out-of-memory", "Reports.build")},
		{"buffers 32", 17, g1 + "-Xmx128m -XX:MaxDirectMemorySize=1g", "", warning("native-memory", "", "Direct buffers")},
		{"native-leak 12", 25, g1 + "-Xmx64m", "", warning("native-memory", "none", "outside the heap")},
		{"long-pauses 8", 21, g1 + "-Xmx1g", "", answer{first: "warning gc-pauses"}},
		{"system-gc 8", 17, parallel + "-Xmx512m", "", warning("system-gc", "Cache.trim")},
		{"gc-locker 8", 17, serial + "-Xmx256m", "profile", warning("gc-locker", "Backup.squeeze")},
		{"safepoint 8", 21, serial + "-Xmx64m", "", warning("slow-safepoint", "none")},
		{"stack-dumps 8", 17, g1 + "-Xmx256m", "", warning("vm-operation", "Watchdog.look")},
		{"lock 6", 17, g1, "", warning("lock-contention", "Basket.update")},
		{"exceptions 6", 17, g1 + "-Xmx256m", "", warning("exceptions", "Lookup.find")},
		{"exceptions 6", 25, parallel + "-Xmx256m", "", warning("exceptions", "Lookup.find")},
		{"pinned 6", 21, g1, "profile", warning("pinned-threads", "Driver.query")},
		{"slow-io 6", 21, g1, "", warning("slow-io", "Payments.charge")},
		{"slow-disk 5", 17, g1, "", warning("slow-io", "Journal.append")},
		{"threads 15", 17, g1, "", warning("thread-growth", "Planted.daemon", "Mailer.send")},
		{"compile 12", 17, g1 + "-Xmx256m -XX:ReservedCodeCacheSize=4m", "", warning("code-cache", "none")},
		{"deoptimization 7", 21, g1 + "-XX:PerMethodRecompilationCutoff=3 -XX:CompileCommand=dontinline,*Rules::apply", "profile", warning("deoptimization", "Rules.apply")},
	} {
		t.Run(c.run, func(t *testing.T) {
			// The events that describe the machine stay out, as a failure would print them.
			record := "-XX:StartFlightRecording:filename=out.jfr,jdk.InitialEnvironmentVariable#enabled=false,settings=" + cmp.Or(c.settings, "default")
			java := exec.Command(testenv.JDK(t, c.jdk, "java"), append(strings.Fields(c.flags+" "+record+" -cp . shop.Planted "+c.run), source)...)
			java.Dir = dir
			if out, err := java.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			c.want.check(t, analyze(t, readtest.File(t, filepath.Join(dir, "out.jfr")), Scope{}))
		})
	}
}
