package dev.tapline.jdbc.internal.write.ledger;

import dev.tapline.data.Json;
import dev.tapline.internal.stored.RecordJson;
import dev.tapline.internal.stored.StoredFormat;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.spi.TableSources;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A table's rows in its schema's {@code tapline_notes}: the sources that feed it, and any key that is lifted just now,
 * as its dialect describes it. */
public record TableNotes(TableSources sources, List<Json.Obj> liftedKeys) {
    static final SideTable TABLE = new SideTable(
            OwnNames.NOTES,
            "format_version SMALLINT NOT NULL,"
                    + " table_name VARCHAR(127) NOT NULL, place INTEGER NOT NULL, kind VARCHAR(32) NOT NULL, content VARCHAR(65535) NOT NULL");
    public static final TableNotes NONE = new TableNotes(TableSources.NONE, List.of());

    private static final StoredFormat FORMAT = new StoredFormat("table " + OwnNames.NOTES, 1);
    private static final String SOURCE = "source";
    private static final String LIFTED_KEY = "lifted key";

    private record Note(String kind, Json.Obj content) {}

    public static TableNotes of(Session session, OwnTables own, TableName table) throws SQLException {
        List<Note> notes = TABLE.read(session, own, table, " ORDER BY place", row -> {
            FORMAT.check(row.getInt("format_version"));
            return new Note(
                    row.getString("kind"), Json.parse(row.getString("content")).asObject());
        });
        return new TableNotes(
                new TableSources(ofKind(notes, SOURCE)
                        .map(note -> RecordJson.read(note, TableSources.Entry.class))
                        .toList()),
                ofKind(notes, LIFTED_KEY).toList());
    }

    public TableNotes with(TableSources changed) {
        return new TableNotes(changed, liftedKeys);
    }

    public TableNotes withLifted(List<Json.Obj> keys) {
        return new TableNotes(sources, keys);
    }

    public void save(Session session, OwnTables own, TableName table) throws SQLException {
        List<List<Object>> rows = new ArrayList<>();
        for (TableSources.Entry source : sources.entries()) {
            rows.add(List.of(
                    FORMAT.version(),
                    rows.size(),
                    SOURCE,
                    RecordJson.write(source).toString()));
        }
        liftedKeys.forEach(key -> rows.add(List.of(FORMAT.version(), rows.size(), LIFTED_KEY, key.toString())));
        TABLE.replace(session, own, table, "format_version, place, kind, content", rows);
    }

    private static Stream<Json.Obj> ofKind(List<Note> notes, String kind) {
        return notes.stream().filter(note -> note.kind().equals(kind)).map(Note::content);
    }
}
