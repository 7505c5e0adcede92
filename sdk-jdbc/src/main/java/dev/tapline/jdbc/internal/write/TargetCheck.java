package dev.tapline.jdbc.internal.write;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.internal.sql.Statements;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.ledger.OwnTables;
import dev.tapline.jdbc.internal.write.routing.Routing;
import dev.tapline.jdbc.internal.write.routing.WriteMode;
import dev.tapline.spi.Checklist;
import dev.tapline.spi.TwoPhaseTarget;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Loads a scratch table in each schema that a run would load, and asks the catalog about the user's own tables. */
record TargetCheck(Checklist checklist, TargetContext target, Function<OwnTables, TwoPhaseTarget> scratchTargets) {
    private static final List<String> SIDE_TABLES = List.of(OwnNames.TABLES, OwnNames.COLUMNS, OwnNames.NOTES);

    /** What a schema had before the check. */
    private record Before(OwnTables own, List<String> missingSchemas, List<TableName> ownTables) {}

    void run(List<Schema> streams) {
        Routing routing = target.routing();
        BulkLoader loader = target.loader();
        String user = Sql.name(
                ask("log in", "SELECT current_user", row -> row.getString(1).strip())
                        .get(0));
        if (!loader.needs().isEmpty() && !checklist.attempt("list the staging area", loader.needs(), loader::check)) {
            checklist.skip("load a scratch table", "it needs the staging area");
            return;
        }
        Map<String, Set<Boolean>> keyedBySchema = new TreeMap<>();
        if (streams.isEmpty()) {
            routing.schemas().forEach(schema -> keyedBySchema.put(schema, Set.of(true)));
            checklist.skip("privileges on existing tables", "the streams are not known");
        }
        for (Schema stream : streams) {
            keyedBySchema
                    .computeIfAbsent(routing.table(stream.stream()).schema(), schema -> new TreeSet<>())
                    .add(!stream.key().isEmpty() || target.policy().keyRequired());
            inspect(stream, user);
        }
        keyedBySchema.forEach((schema, kinds) -> kinds.forEach(keyed -> load(schema, keyed, user)));
        if (!routing.streamsWithOptions().isEmpty()) {
            checklist.skip("the options under tables", "the scratch table has other columns");
        }
    }

    private void inspect(Schema stream, String user) {
        TableName table = target.routing().table(stream.stream());
        List<String> owner = owner(table);
        if (owner.isEmpty()) {
            return;
        }
        List<String> privileges = target.policy().keepsOneRowAKey(stream)
                ? List.of("SELECT", "INSERT", "UPDATE", "DELETE")
                : target.policy().mode() == WriteMode.APPEND
                        ? List.of("SELECT", "INSERT")
                        : List.of("SELECT", "INSERT", "DELETE");
        String all = String.join(", ", privileges);
        checklist.attempt("hold " + all + " on " + table, "GRANT " + all + " ON " + table.sql() + " TO " + user, () -> {
            List<String> lacking = privileges.stream()
                    .filter(privilege -> !holds(table, privilege))
                    .toList();
            if (!lacking.isEmpty()) {
                throw new ConfigException("The user lacks " + String.join(", ", lacking));
            }
        });

        if (!owner.contains(user)) {
            checklist.skip(
                    "alter or recreate " + table,
                    "the user does not own it. That may take: ALTER TABLE " + table.sql() + " OWNER TO " + user);
        }
    }

    private boolean holds(TableName table, String privilege) {
        return target.database()
                .autocommit(
                        "read the privileges on " + table,
                        session -> session.inspect(
                                "SELECT has_table_privilege(" + session.literal(table.sql()) + ", '" + privilege + "')",
                                row -> row.next() && row.getBoolean(1)));
    }

    private void load(String schema, boolean keyed, String user) {
        TableName table = new TableName(schema, checklist.scratchName());
        Before before = target.database().autocommit("look at schema " + schema, session -> before(session, schema));
        target.routing()
                .ownSchema()
                .filter(wanted -> !wanted.equals(before.own().home()))
                .ifPresent(wanted -> checklist.skip(
                        "move Tapline's tables to schema " + wanted,
                        "the next load does that, if the user owns them and may create tables there"));
        TwoPhaseTarget scratch = scratchTargets.apply(before.own());
        String needs = needs(before, user);
        try {
            String place = table + (keyed ? ", with a key" : ", without a key");
            Checklist.Trial trial = new Checklist.Trial(
                    place, needs, keyed, !target.policy().frozen(), Optional.of(rows -> verify(table, rows)));
            if (checklist.load(scratch, trial)) {
                target.routing().readers(schema).forEach(reader -> grant(table, reader));
            }
        } finally {
            checklist.remove(table.toString(), "", () -> remove(table, before));
        }
    }

