package dev.tapline.jdbc.internal.write.ledger;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.redshift.internal.dialect.LiftedKey;
import dev.tapline.spi.TableSources;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table's rows in its schema's {@code tapline_notes}: the sources that feed it, and any key that is lifted just now. */
public record TableNotes(TableSources sources, List<LiftedKey> liftedKeys) {
    static final String NAME = "tapline_notes";
    public static final TableNotes NONE = new TableNotes(TableSources.NONE, List.of());

    private static final StoredFormat FORMAT = new StoredFormat("table " + NAME, 1);
    private static final String SOURCE = "source";
    private static final String LIFTED_KEY = "lifted key";

    private record Note(String kind, Json.Obj content) {}

    static String definition(String schema) {
        return "CREATE TABLE IF NOT EXISTS " + sql(schema) + " (format_version SMALLINT NOT NULL,"
                + " table_name VARCHAR(127) NOT NULL, place INTEGER NOT NULL, kind VARCHAR(32) NOT NULL,"
                + " content VARCHAR(65535) NOT NULL)";
    }

    public static boolean existIn(Session session, String schema) throws SQLException {
        return !new TableName(schema, NAME).columns(session).isEmpty();
    }

    public static TableNotes of(Session session, TableName table) throws SQLException {
        List<Note> notes = session.query(
                "SELECT * FROM " + sql(table.schema()) + " WHERE table_name = ? ORDER BY place",
                row -> {
                    FORMAT.check(row.getInt("format_version"));
                    return new Note(
                            row.getString("kind"),
                            Json.parse(row.getString("content")).asObject());
                },
                table.name());
        return new TableNotes(
                new TableSources(ofKind(notes, SOURCE)
                        .map(source -> RecordJson.read(source, TableSources.Entry.class))
                        .toList()),
                ofKind(notes, LIFTED_KEY)
                        .map(key -> new LiftedKey(
                                key.get("distribution").asBoolean(),
                                key.get("columns").asTexts()))
                        .toList());
    }

    public TableNotes with(TableSources changed) {
        return new TableNotes(changed, liftedKeys);
    }

    public TableNotes withLifted(List<LiftedKey> keys) {
        return new TableNotes(sources, keys);
    }

    public void save(Session session, TableName table) throws SQLException {
        List<Note> notes = Stream.concat(
                        sources.entries().stream().map(source -> new Note(SOURCE, RecordJson.write(source))),
                        liftedKeys.stream()
                                .map(key -> new Note(
                                        LIFTED_KEY,
                                        Json.object()
                                                .with("distribution", key.distribution())
                                                .with("columns", key.columns()))))
                .toList();
        session.update("DELETE FROM " + sql(table.schema()) + " WHERE table_name = ?", table.name());
        if (!notes.isEmpty()) {
            session.update(
                    "INSERT INTO " + sql(table.schema()) + " (format_version, table_name, place, kind, content) VALUES "
                            + String.join(", ", Collections.nCopies(notes.size(), "(?, ?, ?, ?, ?)")),
                    IntStream.range(0, notes.size())
                            .boxed()
                            .<Object>flatMap(i -> Stream.of(
                                    FORMAT.version(),
                                    table.name(),
                                    i,
                                    notes.get(i).kind(),
                                    notes.get(i).content().toString()))
                            .toArray());
        }
    }

    private static Stream<Json.Obj> ofKind(List<Note> notes, String kind) {
        return notes.stream().filter(note -> note.kind().equals(kind)).map(Note::content);
    }

    private static String sql(String schema) {
        return new TableName(schema, NAME).sql();
    }
}
