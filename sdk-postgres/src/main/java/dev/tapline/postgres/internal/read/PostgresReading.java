package dev.tapline.postgres.internal.read;

import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.read.Relation;
import dev.tapline.jdbc.internal.read.RowSink;
import dev.tapline.jdbc.internal.read.Source;
import dev.tapline.jdbc.internal.read.SourceColumn;
import dev.tapline.jdbc.internal.read.SourceType;
import dev.tapline.jdbc.internal.read.TableCatalog;
import dev.tapline.postgres.internal.dialect.NativeTypes;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * How PostgreSQL's tables are found and selected.
 *
 * @param timeout the longest wait for a lock
 */
public record PostgresReading(Duration timeout) implements ReadDialect {
    private static final int LONGEST_DECLARED_TEXT = 10 << 20;
    private static final int SCALE_SIGN = 1 << 10;
    private static final Pattern ARRAY = Pattern.compile("_[^.]*|\".*\"\\.\"_.*|.*\\[]", Pattern.DOTALL);
    private static final Set<String> ONLY_TEXT = Set.of("oid", "char", "_box", "box[]");

    /**
     * TRUNCATE and a rewriting ALTER TABLE leave a table empty to an older snapshot. This fails, as a conflict, if that
     * has happened to a table that the transaction has locked. The catalog's rows are the snapshot's, and its functions
     * see the present.
     */
    private static final String REFUSE_REWRITTEN = """
            DO $$ DECLARE changed regclass := (
              SELECT relation FROM pg_locks LEFT JOIN pg_class c ON c.oid = relation
              WHERE pid = pg_backend_pid() AND locktype = 'relation' AND CASE WHEN c.oid IS NULL
                THEN pg_get_indexdef(relation) IS NULL AND coalesce(pg_partition_root(relation), relation) = relation
                ELSE relkind IN ('r', 'm') AND relfilenode <> 0 AND relfilenode <> pg_relation_filenode(relation) END
              LIMIT 1);
            BEGIN IF changed IS NOT NULL THEN
              RAISE serialization_failure USING MESSAGE = changed || ' was truncated or rewritten as the read began';
            END IF; END $$""";

    @Override
    public TableCatalog catalog() {
        return new PostgresCatalog(this);
    }

    /** A partition's rows are in its parent's stream. */
    @Override
    public Predicate<TableName> readable(Session session, Collection<String> schemas) throws SQLException {
        return Predicate.not(PostgresCatalog.where(session, schemas, "relispartition")::contains);
    }

    /** Takes the catalog's name of a type, or the driver's, which starts with an underscore for an array. */
    @Override
    public SourceColumn column(String name, String typeName, int size, int scale, boolean nullable) {
        if (!ONLY_TEXT.contains(typeName) && ARRAY.matcher(typeName).matches()) {
            String item = typeName.replaceFirst("^_|\\[]$", "");
            // Items need no size, and one that is itself an array stays text.
            return scalar(name, item, 0, 0, nullable).asArray(item + "[]").withNativeType(NativeTypes.arrayOf(item));
        }
        return scalar(name, typeName, size <= LONGEST_DECLARED_TEXT ? Math.max(0, size) : 0, scale, nullable)
                .withNativeType(NativeTypes.of(typeName));
    }

    @Override
    public List<String> beforeReading(Relation relation) {
        return beforeQuerying(table(relation.name()));
    }

    /** The limits that a service sets for its own short statements would end a long read. */
    @Override
    public List<String> beforeQuerying(String from) {
        return List.of(String.join(
                "; ",
                "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
                "SET LOCAL statement_timeout TO 0",
                "SET LOCAL idle_in_transaction_session_timeout TO 0",
                "SET LOCAL lock_timeout TO " + timeout.toMillis(),
                "SET LOCAL synchronize_seqscans TO off",
                "SELECT FROM " + from + " " + Source.ALIAS + " LIMIT 0",
                REFUSE_REWRITTEN));
    }

    @Override
    public long read(Session session, Source source, String select, RowSink rows) throws SQLException {
        return new CopyReader(source, rows).read(session, select);
    }

    private static SourceColumn scalar(String name, String typeName, int size, int scale, boolean nullable) {
        SourceType type = ONLY_TEXT.contains(typeName) || typeName.contains(".")
                ? SourceType.OTHER
                : SourceType.named(typeName.equals("smallserial") ? "smallint" : typeName);
        Type values = switch (type) {
            case INT2 -> Type.INT16;
            case INT4 -> Type.INT32;
            case NUMERIC -> decimal(size, scale);
            case FLOAT4 -> Type.FLOAT;
            case BPCHAR, VARCHAR -> Type.text(typeName.equals("name") ? 0 : size);
            case TIMESTAMP -> Type.LOCAL_TIMESTAMP;
            default -> typeName.equals("uuid") ? Type.UUID : type.type();
        };
        String sql = Source.ALIAS + "." + Sql.name(name);
        // Outside a column vector, JSON's null is null.
        return new SourceColumn(name, type, typeName, 0, 0, nullable || type == SourceType.JSON, sql, sql, false)
                .withValueType(values);
    }

    /** A scale may be negative, in eleven bits, or more than the precision. */
    private static Type decimal(int precision, int storedScale) {
        int scale = ((storedScale & (2 * SCALE_SIGN - 1)) ^ SCALE_SIGN) - SCALE_SIGN;
        if (precision == 0) {
            return Type.DECIMAL;
        }
        return scale < 0 ? Type.decimal(precision - scale, 0) : Type.decimal(Math.max(precision, scale), scale);
    }
}
