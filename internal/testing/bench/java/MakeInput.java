import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.stream.*;
import jdk.jfr.*;

/** Makes the two benchmark recordings with a real JVM. The flags are in table.go. */
public class MakeInput {
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        boolean phases = args[0].equals("phases");
        long bytes = Long.parseLong(args[1]) << 20;
        try (Recording r = new Recording(Configuration.getConfiguration("profile"))) {
            for (String machineDetail : List.of("InitialEnvironmentVariable", "SystemProcess", "InitialSystemProperty", "NativeLibrary")) {
                r.disable("jdk." + machineDetail);
            }
            if (!phases) {
                r.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
                r.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(1));
            }
            r.start();
            Object[] live = new Object[2000];
            Random random = new Random(1);
            while (r.getSize() < bytes) {
                for (int i = 0; i < 2000; i++) {
                    live[random.nextInt(live.length)] = phases ? new byte[64] : descend(random, random.nextInt(12));
                    if (phases) sink = new byte[4096];
                }
            }
            r.stop();
            r.dump(Path.of(args[2]));
        }
    }

    /** Allocates under many different call stacks. */
    static Object descend(Random random, int depth) {
        if (depth == 0) return String.format("%s %d", UUID.randomUUID(), random.nextLong()).split("-");
        return switch (random.nextInt(3)) {
            case 0 -> descend(random, depth - 1);
            case 1 -> Optional.of(depth).map(d -> descend(random, d - 1)).get();
            default -> Stream.of(depth).map(d -> descend(random, d - 1)).collect(Collectors.toList());
        };
    }
}
