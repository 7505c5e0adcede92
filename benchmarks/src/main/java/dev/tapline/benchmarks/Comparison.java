package dev.tapline.benchmarks;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Jobs of Tapline's, the yardstick beside them, and the most that each may cost of that. */
record Comparison(List<Side> jobs, Side yardstick, Metric metric, double limit) {
    static final List<String> HEADER =
            List.of("job", "CPU s", "wall s", "peak MB", "ratio", "of", "at most", "stolen %");
    static final double NO_GOAL = Double.NaN;
    private static final double TOLERATED_THEFT = 0.03;

    enum Metric {
        CPU,
        WALL
    }

    /**
     * A job or the yardstick.
     *
     * @param run makes one run, from a clean destination; given true, it also checks every row of the output
     */
    record Side(String name, Function<Boolean, Cost> run) {}

    private record Round(Map<Side, Cost> costs, double stolen) {}

    Comparison(Side job, Side yardstick, Metric metric, double limit) {
        this(List.of(job), yardstick, metric, limit);
    }

    /**
     * Returns a line for each side. The first round is not counted: it fills the caches, and its output is checked. Where
     * the host takes CPU time away, up to three times as many rounds are run, and the least disturbed ones count.
     */
    List<List<String>> measure(int rounds) {
        round(true);
        List<Round> made = new ArrayList<>();
        while (made.size() < 3 * rounds
                && made.stream()
                                .filter(round -> round.stolen() <= TOLERATED_THEFT)
                                .count()
                        < rounds) {
            made.add(round(false));
        }
        made.sort(Comparator.comparingDouble(Round::stolen));
        List<Round> counted = made.subList(0, rounds);
        Cost their = median(counted, yardstick);
        String stolen = figure(100 * counted.get(rounds - 1).stolen(), 0);
        List<List<String>> lines = new ArrayList<>();
        for (Side job : jobs) {
            Cost our = median(counted, job);
            double ratio = metric == Metric.CPU ? our.cpu() / their.cpu() : our.wall() / their.wall();
            lines.add(line(job.name(), our, figure(ratio, 2), metric.name(), figure(limit, 3), stolen));
        }
        lines.add(line("  beside " + yardstick.name(), their, "", "", "", ""));
        return lines;
    }

    private Round round(boolean check) {
        StolenTime before = StolenTime.now();
        Map<Side, Cost> costs = new HashMap<>();
        for (Side side : Stream.concat(jobs.stream(), Stream.of(yardstick)).toList()) {
            costs.put(side, side.run().apply(check));
            System.err.println(side.name() + ": " + costs.get(side));
        }
        return new Round(costs, before.shareSince());
    }

    private static Cost median(List<Round> rounds, Side side) {
        return Cost.median(rounds.stream().map(round -> round.costs().get(side)).toList());
    }

    private static List<String> line(String name, Cost cost, String ratio, String of, String limit, String stolen) {
        return List.of(
                name,
                figure(cost.cpu(), 2),
                figure(cost.wall(), 3),
                figure(cost.peakMegabytes(), 0),
                ratio,
                of,
                limit,
                stolen);
    }

    private static String figure(double value, int decimals) {
        return Double.isNaN(value)
                ? ""
                : BigDecimal.valueOf(value)
                        .setScale(decimals, RoundingMode.HALF_UP)
                        .toPlainString();
    }
}
