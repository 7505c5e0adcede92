package dev.tapline.td;

import dev.tapline.data.Json;
import dev.tapline.data.internal.Values;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A bulk import session as Treasure Data shows it.
 *
 * @param database empty, like {@code table}, once the table has been deleted
 */
record Session(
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
    enum Status {
        UPLOADING,
        PERFORMING,
        READY,
        COMMITTING,
        COMMITTED,
        UNKNOWN
    }

    static Session fromJson(Json json) {
        Json.Obj session = json.asObject();
        String status = session.get("status").asText();
        return new Session(
                session.get("name").asText(),
                session.textAt("database").orElse(""),
                session.textAt("table").orElse(""),
                Stream.of(Status.values())
                        .filter(known -> known.name().equalsIgnoreCase(status))
                        .findFirst()
                        .orElse(Status.UNKNOWN),
                session.find("upload_frozen").map(Json::asBoolean).orElse(false),
                session.find("job_id")
                        .map(id -> Values.text(Packing.unwrapped(id)))
                        .orElse("unknown"),
                count(session, "valid_records"),
                count(session, "error_records"),
                count(session, "error_parts"));
    }

    boolean isBusy() {
        return status == Status.PERFORMING || status == Status.COMMITTING;
    }

    boolean hasBegunCommit() {
        return status == Status.COMMITTING || status == Status.COMMITTED;
    }

    boolean loads(Destination destination) {
        return database.equals(destination.database()) && table.equals(destination.loaded());
    }

    /** Says why this session must never be committed for the destination, if anything does. */
    Optional<String> obstacle(Destination destination) {
        if (!loads(destination)) {
            String owner = table.isEmpty() ? "a table that was deleted" : "table " + database + "." + table;
            return Optional.of("session " + name + " belongs to " + owner);
        }
        return errorParts == 0
                ? Optional.empty()
                : Optional.of(
                        "Treasure Data could not read " + errorParts + " of the uploaded parts (job " + jobId + ")");
    }

    private static long count(Json.Obj session, String name) {
        return session.find(name).map(Json::asLong).orElse(0L);
    }
}
