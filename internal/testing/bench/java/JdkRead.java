import java.nio.file.*;
import jdk.jfr.consumer.*;

/** The JDK's reader at its fastest (unordered, objects reused) on the two reading jobs. */
public class JdkRead {
    static long events, checksum;

    public static void main(String[] args) throws Exception {
        try (EventStream stream = EventStream.openFile(Path.of(args[1]))) {
            stream.setOrdered(false);
            stream.setReuse(true);
            if (args[0].equals("phases")) {
                stream.onEvent("jdk.GCPhaseParallel", e -> {
                    events++;
                    checksum += e.getLong("gcId") + e.getLong("gcWorkerId") + e.getString("name").length();
                    checksum += e.getDuration().isNegative() ? 1 : 0;
                });
            } else {
                stream.onEvent("jdk.ObjectAllocationInNewTLAB", e -> {
                    events++;
                    checksum += e.getLong("allocationSize");
                    RecordedStackTrace stack = e.getStackTrace();
                    if (stack != null) checksum += stack.getFrames().get(0).getMethod().getName().length();
                });
            }
            stream.start();
        }
        System.out.println(events + " " + checksum);
    }
}
