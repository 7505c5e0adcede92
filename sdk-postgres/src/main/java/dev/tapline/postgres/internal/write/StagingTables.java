package dev.tapline.postgres.internal.write;

import dev.tapline.data.BadRecord;
import dev.tapline.internal.sql.TransientErrors;
import dev.tapline.jdbc.internal.Database;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.pg.PgTables;
import dev.tapline.jdbc.internal.write.BulkLoader;
import dev.tapline.jdbc.internal.write.Receipt;
import dev.tapline.jdbc.internal.write.encode.TextRules;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.spi.Load;
import dev.tapline.spi.PartWriter;
import dev.tapline.spi.RunId;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Stages rows in unlogged tables, one for each part. A comment on each names its run. A crash of the server empties
 * them, which the load notices by counting.
 */
public final class StagingTables implements BulkLoader {
    private static final int DROPS_A_TRANSACTION = 100;
    // A comment is PIPELINE/RUN/DAY.
    private static final String LIST = "SELECT nspname, relname, split_part(description, '/', 2) FROM pg_class c"
            + " JOIN pg_namespace n ON n.oid = relnamespace"
            + " JOIN pg_description ON objoid = c.oid AND classoid = c.tableoid AND objsubid = 0"
            + " WHERE starts_with(relname, '" + OwnNames.STAGING_PREFIX
            + "') AND relkind = 'r' AND pg_has_role(relowner, 'USAGE')"
            + " AND starts_with(description, ?)";
    private static final String A_WEEK_OLD =
            " AND split_part(description, '/', 3) < to_char(now() - INTERVAL '7 days', 'YYYY-MM-DD')";

    private final Database database;
    private final TextRules text;
    private final AtomicInteger writers = new AtomicInteger();

    public StagingTables(Database database, boolean replaceInvalid) {
        this.database = database;
        this.text = new TextRules("PostgreSQL", Integer.MAX_VALUE, replaceInvalid, false);
    }

    static void create(Session session, TableName table, List<String> definitions, RunId run) throws SQLException {
        try {
            if (!PgTables.hasSchema(session, table.schema())) {
                session.execute("CREATE SCHEMA " + Sql.name(table.schema()));
            }
        } catch (SQLException e) {
            if (!TransientErrors.lostARaceToCreate(e)) {
                throw e;
            }
        }
        session.inTransaction(() -> {
            session.execute("CREATE UNLOGGED TABLE " + table.sql() + " (" + String.join(", ", definitions)
                    + ") WITH (autovacuum_enabled = false); COMMENT ON TABLE " + table.sql() + " IS "
                    + session.literal(run + "/" + LocalDate.now(ZoneOffset.UTC)));
            return true;
        });
    }

    @Override
    public boolean appliesDefaults() {
        return true;
    }

    /** There is nothing outside the database. */
    @Override
    public void check() {}

    @Override
    public String needs() {
        return "";
    }

    @Override
    public PartWriter open(Part part, Consumer<BadRecord> rejects) {
        return new StagingWriter(database, part, text, writers, rejects);
    }

    @Override
    public Optional<UnaryOperator<Object>> mending() {
        return text.mending();
    }

    @Override
    public Receipt receipt(Load.Part part) {
        return StagedPart.of(part).receipt();
    }

    @Override
    public Transfer transfer(Session session, Load load, Destination destination) {
        return new StagedRows(session, load, destination);
    }

    @Override
    public Set<RunId> runs(String pipeline) {
        return database
                .autocommit(
                        "list the staging tables",
                        session -> session.query(LIST, row -> row.getString(3), pipeline + "/"))
                .stream()
                .filter(RunId::isValid)
                .map(run -> new RunId(pipeline, run))
                .collect(Collectors.toSet());
    }

    @Override
    public void delete(Load load) {
        drop(load.parts().stream()
                .filter(part -> part.rows() > 0)
                .map(part -> StagedPart.of(part).table())
                .toList());
    }

    /** Also drops the old tables of killed runs that had no state store, which no later run would come back for. */
    @Override
    public void delete(RunId run) {
        drop(database.tidy(
                "list the staging tables",
                session -> session.query(
                        LIST + " UNION " + LIST + A_WEEK_OLD,
                        row -> new TableName(row.getString(1), row.getString(2)),
                        run + "/",
                        RunId.NO_PIPELINE + "/")));
    }

    @Override
    public void close() {}

    private void drop(List<TableName> tables) {
        for (int from = 0; from < tables.size(); from += DROPS_A_TRANSACTION) {
            String names = tables.stream()
                    .skip(from)
                    .limit(DROPS_A_TRANSACTION)
                    .map(TableName::sql)
                    .collect(Collectors.joining(", "));
            database.tidy("drop staging tables", session -> session.change("DROP TABLE IF EXISTS " + names));
        }
    }
}
