package dev.tapline.postgres.internal.log;

import dev.tapline.data.Json;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A pipeline's publication. One that it made has exactly its tables, and any other is never changed. */
record Publication(Claim claim) {
    private static final String THROUGH = " reads this through slot ";
    private static final String FIND =
            "SELECT coalesce(obj_description(oid, 'pg_publication'), '') FROM pg_publication";

    static boolean canPublishGenerated(Session session) throws SQLException {
        return session.number("SELECT current_setting('server_version_num')::int") >= 180_000;
    }

    /** Says what keeps these tables from being published, without trying. */
    Optional<String> obstacle(Session session, List<LoggedStream> streams) throws SQLException {
        Optional<String> comment = comment(session);
        if (comment.isPresent() && !comment.get().equals(mark())) {
            return gap(session, streams);
        }
        String instead = ", or have someone run CREATE PUBLICATION tapline FOR TABLE " + names(streams)
                + " WITH (publish_via_partition_root = true), and name that in the setting publication.";
        if (comment.isEmpty()
                && session.number("SELECT has_database_privilege(current_database(), 'CREATE')::int") == 0) {
            return Optional.of("the user may not create a publication. Grant it CREATE on the database" + instead);
        }
        return streams.stream()
                .map(LoggedStream::table)
                .filter(table -> !table.published() && !table.owned())
                .findFirst()
                .map(table ->
                        "only the owner of " + table.name() + " may publish it. Grant the user that role" + instead);
    }

    /** Says whether another pipeline has made a publication to read through this slot. */
    boolean isSlotTaken(Session session) throws SQLException {
        return session.query(FIND, row -> row.getString(1)).stream()
                .anyMatch(comment -> comment.endsWith(THROUGH + claim.slot()) && !comment.equals(mark()));
    }

    /** Makes the publication, or has its own follow the selection. */
    void publish(Session session, List<LoggedStream> streams) throws SQLException {
        Optional<String> comment = comment(session);
        if (comment.isEmpty()) {
            String generated = canPublishGenerated(session) ? ", publish_generated_columns = stored" : "";
            session.execute("CREATE PUBLICATION " + sql() + " FOR TABLE " + names(streams)
                    + " WITH (publish_via_partition_root = true" + generated + "); COMMENT ON PUBLICATION " + sql()
                    + " IS "
                    + session.literal(mark()));
        } else if (comment.get().equals(mark())) {
            if (session.number(
                            "SELECT (pubinsert AND pubupdate AND pubdelete AND pubtruncate AND pubviaroot)::int FROM pg_publication"
                                    + " WHERE pubname = ?",
                            claim.publication())
                    == 0) {
                session.execute("ALTER PUBLICATION " + sql()
                        + " SET (publish = 'insert, update, delete, truncate', publish_via_partition_root = true)");
            }
            long members = session.number(
                    "SELECT count(*) FROM pg_publication_rel r JOIN pg_publication p ON p.oid = prpubid WHERE pubname = ?"
                            + " AND to_json(r) ->> 'prqual' IS NULL AND to_json(r) ->> 'prattrs' IS NULL",
                    claim.publication());
            if (members != streams.size()
                    || streams.stream().anyMatch(stream -> !stream.table().published())) {
                // SET leaves alone the tables that stay.
                session.execute("ALTER PUBLICATION " + sql() + " SET TABLE " + names(streams));
            }
        }
    }

    void dropIfOwn(Session session) throws SQLException {
        if (comment(session).equals(Optional.of(mark()))) {
            session.execute("DROP PUBLICATION " + sql());
        }
    }

    /** Columns and row filters came with version 15, so the view's row is read as JSON. */
    private Optional<String> gap(Session session, List<LoggedStream> streams) throws SQLException {
        Map<String, Json.Obj> published = session.map(
                "SELECT format('%I.%I', schemaname, tablename)::regclass::oid::text, to_json(t)"
                        + " FROM pg_publication_tables t JOIN pg_publication USING (pubname) WHERE pubname = ?"
                        + " AND pubinsert AND pubupdate AND pubdelete AND pubtruncate AND has_schema_privilege(schemaname, 'USAGE')",
                row -> Json.parse(row.getString(2)).asObject(), claim.publication());
        for (LoggedStream stream : streams) {
            Json.Obj entry = published.get(Long.toString(stream.table().oid()));
            if (entry == null
                    || entry.find("rowfilter").isPresent()
                    || entry.find("attnames")
                            .filter(names -> !names.asTexts().containsAll(stream.selectedNames()))
                            .isPresent()) {
                return Optional.of("publication " + claim.publication() + " does not have every change of "
                        + stream.table().name()
                        + ". It needs that table with all selected columns and no row filter, all"
                        + " four kinds of change, and publish_via_partition_root if the table is partitioned.");
            }
        }
        return Optional.empty();
    }

    private Optional<String> comment(Session session) throws SQLException {
        return session.query(FIND + " WHERE pubname = ?", row -> row.getString(1), claim.publication()).stream()
                .findFirst();
    }

    private String mark() {
        return "Tapline pipeline " + claim.owner() + THROUGH + claim.slot();
    }

    private String sql() {
        return Sql.name(claim.publication());
    }

    private static String names(List<LoggedStream> streams) {
        return streams.stream().map(stream -> stream.table().name()).collect(Collectors.joining(", "));
    }
}
