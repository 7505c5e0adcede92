package dev.tapline.jdbc.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.DataException;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.spi.Load;
import dev.tapline.spi.TableChanges;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Loads parts into a temporary table, keeps the last record of each key, and updates or inserts those. Where records
 * lack values, the last of each key and set of absent values is kept, and they are applied in rounds, oldest first.
 * Where updates are skipped, so are the last delete and the last other record, since the first makes room for the second.
 */
final class Upsert {
    static final String DELETED_AT = DeletedAt.COLUMN.name();

    /** What a delete has in place of its mask of absent values. */
    static final String DELETE_MASK = "D";

    private static final String LATEST = "tapline_latest";

    private final StagingTable staging;
    private final Session session;
    private final TableName table;
    private final List<String> key;
    private final LoadPolicy policy;
    private final List<String> masked;
    private final boolean mayHaveDeletes;
    // Whether the rows are read where they were staged, in a database that finds rows through indexes.
    private boolean inPlace;

    /** {@code masked} has the columns that the staged masks stand for, in order, or none if no value is absent. */
    Upsert(StagingTable staging, List<String> key, LoadPolicy policy, List<String> masked) {
        this.staging = staging;
        this.session = staging.session();
        this.table = staging.table();
        this.key = key;
        this.policy = policy;
        this.mayHaveDeletes = !masked.isEmpty();
        this.masked = policy.skipUpdates() ? List.of() : masked;
    }

    static boolean usesTable(String name) {
        return name.equals(StagingTable.NAME) || name.equals(LATEST);
    }

    /** {@code isNew} says that the table was created in this transaction, and is empty. */
    TableChanges run(List<Load.Part> parts, boolean isNew) throws SQLException {
        long records = StagingTable.rows(parts);
        boolean plain = !inRounds() && !hardDeletes();
        if (isNew
                && plain
                && staging.mark().isEmpty()
                && staging.transfer().fillNewTable(key, staging.columns(), parts)) {
            return new TableChanges(records, 0, 0, 0);
        }
        String absent = OwnNames.ABSENT + " VARCHAR(1600)";
        inPlace = staging.fill(parts, List.of(OwnNames.PART + " BIGINT", OwnNames.ROW + " BIGINT", absent));
        boolean allAreLatest = inPlace && plain && !repeatsAKey();
        if (allAreLatest) {
            session.execute("ALTER VIEW " + StagingTable.NAME + " RENAME TO " + LATEST);
        } else {
            session.execute("CREATE TEMP TABLE " + LATEST + " (" + staging.definitions() + ", " + absent + ", "
                    + OwnNames.RANK + " BIGINT)");
            records = session.change("INSERT INTO " + LATEST + " " + latest());
            staging.drop(inPlace);
            if (inPlace) {
                session.execute("ANALYZE " + LATEST + " (" + Sql.names(key) + ", " + OwnNames.RANK + ")");
            }
        }
        long rounds = !inRounds() ? 1 : session.number("SELECT MAX(" + OwnNames.RANK + ") FROM " + LATEST);
        List<String> deletions = new ArrayList<>();
        if (hardDeletes()) {
            deletions.add(isDeleted(LATEST));
        }
        String sent = isSentAsDelete(LATEST);
        // Asked first, so that a load without deletes needs no right to delete.
        if (mayHaveDeletes && session.number("SELECT COUNT(*) FROM " + LATEST + " WHERE " + sent) > 0) {
            deletions.add(sent);
        }
        TableChanges changes = TableChanges.NONE;
        for (long round = 1; round <= rounds; round++) {
            changes = changes.plus(
                    apply(deletions, !inRounds() ? "" : " AND " + LATEST + "." + OwnNames.RANK + " = " + round));
        }
        long live = !deletions.isEmpty() ? session.number("SELECT COUNT(*) FROM " + LATEST) : records;
        session.execute((allAreLatest ? "DROP VIEW " : "DROP TABLE ") + LATEST);
        long matched = live - changes.inserted();
        return policy.skipUpdates()
                ? new TableChanges(changes.inserted(), 0, changes.deleted(), matched)
                : new TableChanges(changes.inserted(), matched, changes.deleted(), 0);
    }

    private boolean repeatsAKey() throws SQLException {
        return session.number("SELECT COUNT(*) FROM (SELECT 1 FROM " + StagingTable.NAME + " GROUP BY " + Sql.names(key)
                        + " HAVING COUNT(*) > 1) repeated")
                > 0;
    }

    private String latest() {
        String order = OwnNames.PART + "%s, " + OwnNames.ROW + "%<s";
        List<String> alike = identity(StagingTable.NAME);
        String round = "1";
        if (inRounds()) {
            alike.add(
                    policy.skipUpdates()
                            ? "CASE WHEN " + isSentAsDelete(StagingTable.NAME) + " THEN 1 ELSE 0 END"
                            : OwnNames.ABSENT);
            if (hardDeletes()) {
                alike.add("CASE WHEN " + isDeleted(StagingTable.NAME) + " THEN 1 ELSE 0 END");
            }
            round = "ROW_NUMBER() OVER (PARTITION BY " + String.join(", ", identity("ranked")) + " ORDER BY "
                    + order.formatted("") + ")";
        }
        return "SELECT " + staging.names() + ", " + OwnNames.ABSENT + ", " + round
                + " FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY "
                + String.join(", ", alike) + " ORDER BY " + order.formatted(" DESC") + ") AS " + OwnNames.RANK
                + " FROM "
                + StagingTable.NAME + ") ranked WHERE " + OwnNames.RANK + " = 1";
    }

