/*
 * Records itself with every event on while it does a little of everything, so that nearly every view has rows.
 *
 *   javac Everything.java && java Everything OUT.jfr
 */
import java.io.*;
import java.net.*;
import java.nio.file.*;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.zip.Deflater;
import jdk.jfr.*;

public class Everything {
    static volatile Object sink;
    static final List<Object> KEPT = new ArrayList<>();

    @Name("demo.Order") @Label("Order")
    static class Order extends Event {
        @Label("Item") String item;
        @Label("Weight") @DataAmount long weight;
    }

    /** Lets the program be its own agent, for the view of those. */
    public static void premain(String options) { }

    public static void main(String[] args) throws Exception {
        Path out = Path.of(args[0]);
        try (Recording r = new Recording(settings())) {
            r.setName("everything");
            r.start();
            for (int round = 0; round < 2; round++) {
                work(out.resolveSibling("scratch-" + round));
                try (Recording rotate = new Recording()) { rotate.start(); } // begins a new chunk
            }
            r.dump(out);
        }
    }

    static Map<String, String> settings() throws Exception {
        Map<String, String> s = new HashMap<>(Configuration.getConfiguration("profile").getSettings());
        s.replaceAll((key, value) ->
            key.endsWith("#enabled") ? "true" :
            key.endsWith("#threshold") ? "0 ms" :
            key.endsWith("#period") && value.matches("\\d+ s|1000 ms") ? "500 ms" : value);
        // These would make the recording large, and the JDK's views slow, without adding a row.
        for (String type : List.of("PromoteObjectInNewPLAB", "PromoteObjectOutsidePLAB", "CompilerInlining", "G1HeapRegionInformation",
                "G1HeapRegionTypeChange", "ThreadDump", "ContinuationFreezeFast", "ContinuationThawFast", "ObjectCountAfterGC"))
            s.put("jdk." + type + "#enabled", "false");
        // What else runs on the machine is not the test's to depend on, or to print.
        s.put("jdk.SystemProcess#enabled", "false");
        s.put("jdk.CompilerPhase#threshold", "1 ms");
        s.put("jdk.Compilation#threshold", "2 ms");
        s.put("jdk.DeprecatedInvocation#level", "all");
        s.put("jdk.MethodTiming#filter", "Everything::allocate;Everything::fail");
        s.put("jdk.MethodTrace#filter", "Everything::fail;Everything::nap");
        return s;
    }

    static void work(Path scratch) throws Exception {
        for (int i = 0; i < 5; i++) {
            Order order = new Order();
            order.begin();
            allocate(i);
            fail(i);
            order.item = "item " + i % 2;
            order.weight = 1000L << i;
            order.commit();
        }
        contend();
        files(scratch);
        sockets();
        pin();
        compute();
        finalizers();
        try { System.load(scratch.toAbsolutePath().toString()); } catch (UnsatisfiedLinkError expected) { }
        System.gc();
    }

    static void allocate(int n) {
        for (int i = 0; i < 20_000; i++) sink = i % 3 == 0 ? new long[100] : "text " + i;
        for (int i = 0; i < 2_000; i++) KEPT.add(new int[200]);
        sink = new byte[(3 + n) << 20];
    }

    static void fail(int n) {
        for (int i = 0; i <= n; i++) {
            try { Integer.parseInt("x" + i); } catch (NumberFormatException expected) { }
        }
        try { throw new AssertionError("order " + n % 2); } catch (AssertionError expected) { }
    }

    static void contend() throws Exception {
        Object monitor = new StringBuilder();
        Lock lock = new ReentrantLock();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 3; i++) threads.add(Thread.ofPlatform().name("contender-" + i).start(() -> {
            for (int k = 0; k < 3; k++) {
                synchronized (monitor) { nap(5); }
                lock.lock();
                try { nap(3); } finally { lock.unlock(); }
            }
        }));
        for (Thread t : threads) t.join();
    }

    static void files(Path scratch) throws IOException {
        try (FileOutputStream out = new FileOutputStream(scratch.toFile())) {
            for (int i = 0; i < 4; i++) out.write(new byte[5000]);
            out.getChannel().force(true);
        }
        try (InputStream in = new FileInputStream(scratch.toFile())) {
            while (in.read(new byte[3000]) > 0) { }
        }
    }

    static void sockets() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
             Socket client = new Socket(server.getInetAddress(), server.getLocalPort());
             Socket accepted = server.accept()) {
            for (int i = 0; i < 3; i++) {
                client.getOutputStream().write(new byte[700]);
                accepted.getInputStream().readNBytes(700);
            }
        }
    }

    /** A virtual thread cannot leave its carrier while it initializes a class. */
    static class Slow { static { nap(30); } }

    static void pin() throws InterruptedException { Thread.startVirtualThread(() -> sink = new Slow()).join(); }

    static void compute() {
        byte[] noise = new byte[4 << 20];
        new Random(1).nextBytes(noise);
        Deflater deflater = new Deflater();
        deflater.setInput(noise);
        deflater.finish();
        deflater.deflate(new byte[5 << 20]);
        deflater.end();
        TreeMap<Integer, String> map = new TreeMap<>();
        for (long end = System.nanoTime() + 700_000_000; System.nanoTime() < end; ) map.put(map.size() * 31 % 5000, Long.toHexString(end));
    }

    @SuppressWarnings("removal")
    static void finalizers() {
        sink = new Object() { @Override protected void finalize() { sink = null; } };
        System.runFinalization();
    }

    static void nap(long millis) {
        try { Thread.sleep(Duration.ofMillis(millis)); } catch (InterruptedException e) { throw new IllegalStateException(e); }
    }
}
