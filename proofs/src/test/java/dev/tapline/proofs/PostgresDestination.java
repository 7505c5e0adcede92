package dev.tapline.proofs;

import java.util.List;
import java.util.stream.Stream;

/** A schema of PostgreSQL's. */
record PostgresDestination(String schema, Mode mode) implements Destination {
    @Override
    public Connector target() {
        return Servers.IN_POSTGRES.targetIn(schema).with("mode", mode.setting());
    }

    @Override
    public List<Item> rows(String stream) {
        return Servers.IN_POSTGRES.items(schema, stream);
    }

    @Override
    public List<String> leftovers() {
        return Stream.concat(stagingTables(), Servers.IN_POSTGRES.ledger(schema).stream())
                .toList();
    }

    @Override
    public void loseStagedRows() {
        stagingTables().forEach(table -> Servers.POSTGRES.execute("TRUNCATE " + schema + "." + table));
    }

    private Stream<String> stagingTables() {
        return Servers.IN_POSTGRES.tables(schema).stream().filter(table -> table.startsWith("tapline_staging"));
    }
}
