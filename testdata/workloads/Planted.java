/*
 * A small shop with one planted problem, or none. Java 17 source, no dependencies.
 *
 *   javac -d . Planted.java && java shop.Planted PROBLEM SECONDS
 *
 * The cases of main() name the problems. internal/analysis/finding/planted_test.go has the flags and the right answers.
 */
package shop;

import java.io.*;
import java.lang.reflect.Proxy;
import java.net.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.zip.*;
import jdk.jfr.*;

public final class Planted {
    static volatile Object sink;
    static volatile long total;
    static long end;

    @Name("shop.Checkout") @StackTrace(false)
    static final class Checkout extends Event { }

    record Item(long id, String name, long[] prices) {
        static Item of(long id) { return new Item(id, "item-" + id, new long[40]); }
    }

    static final class Audit {
        static final List<long[]> TRAIL = new ArrayList<>();
        static void keep() { TRAIL.add(new long[250]); }
    }
    static final class Stock {
        static final Map<Long, Item> ITEMS = new HashMap<>();
        static long next;
        static void put(int size) { long id = next++ * 7919 % size; ITEMS.put(id, Item.of(id)); }
    }
    static final class Outbox {
        static final Deque<byte[]> PENDING = new ArrayDeque<>();
        static void add() {
            PENDING.add(new byte[500]);
            if (PENDING.size() > 60_000) PENDING.poll();
        }
    }
    static final class Totals {
        static void box() {
            List<Double> values = new ArrayList<>();
            for (int i = 0; i < 2000; i++) values.add(i * 0.5);
            sink = values;
        }
    }
    static final class Images { static void scale() { sink = new int[1200 * 1000]; } }
    static final class Scripts {
        static final List<Object> KEPT = new ArrayList<>();
        static Object compile() {
            ClassLoader loader = new ClassLoader(Planted.class.getClassLoader()) { };
            return Proxy.newProxyInstance(loader, new Class<?>[] {List.class}, (proxy, method, args) -> null);
        }
    }
    static final class Frames {
        static final List<ByteBuffer> KEPT = new ArrayList<>();
        static void capture() { KEPT.add(ByteBuffer.allocateDirect(1 << 20)); }
    }
    static final class Reports {
        static void build() {
            try {
                List<long[]> rows = new ArrayList<>();
                while (true) rows.add(new long[2000]);
            } catch (OutOfMemoryError e) {
                total++;
            }
        }
    }
    static final class History {
        Object next;
        static void rebuild() {
            History head = null;
            for (int i = 0; i < 6_000_000; i++) { History h = new History(); h.next = head; head = h; }
            sink = null;
            total = head.hashCode();
            latest = head;
        }
        static Object latest;
    }
    static final class Cache { static void trim() { Runtime.getRuntime().gc(); } }
    static final class Backup {
        static void squeeze(byte[] in, byte[] out) { Deflater d = new Deflater(9); d.setInput(in); d.finish(); d.deflate(out); d.end(); }
    }
    static final class Solver {
        static long run(int n) { long x = 7; for (int i = 0; i < n; i++) x ^= (x << 13) + i * (x >>> 9); return x; }
    }
    static final class Watchdog { static void look() { sink = Thread.getAllStackTraces(); } }
    static final class Search {
        static boolean matches(String text) { return text.matches("(\\w+\\s?)+\\d{3}-[a-f]+"); }
    }
    static final class Basket {
        static final Lock LOCK = new ReentrantLock(true);
        static void update() {
            LOCK.lock();
            try { rest(30); } finally { LOCK.unlock(); }
        }
    }
    static final class NotFound extends RuntimeException { }
    static final class Lookup {
        static int find(int id) { if (id >= 0) throw new NotFound(); return id; }
        static int orZero(int id) { try { return find(id); } catch (NotFound e) { return 0; } }
    }
    static final class Driver {
        static void query(Object connection) { synchronized (connection) { LockSupport.parkNanos(35_000_000); } }
    }
    static final class Payments {
        static void charge(Socket bank) {
            try {
                bank.getOutputStream().write(1);
                bank.getInputStream().read();
            } catch (IOException e) { throw new UncheckedIOException(e); }
        }
    }
    static final class Mailer { static void send() { daemon(() -> rest(1_000_000)); } }
    static final class Rules {
        static int apply(int rule, int x) {
            if (rule == 1) return x * 3;
            if (rule == 2) return x ^ 5;
            if (rule == 3) return x + 7;
            if (rule == 4) return x - 9;
            return x;
        }
    }
    static final class Codec {
        static final List<Deflater> OPEN = new ArrayList<>();
        static void open() { Deflater d = new Deflater(); d.setInput(new byte[1]); d.deflate(new byte[8]); OPEN.add(d); }
    }
    static final class Journal {
        static void append(RandomAccessFile file, byte[] block) {
            try { file.seek(0); file.write(block); file.getChannel().force(true); } catch (IOException e) { throw new UncheckedIOException(e); }
        }
    }

