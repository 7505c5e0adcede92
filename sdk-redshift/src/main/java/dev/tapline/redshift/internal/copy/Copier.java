package dev.tapline.redshift.internal.copy;

import static java.util.Objects.requireNonNull;

import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Type;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.write.BulkLoader;
import dev.tapline.jdbc.internal.write.columns.ColumnNeed;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.redshift.internal.dialect.CopyOptions;
import dev.tapline.redshift.internal.dialect.RedshiftExtras;
import dev.tapline.redshift.internal.dialect.S3Grant;
import dev.tapline.spi.Load;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Runs one load's COPY commands, and checks that each loaded what was staged. */
final class Copier implements BulkLoader.Transfer {
    private static final String CANCELLED = "57014";

    private static final String RESPELT = "tapline_respelt";

    /**
     * What parts must share to be loaded by one command.
     *
     * @param conversions the SQL for each column whose nulls COPY would misread
     */
    private record Layout(List<String> columns, StagedFiles.Format format, Map<String, String> conversions) {}

    private final Session session;
    private final Destination destination;
    private final Load load;
    private final Staging staging;
    private final S3Grant grant;
    private int manifests;

    Copier(Session session, Load load, Destination destination, Staging staging, S3Grant grant) {
        this.destination = destination;
        this.session = session;
        this.load = load;
        this.staging = staging;
        this.grant = grant;
    }

    /** Runs one command for each layout of columns among the parts. */
    @Override
    public void copy(String table, Map<String, SqlType> types, List<Load.Part> parts) throws SQLException {
        Map<Layout, List<Load.Part>> byLayout = parts.stream()
                .collect(Collectors.groupingBy(
                        part -> new Layout(
                                staging.receipt(part).stagedColumns(part, destination),
                                StagedFiles.of(part).format(),
                                conversions(part, types)),
                        LinkedHashMap::new,
                        Collectors.toList()));
        for (Map.Entry<Layout, List<Load.Part>> layout : byLayout.entrySet()) {
            if (layout.getKey().conversions().isEmpty()) {
                copy(table, layout.getKey(), layout.getValue(), options(types, layout.getValue()));
            } else {
                copyAndConvert(table, types, layout.getKey(), layout.getValue());
            }
        }
    }

    /** A later part or another pipeline may have made text of a column since its nulls were staged as empty fields. */
    private Map<String, String> conversions(Load.Part part, Map<String, SqlType> types) {
        StagedFiles staged = StagedFiles.of(part);
        List<String> names = destination.names(part.schema().names());
        Map<String, String> conversions = new HashMap<>();
        for (int i = 0; i < staged.nulls().size(); i++) {
            String name = names.get(i);
            boolean onlyNulls = staged.receipt().needs().get(i).sizes().isEmpty();
            staged.nulls()
                    .get(i)
                    .conversion(Sql.name(name), requireNonNull(types.get(name)), onlyNulls)
                    .ifPresent(sql -> conversions.put(name, sql));
        }
        return conversions;
    }

    private void copyAndConvert(String table, Map<String, SqlType> types, Layout layout, List<Load.Part> parts)
            throws SQLException {
        StringJoiner definitions = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        for (String name : layout.columns()) {
            SqlType type = types.get(name);
            // Of the trailer's columns, which only an upsert's staging table has, the mask is text.
            boolean asText = type == null
                    ? name.equals(OwnNames.ABSENT)
                    : layout.conversions().containsKey(name) && !NullSpelling.isText(type);
            definitions.add(Sql.name(name) + " " + (asText ? "VARCHAR(1600)" : type == null ? "BIGINT" : type.sql()));
            values.add(layout.conversions().getOrDefault(name, Sql.name(name)));
        }
        session.execute("CREATE TEMP TABLE " + RESPELT + " (" + definitions + ")");
        copy(RESPELT, layout, parts, options(types, parts));
        session.execute("INSERT INTO " + table + " (" + Sql.names(layout.columns()) + ") SELECT " + values + " FROM "
                + RESPELT);
        session.execute("DROP TABLE " + RESPELT);
    }

