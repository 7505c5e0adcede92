package dev.tapline.proofs.model;

import dev.tapline.proofs.model.Sequence.Operation;
import dev.tapline.proofs.model.Sequence.Step;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A kind of source and a kind of destination, and how many sequences to try on them. */
public record Scenario(String route, Sources sources, Destinations destinations, boolean keyed, int sequences) {
    private static final int STEPS = 40;
    private static final List<Operation> DECK = Stream.of(Operation.values())
            .flatMap(operation -> Collections.nCopies(operation.weight, operation).stream())
            .toList();

    /** Makes an empty source, which may keep files under its name in a folder. */
    public interface Sources {
        Source open(String name, Path folder, boolean keyed);
    }

    /** Makes an empty destination. */
    public interface Destinations {
        Destination open(Random random);
    }

    private record Failure(List<Step> steps, List<String> log, Throwable cause) {
        @Override
        public String toString() {
            return "  " + String.join("\n  ", log) + "\n" + cause;
        }
    }

    /** Tries the sequences of this seed and the following ones, and fails with the first that breaks a promise. */
    public void check(long firstSeed, Path folder) {
        for (long seed = firstSeed; seed < firstSeed + sequences; seed++) {
            Random random = new Random(new SplittableRandom(seed + toString().hashCode()).nextLong());
            long setup = random.nextLong();
            Optional<Failure> failure = play(setup, draw(random), folder);
            if (failure.isPresent()) {
                Failure shortest = shrink(setup, failure.get(), folder);
                throw new AssertionError(
                        this + " fails with -Dtapline.seed=" + seed + ":\n" + failure.get()
                                + "\n\nThe shortest part of it that fails:\n" + shortest,
                        shortest.cause());
            }
        }
    }

    @Override
    public String toString() {
        return route + (keyed ? " with a key" : " without a key");
    }

    private static List<Step> draw(Random random) {
        List<Step> steps = new ArrayList<>();
        steps.add(new Step(Operation.CHANGE, 0, random.nextLong()));
        steps.add(new Step(Operation.CHANGE, 1, random.nextLong()));
        while (steps.size() < STEPS) {
            steps.add(new Step(Draw.from(random, DECK), Draw.oneOf(random, 0, 0, 0, 0, 1, 1, 2), random.nextLong()));
        }
        return steps;
    }

    private Optional<Failure> play(long setup, List<Step> steps, Path folder) {
        try (Sequence sequence = new Sequence(this, new Random(setup), Files.createTempDirectory(folder, "sequence"))) {
            for (int i = 0; i < steps.size(); i++) {
                try {
                    sequence.perform(steps.get(i));
                } catch (AssertionError | RuntimeException e) {
                    return Optional.of(new Failure(steps.subList(0, i + 1), sequence.log(), e));
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Leaves out ever shorter stretches of steps, as long as what is left still fails. */
    private Failure shrink(long setup, Failure failure, Path folder) {
        Failure shortest = failure;
        for (int length : List.of(8, 4, 2, 1, 1)) {
            int from = 0;
            while (from + length < shortest.steps().size()) {
                List<Step> fewer = new ArrayList<>(shortest.steps());
                fewer.subList(from, from + length).clear();
                Optional<Failure> still = play(setup, fewer, folder);
                shortest = still.orElse(shortest);
                from += still.isPresent() ? 0 : length;
            }
        }
        return shortest;
    }
}
