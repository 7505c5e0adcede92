package dev.tapline.proofs;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;

/** Tables of PostgreSQL's with a key, whose rows are added and updated. Its rows are every version that each has had. */
final class KeyedTableSource implements Source {
    private final String schema = Servers.newName();
    private final Map<String, List<Item>> versions = new HashMap<>();
    private int changes;

    KeyedTableSource() {
        Servers.POSTGRES.execute("CREATE SCHEMA " + schema);
        for (String stream : STREAMS) {
            Servers.POSTGRES.execute(
                    "CREATE TABLE " + schema + "." + stream + " (id BIGINT PRIMARY KEY, note TEXT, tick INT)");
            versions.put(stream, new ArrayList<>());
        }
    }

    @Override
    public Connector tap() {
        return new Connector("postgres", Servers.IN_POSTGRES.config().with("schema", schema));
    }

    @Override
    public Optional<String> bookmarkColumn() {
        return Optional.of("tick");
    }

    @Override
    public void change(String stream, Random random) {
        changes++;
        List<Item> changed = random.longs(0, 6 + 3L * changes)
                .distinct()
                .limit(6)
                .mapToObj(id -> new Item(id, "change" + changes))
                .toList();
        Servers.POSTGRES.execute("INSERT INTO " + schema + "." + stream + " VALUES "
                + changed.stream()
                        .map(row -> "(" + row.id() + ", '" + row.note() + "', " + changes + ")")
                        .collect(Collectors.joining(", "))
                + " ON CONFLICT (id) DO UPDATE SET note = excluded.note, tick = excluded.tick");
        versions.get(stream).addAll(changed);
    }

    @Override
    public List<Item> rows(String stream) {
        return List.copyOf(versions.get(stream));
    }
}
