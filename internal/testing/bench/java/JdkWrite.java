import java.nio.file.*;
import jdk.jfr.*;

/** The JDK's own recorder committing events shaped like jdk.GCPhaseParallel. */
public class JdkWrite {
    @StackTrace(false)
    static class Phase extends Event {
        @Unsigned int gcId;
        @Unsigned int gcWorkerId;
        String name;
    }

    static final String[] NAMES = {"ExtRootScan", "ScanHR", "ObjCopy", "Termination"};

    static void commit(int count) {
        for (int i = 0; i < count; i++) {
            Phase event = new Phase();
            event.begin();
            event.gcId = i >> 8;
            event.gcWorkerId = i & 7;
            event.name = NAMES[i & 3];
            event.commit();
        }
    }

    public static void main(String[] args) throws Exception {
        int count = Integer.parseInt(args[0]);
        try (Recording warmUp = new Recording()) {
            warmUp.start();
            for (int i = 0; i < 100; i++) commit(20_000);
        }
        try (Recording r = new Recording()) {
            r.start();
            long start = System.nanoTime();
            commit(count);
            long elapsed = System.nanoTime() - start;
            r.stop();
            r.dump(Path.of(args[1]));
            System.out.printf("%.1f ns/event%n", (double) elapsed / count);
        }
    }
}
