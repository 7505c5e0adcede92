package dev.tapline.jdbc.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.internal.DeletedAt;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.spi.Load;
import dev.tapline.spi.TableChanges;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Loads parts into a temporary table, keeps the last record of each key, and updates or inserts those. Where records
 * lack values, the last of each key and set of absent values is kept, and they are applied in rounds, oldest first.
 * Where updates are skipped, so are the last delete and the last other record, since the first makes room for the second.
 * With {@code newest_by}, a record that is older than its row, or than an earlier record of its key, is left out.
 */
final class Upsert {
    static final String DELETED_AT = DeletedAt.COLUMN.name();

    /** What a delete has in place of its mask of absent values. */
    static final String DELETE_MASK = "D";

    private static final String LATEST = "tapline_latest";
    private static final Set<Family> ORDERED =
            EnumSet.of(Family.INTEGER, Family.DECIMAL, Family.FLOAT, Family.DATE, Family.TIMESTAMP);

    private final StagingTable staging;
    private final Session session;
    private final TableName table;
    private final List<String> key;
    private final LoadPolicy policy;
    private final List<String> masked;
    private final boolean mayHaveDeletes;
    private final Optional<String> newestBy;
    // Whether the rows are read where they were staged, in a database that finds rows through indexes.
    private boolean inPlace;

    /** {@code masked} has the columns that the staged masks stand for, in order, or none if no value is absent. */
    Upsert(StagingTable staging, List<String> key, LoadPolicy policy, List<String> masked, Optional<String> newestBy) {
        this.newestBy = newestBy;
        this.staging = staging;
        this.session = staging.session();
        this.table = staging.table();
        this.key = key;
        this.policy = policy;
        this.mayHaveDeletes = !masked.isEmpty();
        this.masked = policy.skipUpdates() ? List.of() : masked;
    }

    /** Text would put 10 before 9, and compare times of different zones by their digits. */
    static void requireOrdered(TableName table, String newestBy, SqlType type) {
        if (!ORDERED.contains(type.family())) {
            throw new ConfigException("Cannot load " + table + ": newest_by needs a number, a date or a timestamp, and "
                    + newestBy + " is " + type + ". Give it such a type, in the tap or with Transforms.cast.");
        }
    }

    static boolean usesTable(String name) {
        return name.equals(StagingTable.NAME) || name.equals(LATEST);
    }

