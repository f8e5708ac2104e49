import java.io.BufferedReader;
import java.io.InputStreamReader;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/** Carries out one order for each line of its input, for the tests that follow a running JVM. */
public class Live {
    @Name("live.Numbered")
    static class Numbered extends Event {
        long number;
        String text;
    }

    /** The JVM declares it only when it is first used. */
    @Name("live.Late")
    static class Late extends Event {
        long number;
        String text;
    }

    static long next;
    static Recording recording;
    static volatile Object sink;

    public static void main(String[] args) throws Exception {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = in.readLine()) != null && !line.equals("exit"); System.out.println("done")) {
            String[] words = line.split(" ");
            long n = words.length > 1 ? Long.parseLong(words[1]) : 0;
            switch (words[0]) {
                case "record" -> {
                    recording = new Recording();
                    recording.enable("jdk.GarbageCollection");
                    recording.setMaxSize(n);
                    recording.start();
                }
                case "stop" -> recording.close();
                case "keep" -> recording.stop();
                case "rotate" -> {
                    try (Recording other = new Recording()) {
                        other.start();
                    }
                }
                case "commit" -> inNewThread(n, Live::commit);
                case "late" -> inNewThread(n, Live::commitLate);
                case "allocate" -> {
                    for (long i = 0; i < n << 10; i++) {
                        sink = new byte[1 << 10];
                    }
                }
                case "collect" -> System.gc();
                case "sleep" -> Thread.sleep(n);
                default -> throw new IllegalArgumentException(line);
            }
        }
    }

    /** Each batch has a thread of its own, so that constants keep coming. It is named for its first number. */
    static void inNewThread(long times, Runnable step) throws InterruptedException {
        Thread thread = new Thread(() -> {
            for (long i = 0; i < times; i++) {
                step.run();
            }
        }, "from-" + next);
        thread.start();
        thread.join();
    }

    /** Long enough, and repeated often enough, for the JVM to pool it. */
    static String text(long number) {
        return ("a text for the numbers from " + number / 100 * 100).intern();
    }

    static void commit() {
        Numbered e = new Numbered();
        e.number = next++;
        e.text = text(e.number);
        e.commit();
    }

    static void commitLate() {
        Late e = new Late();
        e.number = next++;
        e.text = text(e.number);
        e.commit();
    }
}
