package dev.tapline.testkit.td;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A bulk import session. Its jobs move on as its status is asked for, so no test depends on the clock. */
final class BulkImport {
    private static final Pattern PART_NAME = Pattern.compile("[\\w-]+(\\.[\\w-]+)?");

    private enum Status {
        UPLOADING,
        PERFORMING,
        READY,
        COMMITTING,
        COMMITTED
    }

    private final String name;
    private final Table table;
    private final Map<String, byte[]> parts = new TreeMap<>();
    private Status status = Status.UPLOADING;
    private boolean frozen;
    private boolean killed;
    private int statusHidden;
    private int polls;
    private @Nullable Long jobId;
    private @Nullable Performance performance;

    BulkImport(String name, Table table) {
        this.name = name;
        this.table = table;
    }

    void upload(String part, byte[] content) {
        requireOpen();
        if (!PART_NAME.matcher(part).matches()) {
            throw ApiError.invalid("Invalid part name " + part);
        }
        parts.put(part, content);
    }

    void deletePart(String part) {
        requireOpen();
        if (parts.remove(part) == null) {
            throw ApiError.notFound("Part " + part);
        }
    }

    List<String> parts() {
        require(Status.values());
        return List.copyOf(parts.keySet());
    }

    void freeze() {
        requireOpen();
        frozen = true;
    }

    void unfreeze() {
        require(Status.UPLOADING);
        frozen = false;
    }

    void perform(long job) {
        require(Status.UPLOADING, Status.PERFORMING, Status.READY);
        status = Status.PERFORMING;
        jobId = job;
        killed = false;
        performance = null;
        polls = 0;
    }

    /** The session goes on saying that it is performing. */
    void killJob() {
        require(Status.PERFORMING);
        killed = true;
    }

    Optional<String> statusOfJob(String job) {
        return Optional.ofNullable(jobId)
                .filter(id -> id.toString().equals(job))
                .map(id -> killed ? "killed" : status == Status.PERFORMING ? "running" : "success");
    }

    void hideStatus(int replies) {
        statusHidden = replies;
    }

    void commit() {
        require(Status.READY);
        status = Status.COMMITTING;
        polls = 0;
    }

    byte[] errorRecords() {
        require(Status.READY, Status.COMMITTING, Status.COMMITTED);
        return requireNonNull(performance).packedErrorRecords();
    }

    /** Ends a running job once it has been seen running this many times. */
    void poll(int pollsAJob) {
        if (polls++ < pollsAJob || table.deleted || killed) {
            return;
        }
        if (status == Status.PERFORMING) {
            performance = new Performance(parts.values());
            status = Status.READY;
        } else if (status == Status.COMMITTING) {
            table.add(requireNonNull(performance).validRecords);
            status = Status.COMMITTED;
        }
    }

    Json.Obj describe() {
        Performance result = performance;
        boolean hidden = statusHidden > 0;
        statusHidden = Math.max(0, statusHidden - 1);
        return Json.object()
                .with("name", name)
                .with("database", table.deleted ? null : table.database)
                .with("table", table.deleted ? null : table.name)
                .with("status", hidden ? null : status.name().toLowerCase(Locale.ROOT))
                .with("upload_frozen", frozen)
                .with("job_id", jobId)
                .with("valid_records", result == null ? null : result.validRecords.size())
                .with("error_records", result == null ? null : result.errorRecords.size())
                .with("valid_parts", result == null ? null : result.validParts)
                .with("error_parts", result == null ? null : result.errorParts);
    }

    private void requireOpen() {
        require(Status.UPLOADING);
        if (frozen) {
            throw ApiError.conflict("Session " + name + " is frozen");
        }
    }

    private void require(Status... allowed) {
        if (table.deleted) {
            throw ApiError.notFound("The table of session " + name);
        }
        if (!List.of(allowed).contains(status)) {
            throw ApiError.conflict("Session " + name + " is " + status.name().toLowerCase(Locale.ROOT));
        }
    }
}
