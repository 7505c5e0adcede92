package dev.tapline.postgres.internal.write;

import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.postgres.internal.dialect.PostgresSql;
import dev.tapline.spi.Load;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Finds the record that broke a constraint. PostgreSQL shows the row of a CHECK, but only the values of a key. */
final class Violation {
    private static final int LONGEST_ROW = 300;
    // In any of the server's languages.
    private static final Pattern KEY = Pattern.compile("\\((.+?)\\)=\\(", Pattern.DOTALL);
    private static final Pattern NAME = Pattern.compile("\"((?:[^\"]|\"\")+)\"|([^, ]+)");

    private Violation() {}

    static boolean isOne(SQLException failure) {
        return String.valueOf(failure.getSQLState()).startsWith("23");
    }

    /** Returns the failure with the staged record that has the values which it names, or else as it is. */
    static SQLException withRow(Session session, SQLException failure, Load load, Destination destination) {
        ServerErrorMessage error = failure instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
        String detail = error == null ? "" : Objects.requireNonNullElse(error.getDetail(), "");
        Matcher key = KEY.matcher(detail);
        if (!isOne(failure) || !key.find()) {
            return failure;
        }
        List<String> columns = NAME.matcher(key.group(1))
                .results()
                .map(name ->
                        name.group(1) == null ? name.group(2) : name.group(1).replace("\"\"", "\""))
                .toList();
        try {
            session.rollback();
            for (int i = load.parts().size() - 1; i >= 0; i--) {
                Optional<String> row = find(session, load.parts().get(i), destination, columns, detail);
                if (row.isPresent()) {
                    return new SQLException(
                            PostgresSql.DIALECT.clarify(failure).getMessage() + ", in the record " + row.get(),
                            failure.getSQLState());
                }
            }
        } catch (SQLException unreadable) {
            failure.addSuppressed(unreadable);
        }
        return failure;
    }

    private static Optional<String> find(
            Session session, Load.Part part, Destination destination, List<String> columns, String detail)
            throws SQLException {
        List<String> names = destination.names(part.schema().names());
        if (part.rows() == 0 || !names.containsAll(columns)) {
            return Optional.empty();
        }
        // The key comes first, as the rest may be cut.
        String shown = Stream.of(destination.names(part.schema().key()), columns, names)
                .flatMap(List::stream)
                .distinct()
                .map(name -> StagedPart.column(names.indexOf(name)) + " AS " + Sql.name(name))
                .collect(Collectors.joining(", "));
        String values = columns.stream()
                .map(name -> StagedPart.column(names.indexOf(name)))
                .collect(Collectors.joining(", "));
        return session
                .query(
                        "SELECT left(CAST(row_to_json(_tapline_row) AS text), " + LONGEST_ROW + ") FROM (SELECT "
                                + shown + " FROM "
                                + StagedPart.of(part).table().sql() + " WHERE strpos(?, '=(' || concat_ws(', ', "
                                + values
                                + ") || ')') > 0 ORDER BY ctid DESC LIMIT 1) _tapline_row",
                        row -> row.getString(1),
                        detail)
                .stream()
                .findFirst();
    }
}
