package dev.tapline.proofs;

import dev.tapline.data.Json;
import dev.tapline.testkit.redshift.Faults;
import dev.tapline.testkit.s3.S3Call;
import dev.tapline.testkit.s3.S3Fault;
import dev.tapline.testkit.td.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A fault that a stand-in can stage for a request.
 *
 * @param arm arms it, and returns a test of whether it has struck
 */
record Mishap(String name, Supplier<BooleanSupplier> arm) {
    private static final String STALL = "stall";
    private static final Duration LONGER_THAN_THE_TIMEOUT = Duration.ofMillis(1_500);

    /** Returns all that may happen to a request. */
    static List<Mishap> of(Request request) {
        return switch (request.server()) {
            case S3 -> ofS3(S3Call.Action.valueOf(request.kind()));
            case REDSHIFT ->
                ofRedshift(Pattern.quote(request.kind())).stream()
                        // The stand-in holds a stalled COMMIT's locks for ten minutes, and a rerun would have to wait
                        // for them.
                        .filter(mishap ->
                                !(mishap.name().equals(STALL) && request.kind().equals("COMMIT")))
                        .toList();
            case TD -> ofTreasureData(request.kind());
        };
    }

    /** Shortens a connector's waits, so that the run under this fault is quick. */
    Connector impatient(Connector connector) {
        if (connector.type().equals("td")) {
            return connector.with("retry_limit", 2).with("request_timeout_seconds", name.equals(STALL) ? 1 : 60);
        } else if (!name.equals(STALL)) {
            return connector;
        }
        Map<String, Json> settings = connector.config().members();
        Connector brief = settings.containsKey("dbname") ? connector.with("timeout_seconds", 1) : connector;
        return settings.containsKey("aws_region") ? brief.with("request_timeout", 1) : brief;
    }

    private static List<Mishap> ofS3(S3Call.Action action) {
        BiFunction<String, S3Fault, Mishap> mishap = (name, fault) -> new Mishap(name, () -> {
            AtomicBoolean struck = new AtomicBoolean();
            Servers.S3.inject(fault.when(call -> {
                struck.compareAndSet(false, call.action() == action);
                return call.action() == action;
            }));
            return struck::get;
        });
        return List.of(
                mishap.apply("cut before", S3Fault.loseRequest()),
                mishap.apply("cut in the request", S3Fault.cutRequest(10)),
                mishap.apply("cut in the reply", S3Fault.cutReply(10)),
                mishap.apply("lost reply", S3Fault.loseReply()),
                mishap.apply("every reply lost", S3Fault.loseReply().always()),
                mishap.apply("429", S3Fault.status(429)),
                mishap.apply("500 from now on", S3Fault.status(500).always()),
                mishap.apply("503 after the effect", S3Fault.statusAfterEffect(503)),
                mishap.apply("expired credentials", S3Fault.expiredCredentials().always()),
                mishap.apply(STALL, S3Fault.stall()));
    }

    private static List<Mishap> ofRedshift(String statement) {
        Faults faults = Servers.REDSHIFT.faults();
        BiFunction<String, Runnable, Mishap> mishap = (name, arm) -> new Mishap(name, () -> {
            arm.run();
            int armed = faults.pending().size();
            return () -> faults.pending().size() < armed;
        });
        return List.of(
                mishap.apply("cut before", () -> faults.cutBefore(statement)),
                mishap.apply("cut in the result", () -> faults.cutAfterRows(statement, 1)),
                mishap.apply("lost reply", () -> faults.loseReplyTo(statement)),
                mishap.apply(
                        "every reply lost", () -> IntStream.range(0, 8).forEach(i -> faults.loseReplyTo(statement))),
                mishap.apply("serialization conflict", () -> faults.conflictOn(statement)),
                mishap.apply(STALL, () -> faults.stall(statement)));
    }

    private static List<Mishap> ofTreasureData(String action) {
        BiFunction<String, Fault, Mishap> mishap = (name, fault) -> new Mishap(name, () -> {
            int before = Servers.TD.calls(action).size();
            Servers.TD.inject(fault.on(action));
            return () -> Servers.TD.calls(action).size() > before;
        });
        return List.of(
                mishap.apply("cut before", Fault.loseRequest()),
                mishap.apply("lost reply", Fault.loseReply()),
                mishap.apply("every reply lost", Fault.loseReply().always()),
                mishap.apply("429", Fault.status(429)),
                mishap.apply("500 from now on", Fault.status(500).always()),
                mishap.apply("503 after the effect", Fault.statusAfterEffect(503)),
                mishap.apply("expired credentials", Fault.status(401).always()),
                stallOfTreasureData(action));
    }

    /** The call still takes effect, perhaps after its run has ended. A rerun can clean up only what has arrived, so this waits. */
    private static Mishap stallOfTreasureData(String action) {
        return new Mishap(STALL, () -> {
            int before = Servers.TD.calls(action).size();
            CompletableFuture<Boolean> over = new CompletableFuture<>();
            Servers.TD.inject(Fault.first(() -> {
                        LockSupport.parkNanos(LONGER_THAN_THE_TIMEOUT.toNanos());
                        over.complete(true);
                    })
                    .on(action));
            return () -> Servers.TD.calls(action).size() > before && over.join();
        });
    }

    @Override
    public String toString() {
        return name;
    }
}