    private Before before(Session session, String schema) throws SQLException {
        OwnTables own = OwnTables.find(session, schema)
                .orElse(new OwnTables(schema, target.routing().ownSchema().orElse(schema)));
        List<String> missing = new ArrayList<>();
        for (String name : own.schemas()) {
            if (!target.dialect().hasSchema(session, name)) {
                missing.add(name);
            }
        }
        return new Before(own, missing, ownTables(session, own));
    }

    private String needs(Before before, String user) {
        List<String> needs = new ArrayList<>();
        for (String schema : before.own().schemas()) {
            needs.add(
                    before.missingSchemas().contains(schema)
                            ? "CREATE SCHEMA " + Sql.name(schema) + " AUTHORIZATION " + user
                            : "GRANT USAGE, CREATE ON SCHEMA " + Sql.name(schema) + " TO " + user);
        }
        needs.add("GRANT TEMP on the database TO " + user);
        if (!before.ownTables().isEmpty()) {
            needs.add("GRANT ALL ON "
                    + before.ownTables().stream().map(TableName::sql).collect(Collectors.joining(", ")) + " TO "
                    + user);
        }
        if (!target.loader().needs().isEmpty()) {
            needs.add(target.loader().needs());
        }
        return String.join("\n       ", needs);
    }

    private void grant(TableName table, String reader) {
        checklist.attempt(
                "grant SELECT on it to " + reader,
                "that user or group to exist",
                () -> target.database()
                        .transaction(
                                "grant SELECT on " + table,
                                session -> session.change("GRANT SELECT ON " + table.sql() + " TO " + reader)));
    }

    /** Empty text may come back as null, since the user's COPY options can ask for that. */
    private void verify(TableName table, List<Row> sent) {
        record Values(
                long id, @Nullable String note, @Nullable BigDecimal amount, long order) {}
        List<Values> found = ask(
                "read " + table,
                "SELECT id, note, amount, \"order\" FROM " + table.sql() + " ORDER BY id",
                row -> new Values(row.getLong(1), row.getString(2), row.getBigDecimal(3), row.getLong(4)));
        if (found.size() != sent.size()) {
            throw new DataException(table + " has " + found.size() + " rows, and " + sent.size() + " were loaded");
        }
        for (int i = 0; i < sent.size(); i++) {
            Row row = sent.get(i);
            Values expected = new Values(
                    i + 1,
                    row.get("note", String.class),
                    row.get("amount", BigDecimal.class),
                    Objects.requireNonNullElse(row.get("order", Long.class), 0L));
            if (!expected.equals(found.get(i))
                    && !("".equals(expected.note()) && found.get(i).note() == null)) {
                throw new DataException("Loaded " + expected + " and read " + found.get(i) + ". Check copy_options.");
            }
        }
    }

    /** Tapline's own tables, and the schema, go only if the check made them and no run has begun to use them. */
    private void remove(TableName table, Before before) {
        TableName ledger = before.own().table(OwnNames.LOADS);
        boolean loaded = !owner(table).isEmpty();
        List<TableName> made = new ArrayList<>(
                target.database().autocommit("look for the ledger", session -> ownTables(session, before.own())));
        made.removeAll(before.ownTables());
        // The table and the rows about it are made in one transaction.
        if (!loaded && made.isEmpty()) {
            return;
        }

        target.database().transaction("remove " + table, session -> {
            session.execute(target.dialect().lock(ledger));
            session.execute("DROP TABLE IF EXISTS " + table.sql());
            boolean used = ledger.hasRows(session, "");
            for (String name : SIDE_TABLES) {
                TableName side = before.own().table(name);
                session.update("DELETE FROM " + side.sql() + " WHERE table_name = ?", table.name());
                used = used || (made.contains(side) && side.hasRows(session, ""));
            }
            if (!used) {
                for (TableName own : made) {
                    session.execute("DROP TABLE " + own.sql());
                }
                for (String schema : before.missingSchemas()) {
                    session.execute("DROP SCHEMA " + Sql.name(schema));
                }
            }
            return true;
        });
    }

    /** Returns none if there is no such table. It also finds one on which the user has no privilege. */
    private List<String> owner(TableName table) {
        String query = "SELECT tableowner FROM pg_tables WHERE schemaname = ? AND tablename = ?";
        return ask("look for " + table, query, row -> Sql.name(row.getString(1)), table.schema(), table.name());
    }

    private <T> List<T> ask(String action, String query, Statements.RowReader<T> reader, Object... parameters) {
        return target.database().autocommit(action, session -> session.query(query, reader, parameters));
    }

    private static List<TableName> ownTables(Session session, OwnTables own) throws SQLException {
        return own.existing(session).stream().map(own::table).toList();
    }
}
