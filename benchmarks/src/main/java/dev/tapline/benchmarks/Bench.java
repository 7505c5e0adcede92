package dev.tapline.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.tapline.internal.text.TextTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Runs each job in turns with its yardstick, a new process each time, and prints the medians. */
public final class Bench {
    private static final Map<String, Function<Rig, List<Comparison>>> GROUPS = groups();

    private Bench() {}

    private static Map<String, Function<Rig, List<Comparison>>> groups() {
        Map<String, Function<Rig, List<Comparison>>> groups = new LinkedHashMap<>();
        groups.put("start", StartUp::comparisons);
        groups.put("singer", rig -> List.of(SingerToRows.comparison(rig)));
        groups.put("jsonl", CsvToJsonLines::besideDuckDb);
        groups.put("parquet", ParquetJobs::besideDuckDb);
        groups.put("threads", rig -> List.of(CsvToJsonLines.besideOneThread(rig), BareParser.besideOneThread(rig)));
        groups.put("td", rig -> List.of(CsvToTreasureData.comparison(rig)));
        groups.put("load", rig -> List.of(S3ToRedshift.comparison(rig)));
        groups.put("read", FromRedshift::comparisons);
        groups.put("postgres", FromPostgres::comparisons);
        groups.put("log", PostgresLog::comparisons);
        groups.put("features", rig -> List.of(Features.comparison(rig)));
        groups.put("scale", rig -> List.of(CsvToJsonLines.atTenTimesTheRows(rig)));
        return groups;
    }

    /** The arguments name the groups to run; without any, all run. */
    public static void main(String[] arguments) throws IOException {
        List<String> chosen = arguments.length == 0 ? List.copyOf(GROUPS.keySet()) : List.of(arguments);
        if (!GROUPS.keySet().containsAll(chosen)) {
            System.err.println("Usage: bin/bench [" + String.join("|", GROUPS.keySet()) + "]...");
            System.exit(2);
        }
        List<List<String>> results = new ArrayList<>();
        try (Rig rig = new Rig(Integer.getInteger("rows", 2_000_000))) {
            for (String group : chosen) {
                for (Comparison comparison : requireNonNull(GROUPS.get(group)).apply(rig)) {
                    results.addAll(comparison.measure(Integer.getInteger("rounds", 5)));
                }
            }
        }
        System.out.println(TextTable.format(Comparison.HEADER, results));
    }
}
