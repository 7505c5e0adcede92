package dev.tapline.postgres.internal.read;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A table's size with its partitions, and estimates from a few of its pages.
 *
 * @param pages of its largest partition
 */
record TableSample(Source source, long bytes, long pages) {
    private static final long SAMPLE_BYTES = 8 << 20;

    /** Finds no bytes in what cannot be sampled: a query, a view, or a table of which only columns are granted. */
    static TableSample of(Session session, Source source) throws SQLException {
        if (source.from().startsWith("(")) {
            return new TableSample(source, 0, 0);
        }
        return session
                .query("""
                        SELECT sum(pg_relation_size(oid)), max(pg_relation_size(oid)) / current_setting('block_size')::int
                        FROM pg_class, to_regclass(?) t WHERE has_table_privilege(t, 'SELECT')
                          AND oid IN (SELECT t UNION SELECT relid FROM pg_partition_tree(t))
                        HAVING bool_and(relkind IN ('r', 'p', 'm'))""", row -> new TableSample(source, row.getLong(1), row.getLong(2)), source.from())
                .stream()
                .findFirst()
                .orElse(new TableSample(source, 0, 0));
    }

    /** Estimates how much of the table meets a condition. */
    long bytesWhere(Session session, String condition) throws SQLException {
        return (long) (bytes
                * session.inspect(
                        "SELECT avg(CASE WHEN " + condition + " THEN 1 ELSE 0 END) FROM " + sampled(),
                        row -> row.next() ? row.getDouble(1) : 0));
    }

    /** Returns literals that cut the rows which meet a condition into about so many ranges of equal size. */
    List<String> bounds(Session session, SourceColumn column, String condition, int ranges) throws SQLException {
        String query = "SELECT min(k)::text FROM (SELECT " + column.sql() + " AS k, ntile(" + ranges
                + ") OVER (ORDER BY " + column.sql() + ") AS n FROM " + sampled() + " WHERE " + condition
                + ") s WHERE n > 1 GROUP BY n ORDER BY n";
        return session.inspect(query, rows -> {
            Set<String> found = new LinkedHashSet<>();
            while (rows.next()) {
                found.add(session.literal(rows.getString(1)));
            }
            return List.copyOf(found);
        });
    }

    /** Says whether a range of a column can be found without reading the whole table. */
    boolean isIndexed(Session session, SourceColumn column) throws SQLException {
        return 0
                < session.number(
                        "SELECT count(*) FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0]"
                                + " WHERE indrelid = to_regclass(?) AND attname = ? AND indisvalid AND indpred IS NULL",
                        source.from(),
                        column.name());
    }

    private String sampled() {
        return source.from() + " " + Source.ALIAS + " TABLESAMPLE SYSTEM ("
                + Math.min(100, 100.0 * SAMPLE_BYTES / bytes) + ")";
    }
}
