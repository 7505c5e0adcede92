package dev.tapline.proofs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;

/** Tables without a key, whose new rows tie with the newest old one, or have a NULL in the bookmark's column. */
final class TableSource implements Source {
    private final String schema = Servers.newName();
    private final SqlServer server;
    private final Mode mode;
    private final Map<String, List<Item>> tables = new HashMap<>();
    private int changes;

    TableSource(SqlServer server, Mode mode) {
        this.server = server;
        this.mode = mode;
        StringBuilder sql = new StringBuilder("CREATE SCHEMA " + schema);
        for (String stream : STREAMS) {
            sql.append("; CREATE TABLE " + schema + "." + stream + " (id BIGINT, note VARCHAR(40))");
            tables.put(stream, new ArrayList<>());
        }
        server.query(sql.toString());
    }

    @Override
    public Connector tap() {
        return new Connector(server.type(), server.config().with("schema", schema));
    }

    @Override
    public Optional<String> bookmarkColumn() {
        return mode == Mode.REPLACE ? Optional.empty() : Optional.of("id");
    }

    @Override
    public void change(String stream, Random random) {
        changes++;
        List<Item> rows = tables.get(stream);
        long id = rows.stream().map(Item::id).filter(Objects::nonNull).reduce(0L, Math::max);
        String table = schema + "." + stream;
        String deletion = "";
        if (mode == Mode.REPLACE) {
            long oldest = id - 3;
            rows.removeIf(row -> row.id() == null || row.id() < oldest);
            deletion = "DELETE FROM " + table + " WHERE id IS NULL OR id < " + oldest + "; ";
        }
        // Notes repeat, so a new row may be identical to one that has been sent.
        List<Item> added = new ArrayList<>(List.of(new Item(null, "note" + random.nextInt(3))));
        for (int i = 0; i < 4; i++) {
            id += random.nextInt(2);
            added.add(new Item(id, "note" + random.nextInt(2)));
        }
        added.add(new Item(id, "change" + changes));
        server.query("BEGIN; " + deletion + "INSERT INTO " + table + " VALUES "
                + added.stream()
                        .map(row -> "(" + row.id() + ", '" + row.note() + "')")
                        .collect(Collectors.joining(", "))
                + "; COMMIT");
        rows.addAll(added);
    }

    @Override
    public List<Item> rows(String stream) {
        return List.copyOf(tables.get(stream));
    }
}
