package dev.tapline.postgres.internal.log;

import dev.tapline.catalog.CatalogStream;
import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.jdbc.internal.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What the catalog says of a table that is to be read from the log.
 *
 * @param kind its {@code relkind} and {@code relpersistence}
 * @param ready whether the user may read it, and it is neither a partition nor inherited from
 * @param primary whether it has a primary key that is not deferrable
 * @param uniques the columns of each index that keeps two rows from ever sharing them
 * @param parts itself or, if it is partitioned, its partitions at every level
 */
record SourceTable(
        long oid,
        String name,
        String kind,
        boolean ready,
        boolean owned,
        boolean published,
        String membership,
        boolean primary,
        List<List<String>> uniques,
        int attributes,
        List<Attribute> columns,
        List<Part> parts) {
    /**
     * A column.
     *
     * @param generated {@code s} if it is stored, {@code v} if it is virtual, and empty for an ordinary column
     * @param filled whether it was added with a default, which the rows of that time got without being written
     */
    record Attribute(String name, int number, String changedBy, String generated, boolean filled) {}

    /**
     * A table with rows of its own, or a partition that is divided again.
     *
     * @param file is its oid until it is first truncated or rewritten
     * @param link the transaction that made it a partition, if it is one
     * @param identity the columns of its replica identity's index, if it has one
     * @param attached whether it became a partition after it was created
     */
    record Part(
            String oid,
            String name,
            String kind,
            String file,
            String link,
            boolean full,
            List<String> identity,
            boolean deferrable,
            boolean attached) {
        boolean isLeaf() {
            return !kind.startsWith("p");
        }

        /** Says whether the log has all that has happened to its rows. */
        boolean isWhollyLogged() {
            return !attached && (!isLeaf() || file.equals(oid));
        }
    }

    private static final String DESCRIBE = """
            SELECT json_build_object('oid', c.oid::bigint, 'name', c.oid::regclass::text, 'attributes', relnatts,
              'kind', relkind::text || relpersistence::text, 'owned', pg_has_role(relowner, 'USAGE'),
              'ready', has_table_privilege(c.oid, 'SELECT') AND NOT row_security_active(c.oid) AND NOT relispartition
                AND (relkind <> 'r' OR NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)),
              'published', r.oid IS NOT NULL, 'membership', concat_ws('/', c.oid, p.oid, p.xmin, r.oid,
                (SELECT min(a.objid || '@' || t.xmin::text) FROM pg_depend a JOIN pg_depend b USING (classid, objid), pg_depend t
                  WHERE r.oid IS NULL AND a.refclassid = 'pg_publication'::regclass AND a.refobjid = p.oid
                    AND b.refclassid = 'pg_namespace'::regclass AND b.refobjid = relnamespace
                    AND t.classid = 'pg_class'::regclass AND t.objid = c.oid AND t.refclassid = b.refclassid)),
              'primary', EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary AND indimmediate AND indisvalid),
              'uniques', (SELECT coalesce(json_agg(ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = indrelid
                  AND attnum = ANY (indkey[0:indnkeyatts - 1]) ORDER BY attnum) ORDER BY indexrelid), '[]')
                FROM pg_index WHERE indrelid = c.oid AND indisunique AND indimmediate AND indisvalid
                  AND indpred IS NULL AND indexprs IS NULL),
              'columns', (SELECT coalesce(json_agg(json_build_object('name', attname, 'number', attnum,
                  'changed_by', a.xmin::text, 'generated', attgenerated::text,
                  'filled', EXISTS (SELECT FROM pg_attribute l WHERE l.attrelid = ANY (tree) AND l.attname = a.attname
                    AND l.atthasmissing)) ORDER BY attnum), '[]')
                FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped),
              'parts', (SELECT coalesce(json_agg(json_build_object('oid', l.oid::text, 'name', l.oid::regclass::text,
                  'kind', l.relkind::text || l.relpersistence::text, 'file', l.relfilenode::text, 'full', l.relreplident = 'f',
                  'link', coalesce((SELECT min(xmin::text) FROM pg_inherits WHERE inhrelid = l.oid), ''),
                  'identity', ARRAY(SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid
                    AND attnum = ANY (indkey[0:indnkeyatts - 1]) WHERE indrelid = l.oid AND indimmediate AND indisvalid
                    AND CASE l.relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END),
                  'deferrable', EXISTS (SELECT FROM pg_index WHERE indrelid = l.oid AND indisprimary AND NOT indimmediate),
                  'attached', EXISTS (SELECT FROM pg_inherits i, pg_depend d WHERE inhrelid = l.oid
                    AND d.classid = 'pg_class'::regclass AND d.objid = l.oid AND d.refclassid = 'pg_namespace'::regclass
                    AND NOT i.xmin = d.xmin)) ORDER BY l.oid), '[]')
                FROM pg_class l WHERE l.oid = ANY (tree) AND (l.relkind <> 'p' OR l.oid <> c.oid)))
            FROM unnest(?::text[]) WITH ORDINALITY wanted (name, place)
              JOIN pg_class c ON c.oid = to_regclass(wanted.name)
              CROSS JOIN LATERAL (WITH RECURSIVE below (oid) AS (SELECT c.oid UNION ALL
                SELECT inhrelid FROM pg_inherits JOIN below ON inhparent = below.oid) SELECT array_agg(oid) AS tree FROM below) t
              LEFT JOIN pg_publication p ON pubname = ? LEFT JOIN pg_publication_rel r ON prpubid = p.oid AND prrelid = c.oid
            ORDER BY place""";

    /** Describes the tables of these quoted names, in order. One that has gone is left out. */
    static List<SourceTable> describe(Session session, List<String> names, String publication) throws SQLException {
        return session.inTransaction(() -> {
            // The planner takes the query for a costly one, and would spend a second on compiling it.
            session.execute("SET LOCAL jit TO off");
            return session.query(
                    DESCRIBE,
                    row -> RecordJson.read(Json.parse(row.getString(1)), SourceTable.class),
                    names.toArray(String[]::new),
                    publication);
        });
    }

    boolean isPartitioned() {
        return kind.startsWith("p");
    }

    List<String> columnNames() {
        return columns.stream().map(Attribute::name).toList();
    }

    /** Says what keeps the table from being read from the log, and what to do about it. */
    Optional<String> obstacle(CatalogStream stream, boolean publishesGenerated) {
        if (!List.of("rp", "pp").contains(kind) || leaves().anyMatch(leaf -> !leaf.kind.equals("rp"))) {
            return Optional.of(
                    name + " is a view, or is or has an unlogged or foreign table, whose changes are not in the"
                            + " log. Read it in full or incrementally.");
        } else if (!ready) {
            return Optional.of("the user needs SELECT on all rows and columns of " + name
                    + ", and it must be neither a partition nor a table that others inherit from.");
        }
        return leaves().flatMap(leaf -> identityFault(leaf, stream.key()).stream())
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> !column.generated.isEmpty())
                        .flatMap(column -> generatedFault(column, stream, publishesGenerated).stream())
                        .findFirst())
                .or(() -> Optional.of(
                                name + " has no primary key, so a new partition would have no replica identity, and"
                                        + " its UPDATEs would fail. Add one that is not deferrable.")
                        .filter(any -> isPartitioned() && !primary))
                .or(() -> Optional.of(
                                "nothing keeps two rows of " + name + " from sharing the key " + stream.key()
                                        + " for a moment, and one would then be lost. Give the key a unique index that is not deferrable.")
                        .filter(any ->
                                !stream.key().isEmpty() && uniques.stream().noneMatch(stream.key()::containsAll)));
    }

    private Stream<Part> leaves() {
        return parts.stream().filter(Part::isLeaf);
    }

    private static Optional<String> identityFault(Part leaf, List<String> key) {
        if (leaf.deferrable) {
            return Optional.of(
                    "the primary key of " + leaf.name + " is deferrable, so it is no replica identity and two"
                            + " rows can share it for a moment. Make it NOT DEFERRABLE, or read the table in full.");
        } else if (leaf.full || (!key.isEmpty() && leaf.identity.containsAll(key))) {
            return Optional.empty();
        }
        return Optional.of(leaf.name
                + (leaf.identity.isEmpty()
                        ? " has no replica identity, and publishing it would make its UPDATEs and DELETEs fail."
                        : " has a replica identity that is not the stream's key.")
                + " Give it a primary key and REPLICA IDENTITY DEFAULT, or run ALTER TABLE " + leaf.name
                + " REPLICA IDENTITY FULL.");
    }

    /** From version 18, a published table cannot be updated if its identity has a column that is not published. */
    private Optional<String> generatedFault(Attribute column, CatalogStream stream, boolean publishesGenerated) {
        if (publishesGenerated && column.generated.equals("s")) {
            return Optional.empty();
        } else if (publishesGenerated && leaves().anyMatch(Part::full)) {
            return Optional.of("publishing " + name + " would make its UPDATEs fail, since its replica identity has the"
                    + " virtual column " + column.name + ". Use a primary key and REPLICA IDENTITY DEFAULT.");
        }
        return Optional.of("the log does not have the generated column " + column.name + ". Exclude it.")
                .filter(any -> stream.isSelected(column.name));
    }
}