    /** The user's DATEFORMAT and TIMEFORMAT describe text. Dates and timestamps are staged as ISO 8601, which they would misread. */
    private CopyOptions options(Map<String, SqlType> types, List<Load.Part> parts) {
        Map<SqlType.Family, String> typed = new EnumMap<>(SqlType.Family.class);
        Map<SqlType.Family, String> texts = new EnumMap<>(SqlType.Family.class);
        CopyOptions options = RedshiftExtras.of(destination.options()).copy();
        for (Load.Part part : parts) {
            List<String> names = destination.names(part.schema().names());
            List<ColumnNeed> needs = staging.receipt(part).needs();
            for (int i = 0; i < names.size(); i++) {
                SqlType.Family family = requireNonNull(types.get(names.get(i))).family();
                if (options.hasOwnFormat(family) && !needs.get(i).sizes().isEmpty()) {
                    (needs.get(i).type().kind() == Type.Kind.TEXT ? texts : typed).put(family, names.get(i));
                }
            }
        }
        for (SqlType.Family family : typed.keySet()) {
            if (texts.containsKey(family)) {
                throw new DataException("Cannot load " + destination.table() + ": column " + texts.get(family)
                        + " is text in the format of copy_options, column " + typed.get(family) + " is a " + family
                        + " already, and COPY takes one format. Make both text, or convert the first with Sync.map.");
            }
            options = options.withoutOwnFormat(family);
        }
        return options;
    }

    private void copy(String table, Layout layout, List<Load.Part> parts, CopyOptions options) throws SQLException {
        List<String> files = parts.stream()
                .flatMap(part -> StagedFiles.of(part).urls().stream())
                .toList();

        String sql = "COPY " + table + " (" + Sql.names(layout.columns()) + ") FROM "
                + session.literal(staging.manifest(load, manifests++, files)) + " " + grant.sql(session) + " MANIFEST "
                + layout.format().sql(session) + " NULL AS " + session.literal(Staging.nullMarker(load.run())) + " "
                + options.sql();
        try {
            if (options.timeoutSeconds() == 0) {
                session.execute(sql);
            } else {
                session.execute(sql, Duration.ofSeconds(options.timeoutSeconds()));
            }
        } catch (SQLException e) {
            if (options.timeoutSeconds() > 0 && CANCELLED.equals(e.getSQLState())) {
                throw new ConfigException(
                        "Cannot load " + destination.table() + ": COPY was cancelled and rolled back. If it"
                                + " needs more than " + options.timeoutSeconds() + " s, raise copy_timeout_seconds.");
            }
            throw withLoadError(e);
        }
        long staged = parts.stream().mapToLong(Load.Part::rows).sum();
        long loaded = session.number("SELECT pg_last_copy_count()");
        if (loaded != staged) {
            throw new DataException("Cannot load stream " + load.stream() + ": COPY took " + loaded + " of " + staged
                    + " staged rows, so it was rolled back");
        }
    }

    /** Asks for the reason only if the error points to one: after any other, the last COPY's id is an older one. */
    private SQLException withLoadError(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        if (!message.contains("load_error")) {
            return failure;
        }
        String query = message.contains("stl_load_errors")
                ? "SELECT colname, line_number, filename, err_reason FROM stl_load_errors WHERE query"
                : "SELECT column_name, line_number, file_name, error_message FROM sys_load_error_detail WHERE query_id";
        try {
            session.rollback();
            return session
                    .query(
                            query + " = pg_last_copy_id() LIMIT 1",
                            row -> "Redshift refused column " + text(row, 1) + " at line " + row.getLong(2) + " of "
                                    + text(row, 3) + ": " + text(row, 4))
                    .stream()
                    .map(reason -> new SQLException(reason, failure.getSQLState()))
                    .findFirst()
                    .orElse(failure);
        } catch (SQLException unreadable) {
            return failure;
        }
    }

    private static String text(ResultSet row, int column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "").strip();
    }
}