    /** Applies records of which no two share a key. */
    private TableChanges apply(List<String> deletions, String ofRound) throws SQLException {
        long deleted = 0;
        for (String isDeleted : deletions) {
            deleted += session.change("DELETE FROM " + table.sql() + " USING " + LATEST + " WHERE " + sameKey()
                    + " AND " + isDeleted + ofRound);
            session.execute("DELETE FROM " + LATEST + " WHERE " + isDeleted + ofRound);
        }
        String unmatched = LATEST + " WHERE TRUE" + ofRound;
        if (!inPlace || matches(ofRound) > 0) {
            update(ofRound);
            // A join, since Redshift refuses some correlated subqueries. Sorted, it ends before the table starts to
            // grow.
            unmatched = "(SELECT " + LATEST + ".* FROM " + LATEST + " LEFT JOIN " + table.sql() + " ON " + sameKey()
                    + " WHERE " + identity(table.sql()).get(0) + " IS NULL" + ofRound
                    + (inPlace ? " ORDER BY " + String.join(", ", identity(LATEST)) : "") + ") unmatched";
        }
        return new TableChanges(session.change(staging.insertFrom(unmatched)), 0, deleted, 0);
    }

    private long matches(String condition) throws SQLException {
        return session.inspect(
                "SELECT COUNT(*) FROM " + LATEST + " JOIN " + table.sql() + " ON " + sameKey() + condition,
                row -> row.next() ? row.getLong(1) : 0);
    }

    private void update(String ofRound) throws SQLException {
        BulkLoader.Generated generated = staging.transfer().generated();
        List<String> updates = new ArrayList<>();
        for (String name : staging.columns().keySet()) {
            // Even a row that is not updated joins the new version, or the activation would remove it.
            boolean wanted = policy.skipUpdates() ? name.equals(OwnNames.VERSION) : !key.contains(name);
            if (wanted && generated.identities().contains(name)) {
                requireUnchanged(name, ofRound);
            } else if (wanted && !generated.computed().contains(name)) {
                updates.add(Sql.name(name) + " = " + updated(name));
            }
        }
        staging.mark()
                .filter(mark -> !policy.skipUpdates())
                .ifPresent(mark -> updates.add(OwnNames.SOURCE + " = " + mark));
        if (!updates.isEmpty()) {
            session.execute("UPDATE " + table.sql() + " SET " + String.join(", ", updates) + " FROM " + LATEST
                    + " WHERE " + sameKey() + ofRound);
        }
    }

    private void requireUnchanged(String identity, String ofRound) throws SQLException {
        long changed = matches(" AND " + table.sql() + "." + Sql.name(identity) + " <> " + updated(identity) + ofRound);
        if (changed > 0) {
            throw new DataException("Cannot load " + table + ": " + changed + " records would change " + identity
                    + ", which is GENERATED ALWAYS. Exclude the column, or make it GENERATED BY DEFAULT.");
        }
    }

    /** A record that comes without the mark of deletion says that its row is not deleted. */
    private String updated(String name) {
        String staged = LATEST + "." + Sql.name(name);
        int place = name.equals(DELETED_AT) ? 0 : masked.indexOf(name) + 1;
        return place == 0
                ? staged
                : "CASE WHEN SUBSTRING(" + LATEST + "." + OwnNames.ABSENT + ", " + place + ", 1) = '1' THEN "
                        + table.sql() + "." + Sql.name(name) + " ELSE " + staged + " END";
    }

    private boolean inRounds() {
        return mayHaveDeletes || (policy.skipUpdates() && hardDeletes());
    }

    private static String isSentAsDelete(String owner) {
        return owner + "." + OwnNames.ABSENT + " = '" + DELETE_MASK + "'";
    }

    private boolean hardDeletes() {
        return policy.hardDelete() && staging.columns().containsKey(DELETED_AT);
    }

    // A source that cannot tell empty text from null marks its live rows with the former.
    private String isDeleted(String owner) {
        return owner + "." + DELETED_AT + (isText(DELETED_AT) ? " <> ''" : " IS NOT NULL");
    }

    private String sameKey() {
        List<String> stored = identity(table.sql());
        List<String> staged = identity(LATEST);
        return IntStream.range(0, stored.size())
                .mapToObj(i -> stored.get(i) + " = " + staged.get(i))
                .collect(Collectors.joining(" AND "));
    }

    /** Some databases ignore trailing spaces when they compare text, so a key of text is compared by its length too. */
    private List<String> identity(String owner) {
        List<String> expressions = new ArrayList<>();
        for (String name : key) {
            String column = owner + "." + Sql.name(name);
            expressions.add(column);
            if (isText(name) && !inPlace) {
                expressions.add("OCTET_LENGTH(" + column + ")");
            }
        }
        return expressions;
    }

    private boolean isText(String column) {
        return requireNonNull(staging.columns().get(column)).family() == SqlType.Family.VARCHAR;
    }
}