    public static void main(String[] args) throws Exception {
        end = System.nanoTime() + Long.parseLong(args[1]) * 1_000_000_000L;
        switch (args[0]) {
            case "healthy" -> repeat(() -> checkout(500, 5));
            case "idle-pool" -> { // threads that wait for work, on a queue and on a socket
                ExecutorService pool = Executors.newFixedThreadPool(8, r -> { Thread t = new Thread(r); t.setDaemon(true); return t; });
                Socket server = bank(0);
                repeat(() -> { pool.execute(() -> checkout(200, 1)); Payments.charge(server); rest(100); });
            }
            case "cache" -> repeat(() -> { times(600, () -> Stock.put(100_000)); checkout(1500, 5); });
            case "leak" -> repeat(() -> { times(25, Audit::keep); checkout(2000, 5); });
            case "tight-heap" -> {
                times(200_000, () -> Stock.put(200_000));
                repeat(() -> { times(300, () -> Stock.put(200_000)); checkout(1000, 1); });
            }
            case "promotion" -> repeat(() -> { times(2000, Outbox::add); rest(3); });
            case "allocation" -> { daemon(() -> repeat(Totals::box)); repeat(Totals::box); }
            case "humongous" -> repeat(() -> { Images.scale(); checkout(50, 5); });
            case "classes" -> repeat(() -> { times(10, () -> sink = Scripts.compile()); rest(2); });
            case "class-leak" -> repeat(() -> { times(3, () -> Scripts.KEPT.add(Scripts.compile())); checkout(500, 5); });
            case "metaspace-full" -> repeat(() -> {
                try { times(100, () -> Scripts.KEPT.add(Scripts.compile())); } catch (OutOfMemoryError e) { Scripts.KEPT.clear(); }
            });
            case "out-of-memory" -> repeat(() -> { times(200, () -> checkout(200, 5)); Reports.build(); });
            case "buffers" -> repeat(() -> { Frames.capture(); checkout(200, 50); });
            case "long-pauses" -> repeat(() -> { History.rebuild(); rest(300); });
            case "system-gc" -> {
                times(300_000, () -> Stock.put(300_000));
                repeat(() -> { times(60, () -> checkout(100, 10)); Cache.trim(); });
            }
            case "gc-locker" -> {
                byte[] in = new byte[16 << 20], out = new byte[17 << 20];
                new Random(2).nextBytes(in);
                daemon(() -> repeat(() -> Backup.squeeze(in, out)));
                repeat(() -> checkout(2000, 5));
            }
            case "safepoint" -> {
                times(50_000, () -> total = Solver.run(500));
                daemon(() -> repeat(() -> total = Solver.run(200_000_000)));
                repeat(() -> checkout(500, 10));
            }
            case "stack-dumps" -> {
                times(300, () -> daemon(() -> descend(600, () -> rest(1_000_000))));
                repeat(() -> { times(30, () -> checkout(100, 10)); Watchdog.look(); });
            }
            case "busy" -> repeat(() -> { total = Solver.run(1_000_000); checkout(50, 0); });
            case "regex" -> repeat(() -> sink = Search.matches("a list of words with no code"));
            case "lock" -> { times(5, () -> daemon(() -> repeat(Basket::update))); repeat(() -> checkout(200, 10)); }
            case "exceptions" -> repeat(() -> { descend(30, () -> times(300, () -> total = Lookup.orZero(1))); checkout(50, 5); });
            case "pinned" -> { // JDK 21
                ExecutorService virtual = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
                times(10, () -> virtual.execute(() -> repeat(() -> { Driver.query(new ArrayList<>()); Thread.yield(); })));
                repeat(() -> checkout(200, 10));
            }
            case "slow-io" -> {
                Socket bank = bank(150);
                repeat(() -> {
                    Checkout event = new Checkout();
                    event.begin();
                    Payments.charge(bank);
                    event.commit();
                });
            }
            case "threads" -> repeat(() -> { Mailer.send(); checkout(100, 20); });
            case "deoptimization" -> { // each rule surprises the compiler, until it stops recompiling
                for (int rule = 0; rule < 5; rule++) {
                    for (int i = 0; i < 400; i++) {
                        for (int k = 0; k < (rule < 3 ? 1000 : 10); k++) total = Rules.apply(rule, k);
                        rest(2);
                    }
                }
            }
            case "native-leak" -> repeat(() -> { times(5, Codec::open); checkout(100, 10); });
            case "slow-disk" -> {
                RandomAccessFile file = new RandomAccessFile("journal", "rw");
                byte[] block = new byte[64 << 20];
                repeat(() -> Journal.append(file, block));
            }
            case "compile" -> repeat(() -> javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", "out", args[2]));
            case "deep" -> repeat(() -> descend(200, () -> total = Solver.run(1_000_000)));
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    /** Handles one request that makes about this many KB of garbage, and rests. */
    static void checkout(int kb, int restMillis) {
        Checkout event = new Checkout();
        event.begin();
        for (int i = 0; i < kb; i++) sink = new char[500];
        event.commit();
        rest(restMillis);
    }

    /** Connects to a server in this process, which answers each byte after a delay. */
    static Socket bank(int delayMillis) throws IOException {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        daemon(() -> {
            try (Socket client = listener.accept()) {
                while (client.getInputStream().read() >= 0) {
                    rest(delayMillis);
                    client.getOutputStream().write(1);
                }
            } catch (IOException e) { throw new UncheckedIOException(e); }
        });
        return new Socket(listener.getInetAddress(), listener.getLocalPort());
    }

    static void repeat(Runnable r) { while (System.nanoTime() < end) r.run(); }
    static void times(int n, Runnable r) { for (int i = 0; i < n; i++) r.run(); }
    static void daemon(Runnable r) { Thread t = new Thread(r); t.setDaemon(true); t.start(); }
    static void descend(int depth, Runnable r) { if (depth > 0) descend(depth - 1, r); else r.run(); }
    static void rest(long millis) { try { Thread.sleep(millis); } catch (InterruptedException e) { throw new IllegalStateException(e); } }
}