    /**
     * Applies the parts' records.
     *
     * @param isNew whether the table was created in this transaction, and is empty
     * @param outgoing the condition of the rows that are about to be removed, unless a record has their key
     */
    TableChanges run(List<Load.Part> parts, boolean isNew, Optional<String> outgoing) throws SQLException {
        if (newestBy.isPresent()) {
            SqlType type = staging.columns().get(newestBy.get());
            if (type == null) {
                throw new DataException("Cannot load " + table + ": some of its records have no column "
                        + newestBy.get() + ", which newest_by names");
            }
            requireOrdered(table, newestBy.get(), type);
        }
        long records = StagingTable.rows(parts);
        boolean plain = !inRounds() && !hardDeletes();
        if (isNew && plain && staging.transfer().fillNewTable(key, staging.columns(), staging.stamps(), parts)) {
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
        if (outgoing.isPresent() && staging.transfer().needsRoomFirst(key)) {
            changes = TableChanges.deleted(session.change("DELETE FROM " + table.sql() + " WHERE " + outgoing.get()
                    + " AND NOT EXISTS (SELECT 1 FROM " + LATEST + " WHERE " + sameKey() + ")"));
        }
        for (long round = 1; round <= rounds; round++) {
            staging.transfer().beforeJoining();
            changes = changes.plus(
                    apply(deletions, !inRounds() ? "" : " AND " + LATEST + "." + OwnNames.RANK + " = " + round));
        }
        long live = !deletions.isEmpty() ? session.number("SELECT COUNT(*) FROM " + LATEST) : records;
        session.execute((allAreLatest ? "DROP VIEW " : "DROP TABLE ") + LATEST);
        long matched = live - changes.inserted() - changes.leftOut();
        return policy.skipUpdates()
                ? new TableChanges(changes.inserted(), 0, changes.deleted(), matched)
                : new TableChanges(changes.inserted(), matched, changes.deleted(), changes.leftOut());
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
                + " FROM " + newestBy.map(this::notOvertaken).orElse(StagingTable.NAME) + ") ranked WHERE "
                + OwnNames.RANK + " = 1";
    }

    /** Returns the staged records less those that come after a newer one of their key, under the staging table's name. */
    private String notOvertaken(String column) {
        String staged = StagingTable.NAME;
        return "(SELECT *, MAX(" + age(staged, column) + ") OVER (PARTITION BY " + String.join(", ", identity(staged))
                + " ORDER BY "
                + OwnNames.PART + ", " + OwnNames.ROW + " ROWS UNBOUNDED PRECEDING) AS " + OwnNames.NEWEST + " FROM "
                + staged + ") "
                + staged + " WHERE NOT " + isOlder(staged, column, OwnNames.NEWEST);
    }

    /** Returns a condition that is never null. A delete often has nothing but its key, and is then older than nothing. */
    private String isOlder(String owner, String column, String than) {
        String deletes = isSentAsDelete(owner) + (hardDeletes() ? " OR " + isDeleted(owner) : "");
        return "(CASE WHEN " + age(owner, column) + " < " + than + " THEN 1 WHEN " + age(owner, column)
                + " IS NOT NULL OR " + than + " IS NULL OR " + deletes + " THEN 0 ELSE 1 END = 1)";
    }

    /** An absent value may have been given its column's default, which says nothing of the record. */
    private String age(String owner, String column) {
        return unlessAbsent(owner, column, "NULL");
    }

    /** Applies records of which no two share a key. */
    private TableChanges apply(List<String> deletions, String ofRound) throws SQLException {
        long deleted = 0;
        for (String isDeleted : deletions) {
            deleted += session.change("DELETE FROM " + table.sql() + " USING " + LATEST + " WHERE " + sameKey()
                    + " AND " + isDeleted + ofRound + ifCurrent());
            session.execute("DELETE FROM " + LATEST + " WHERE " + isDeleted + ofRound);
        }
        String unmatched = LATEST + " WHERE TRUE" + ofRound;
        long stale = 0;
        if (!inPlace || matches(ofRound) > 0) {
            stale = passOverStale(ofRound);
            update(ofRound + ifCurrent());
            // A join, since Redshift refuses some correlated subqueries. Sorted, it ends before the table starts to
            // grow.
            unmatched = "(SELECT " + LATEST + ".* FROM " + LATEST + " LEFT JOIN " + table.sql() + " ON " + sameKey()
                    + " WHERE " + identity(table.sql()).get(0) + " IS NULL" + ofRound
                    + (inPlace ? " ORDER BY " + String.join(", ", identity(LATEST)) : "") + ") unmatched";
        }
        return new TableChanges(session.change(staging.insertFrom(unmatched)), 0, deleted, stale);
    }

    private String ifCurrent() {
        return newestBy.map(column -> " AND NOT " + isStale(column)).orElse("");
    }

    private String isStale(String column) {
        return isOlder(LATEST, column, table.sql() + "." + Sql.name(column));
    }

    /** Returns how many records are older than their rows. Those rows join the new version, or the activation would remove them. */
    private long passOverStale(String ofRound) throws SQLException {
        if (newestBy.isEmpty()) {
            return 0;
        }
        String stale = ofRound + " AND " + isStale(newestBy.get());
        long count = matches(stale);
        if (count > 0 && staging.columns().containsKey(OwnNames.VERSION)) {
            set(List.of(OwnNames.VERSION + " = " + updated(OwnNames.VERSION)), stale);
        }
        return count;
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
        if (!policy.skipUpdates()) {
            staging.stamps().forEach((name, value) -> updates.add(Sql.name(name) + " = " + value));
        }
        if (!updates.isEmpty()) {
            set(updates, ofRound);
        }
    }

    private void set(List<String> updates, String condition) throws SQLException {
        session.execute("UPDATE " + table.sql() + " SET " + String.join(", ", updates) + " FROM " + LATEST + " WHERE "
                + sameKey() + condition);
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
        return name.equals(DELETED_AT)
                ? LATEST + "." + DELETED_AT
                : unlessAbsent(LATEST, name, table.sql() + "." + Sql.name(name));
    }

    private String unlessAbsent(String owner, String name, String otherwise) {
        String staged = owner + "." + Sql.name(name);
        int place = masked.indexOf(name) + 1;
        return place == 0
                ? staged
                : "CASE WHEN SUBSTRING(" + owner + "." + OwnNames.ABSENT + ", " + place + ", 1) = '1' THEN " + otherwise
                        + " ELSE " + staged + " END";
    }

    private boolean inRounds() {
        return mayHaveDeletes || ((policy.skipUpdates() || newestBy.isPresent()) && hardDeletes());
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
        return requireNonNull(staging.columns().get(column)).family() == Family.VARCHAR;
    }
}
