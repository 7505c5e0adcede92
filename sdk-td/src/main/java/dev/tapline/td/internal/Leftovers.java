package dev.tapline.td.internal;

import dev.tapline.spi.RunId;
import dev.tapline.td.internal.client.Api;
import dev.tapline.td.internal.client.Session;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds and deletes the sessions and staging tables of runs, by their names. */
record Leftovers(Api api, LoadOptions options) {

    Set<RunId> of(String pipeline) {
        return Stream.concat(
                        api.sessions().stream().map(session -> Destination.ownerOfSession(session.name())),
                        tables().stream().map(Destination::ownerOfStagingTable))
                .flatMap(Optional::stream)
                .filter(run -> run.pipeline().equals(pipeline))
                .collect(Collectors.toSet());
    }

    void discard(RunId run) {
        Optional<RunId> owner = Optional.of(run);
        for (Session session : api.sessions()) {
            if (Destination.ownerOfSession(session.name()).equals(owner)) {
                // The session finds its staging table even if the mode or database has been changed since.
                if (Destination.ownerOfStagingTable(session.table()).equals(owner)) {
                    api.deleteTable(session.database(), session.table());
                }
                api.deleteSession(session.name());
            }
        }
        tables().stream()
                .filter(table -> Destination.ownerOfStagingTable(table).equals(owner))
                .forEach(table -> api.deleteTable(options.database(), table));
    }

    /** A run may have been killed between creating a staging table and creating its session. */
    private List<String> tables() {
        return options.replaces() ? api.tableNames(options.database()).orElse(List.of()) : List.of();
    }
}
