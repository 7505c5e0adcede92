package dev.tapline.td.internal.client;

import dev.tapline.data.Json;
import dev.tapline.data.internal.Values;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A bulk import session as Treasure Data shows it.
 *
 * @param database empty, like {@code table}, once the table has been deleted
 */
public record Session(
        String name,
        String database,
        String table,
        Status status,
        boolean frozen,
        String jobId,
        long validRecords,
        long errorRecords,
        long errorParts) {

    /** In the order in which a session goes through them. */
    public enum Status {
        UPLOADING,
        PERFORMING,
        READY,
        COMMITTING,
        COMMITTED,
        /** Treasure Data gave none, for a session that has had a job. */
        UNREPORTED,
        UNKNOWN
    }

    static Session fromJson(Json json) {
        Json.Obj session = json.asObject();
        Optional<Json> job = session.find("job_id");
        return new Session(
                session.get("name").asText(),
                session.textAt("database").orElse(""),
                session.textAt("table").orElse(""),
                session.textAt("status")
                        .map(Session::statusNamed)
                        .orElse(job.isEmpty() ? Status.UPLOADING : Status.UNREPORTED),
                session.find("upload_frozen").map(Json::asBoolean).orElse(false),
                job.map(id -> Values.text(Values.unwrapped(id))).orElse("unknown"),
                count(session, "valid_records"),
                count(session, "error_records"),
                count(session, "error_parts"));
    }

    boolean isBusy() {
        return status == Status.PERFORMING || status == Status.COMMITTING || status == Status.UNREPORTED;
    }

    public boolean hasBegunCommit() {
        return status == Status.COMMITTING || status == Status.COMMITTED;
    }

    private static Status statusNamed(String name) {
        return Stream.of(Status.values())
                .filter(known -> known.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(Status.UNKNOWN);
    }

    private static long count(Json.Obj session, String name) {
        return session.find(name).map(Json::asLong).orElse(0L);
    }
}
