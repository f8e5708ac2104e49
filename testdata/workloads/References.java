/*
 * References: young pauses that are mostly reference processing.
 *
 *   java -Xms256m -Xmx256m -Xmn16m -XX:+UseG1GC References [ROUNDS]
 *
 * Each round leaves a few finalizable objects that hold large trees. Nothing else reaches
 * them, so the collector copies the trees only when it keeps the referents alive.
 */
public final class References {
    static final class Finalizable {
        final Workload.Node tree = Workload.tree(14);

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            Workload.sink = tree.left.payload;
        }
    }

    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        for (int i = 0; i < rounds; i++) {
            Workload.sink = new Finalizable();
            Workload.garbage();
        }
    }
}
