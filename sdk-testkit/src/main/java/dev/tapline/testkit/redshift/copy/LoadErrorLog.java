package dev.tapline.testkit.redshift.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.testkit.postgres.internal.PostgresLogin;
import dev.tapline.testkit.redshift.sql.SqlError;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Writes what {@code stl_load_errors} shows, on a connection of its own so that it survives the rollback. */
final class LoadErrorLog {
    private static final int MAX_TEXT_CHARS = 1024;

    private final PostgresLogin postgres;
    private final BooleanSupplier serverless;

    /** A run of COPY, under the numbers by which the system views know it. */
    record Run(int copyId, int sessionId, long tableId) {}

    /** The row of a file at which a load failed. */
    record Line(S3Url file, long number, String text) {}

    /** The value at fault. */
    record Cell(Column column, String text) {
        /** For a row that cannot be split into values. */
        static final Cell NONE = new Cell(new Column("", "", 0, 0, false), "");
    }

    LoadErrorLog(PostgresLogin postgres, BooleanSupplier serverless) {
        this.postgres = postgres;
        this.serverless = serverless;
    }

    /** The view that a failed COPY points to. */
    String view() {
        return serverless.getAsBoolean() ? "sys_load_error_detail" : "stl_load_errors";
    }

    /** Bytes of a file as text that PostgreSQL can store. */
    static String printable(byte[] bytes) {
        return new String(bytes, 0, Math.min(bytes.length, MAX_TEXT_CHARS), UTF_8)
                .replace('\0', '?')
                .stripTrailing();
    }

    void add(Run run, Line line, Cell cell, BadData error) {
        List<Object> values = List.of(
                run.copyId(),
                run.sessionId(),
                run.tableId(),
                line.file().toString(),
                line.number(),
                line.text(),
                cell.column().name(),
                cell.column().type(),
                cell.column().size(),
                cell.text(),
                error.code().number(),
                String.valueOf(error.getMessage()));
        try (Connection connection = postgres.connect();
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO standin_load_errors VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
            for (int i = 0; i < values.size(); i++) {
                insert.setObject(i + 1, values.get(i));
            }
            insert.executeUpdate();
        } catch (SQLException e) {
            throw SqlError.internal(
                    "LocalRedshift cannot record the load error \"" + error.getMessage() + "\": " + e.getMessage());
        }
    }
}
