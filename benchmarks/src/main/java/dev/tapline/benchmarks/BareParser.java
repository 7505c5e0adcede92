package dev.tapline.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;

/** What a second thread gains commons-csv alone in a new JVM, which bounds what it can gain anything built on that. */
final class BareParser {
    private static final int FILES = 8;

    private BareParser() {}

    static Comparison besideOneThread(Rig rig) {
        return new Comparison(
                side("commons-csv alone on 2 threads", rig, 2),
                side("1 thread", rig, 1),
                Comparison.Metric.WALL,
                Comparison.NO_GOAL);
    }

    private static Comparison.Side side(String name, Rig rig, int threads) {
        return new Comparison.Side(name, check -> {
            Cost cost = rig.run(Libraries.CORE, Count.class, rig.data().csv(FILES), threads);
            if (Long.parseLong(rig.printed().get(0)) != rig.data().size() + FILES) {
                throw new IllegalStateException("The parser did not read every row and header");
            }
            return cost;
        });
    }

    static final class Count implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws InterruptedException, ExecutionException {
            ExecutorService threads = Executors.newFixedThreadPool(Integer.parseInt(arguments.get(1)));
            List<Future<Long>> counts = new ArrayList<>();
            for (int i = 0; i < FILES; i++) {
                Path file = Path.of(arguments.get(0), i + ".csv");
                counts.add(threads.submit(() -> records(file)));
            }
            threads.shutdown();
            long records = 0;
            for (Future<Long> count : counts) {
                records += count.get();
            }
            System.out.println(records);
        }

        private static long records(Path file) throws IOException {
            try (CSVParser parser = CSVFormat.DEFAULT.parse(Files.newBufferedReader(file))) {
                return parser.stream().count();
            }
        }
    }
}
